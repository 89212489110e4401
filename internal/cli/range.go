package cli

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"strings"
)

// numberRange is a range of lines or turns.
type numberRange struct{ from, to int }

func (*numberRange) String() string { return "" }

func (r *numberRange) Set(value string) error {
	from, to, isRange := strings.Cut(value, ":")
	if !isRange && !strings.HasPrefix(value, "-") {
		from, to, isRange = strings.Cut(value, "-")
	}
	if !isRange {
		to = from
	}
	var fromErr, toErr error
	r.from, fromErr = strconv.Atoi(cmp.Or(from, "1"))
	r.to, toErr = strconv.Atoi(cmp.Or(to, strconv.Itoa(math.MaxInt)))
	if fromErr != nil || toErr != nil || r.from < 1 || r.to < r.from {
		return errors.New("want a number or FIRST:LAST, counted from 1, such as 3:5; either may be left out")
	}
	return nil
}
