package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// since is the value of --since: a span such as 7d, or a date. The zero value is all time.
type since struct{ time.Time }

func (s *since) String() string { return "" }

func (s *since) Set(value string) error {
	if date, err := time.ParseInLocation(time.DateOnly, value, time.Local); err == nil {
		s.Time = date
		return nil
	}
	span, err := time.ParseDuration(value)
	for suffix, days := range map[string]time.Duration{"d": 1, "w": 7} {
		if count, ok := strings.CutSuffix(value, suffix); ok {
			var n uint64
			n, err = strconv.ParseUint(count, 10, 13)
			span = time.Duration(n) * days * 24 * time.Hour
		}
	}
	if err != nil || span <= 0 {
		return errors.New("want a span such as 90m, 12h, 7d or 2w, or a date such as 2027-01-31")
	}
	s.Time = time.Now().Add(-span)
	return nil
}
