package policy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// settingValue is a field of a [Config], with its default and the way that it is read.
type settingValue interface {
	setDefault()
	// parse leaves the field as it was if it returns an error.
	parse(value string) error
}

// What the suffix k multiplies a number by. The suffix m stands for its square.
const (
	decimalK = 1000
	binaryK  = 1 << 10
)

type modeValue struct {
	field   *Mode
	initial Mode
}

func (v modeValue) setDefault() { *v.field = v.initial }

func (v modeValue) parse(value string) error {
	mode, err := ParseMode(value)
	if err == nil {
		*v.field = mode
	}
	return err
}

type switchValue struct {
	field   *bool
	initial bool
}

func (v switchValue) setDefault() { *v.field = v.initial }

func (v switchValue) parse(value string) error {
	on, err := parseSwitch(value)
	if err == nil {
		*v.field = on
	}
	return err
}

func parseSwitch(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, errors.New("want on or off")
}

type numberValue struct {
	field          *int
	initial, least int
	kilo           int // decimalK or binaryK
}

func (v numberValue) setDefault() { *v.field = v.initial }

func (v numberValue) parse(value string) error {
	digits := strings.TrimSuffix(strings.ToLower(value), "b")
	unit := 1
	if rest, ok := strings.CutSuffix(digits, "k"); ok {
		digits, unit = rest, v.kilo
	} else if rest, ok := strings.CutSuffix(digits, "m"); ok {
		digits, unit = rest, v.kilo*v.kilo
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= float64(unit)
	// "600.000" is a thousand times more in some countries, so a fraction needs a suffix.
	ambiguous := unit == 1 && strings.Contains(digits, ".")
	inRange := float64(v.least) <= n && n <= 1<<30
	if err != nil || ambiguous || !inRange {
		return fmt.Errorf("want a number of at least %d, without separators; 64k and 1.5m are fine", v.least)
	}
	*v.field = int(n)
	return nil
}

// thresholdValue is a number that can also be "off", which is 0, or "on" for its default if that is not off.
type thresholdValue numberValue

func (v thresholdValue) setDefault() { *v.field = v.initial }

func (v thresholdValue) parse(value string) error {
	on, err := parseSwitch(value)
	switch {
	case err != nil, value == "1", on && v.initial == 0:
		return numberValue(v).parse(value)
	case on:
		*v.field = v.initial
	default:
		*v.field = 0
	}
	return nil
}

type durationValue struct {
	field   *time.Duration
	initial time.Duration
}

func (v durationValue) setDefault() { *v.field = v.initial }

func (v durationValue) parse(value string) error {
	duration, err := time.ParseDuration(value)
	if err != nil || duration <= 0 {
		return errors.New("want a time such as 90s or 2m")
	}
	*v.field = duration
	return nil
}

// budgetValue is off by default. It takes tokens, or dollars written "$5" or, where a shell would expand that, "5usd".
type budgetValue struct{ tokens, cents *int }

func (v budgetValue) setDefault() { *v.tokens, *v.cents = 0, 0 }

func (v budgetValue) parse(value string) error {
	amount := strings.Trim(strings.ReplaceAll(strings.ToLower(value), "usd", "$"), "$ ")
	if len(amount) == len(value) {
		tokens := thresholdValue{field: v.tokens, least: 1000, kilo: decimalK}
		if err := tokens.parse(value); err != nil {
			return fmt.Errorf("%w; or dollars, as $5 or 5usd", err)
		}
		*v.cents = 0
		return nil
	}
	_, decimals, _ := strings.Cut(amount, ".")
	dollars, err := strconv.ParseFloat(amount, 64)
	inRange := 0.01 <= dollars && dollars <= 1e6
	if err != nil || len(decimals) > 2 || !inRange {
		return errors.New("want dollars such as $5 or $7.50, without separators")
	}
	*v.tokens, *v.cents = 0, int(dollars*100+0.5)
	return nil
}
