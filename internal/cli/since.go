package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// sinceValue is the value of --since: a span such as 7d, or a date. The zero value is all time.
type sinceValue struct{ time.Time }

func (s *sinceValue) String() string { return "" }

// maxDays is further back than any log goes, and less than a duration can hold.
const maxDays = 100 * 365

func (s *sinceValue) Set(value string) error {
	for _, layout := range [...]string{time.DateOnly, "2006-01-02 15:04", time.RFC3339} {
		if date, err := time.ParseInLocation(layout, value, time.Local); err == nil {
			s.Time = date
			return nil
		}
	}
	span, err := parseSpan(value)
	if err != nil {
		return fmt.Errorf("%w, or a date such as 2027-01-31", err)
	}
	s.Time = time.Now().Add(-span)
	return nil
}

func parseSpan(value string) (time.Duration, error) {
	span, err := time.ParseDuration(value)
	for suffix, days := range map[string]float64{"d": 1, "w": 7, "y": 365} {
		if count, ok := strings.CutSuffix(value, suffix); ok && strings.Trim(count, "0123456789.") == "" {
			var n float64
			n, err = strconv.ParseFloat(count, 64)
			span = time.Duration(min(n*days, maxDays) * float64(24*time.Hour))
		}
	}
	if err != nil || span <= 0 {
		return 0, errors.New("want a span such as 90m, 12h, 7d or 2w")
	}
	return span, nil
}
