package policy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Mode says whether the hooks act.
type Mode string

// The modes.
const (
	On    Mode = "on"
	Audit Mode = "audit" // log each decision and do nothing
	Off   Mode = "off"
	// ReadOnly is On, and also denies whatever may change something.
	ReadOnly Mode = "read-only"
)

// Acts reports whether the hooks' decisions take effect.
func (m Mode) Acts() bool { return m == On || m == ReadOnly }

// ParseMode checks a mode that a user typed.
func ParseMode(s string) (Mode, error) {
	if m := Mode(strings.ToLower(s)); m.Acts() || m == Audit || m == Off {
		return m, nil
	}
	return "", errors.New("want on, read-only, audit or off")
}

// Config holds the thresholds and switches. docs/configuration.md describes each.
type Config struct {
	Mode Mode
	// ModeFrom is the file or variable that set the mode; "" for the default.
	ModeFrom string

	LookLines int
	LookBytes int

	Loops      bool
	LoopAdvise int
	LoopDeny   int
	LoopWait   time.Duration

	Compaction bool

	// A threshold of 0 switches its behaviour off.
	CutReads       int
	OverwriteGuard bool
	Shield         int
	CutOutput      int
	LostOutput     bool
	PrivateLines   bool
	Masks          bool
	HiddenFailures bool
	FailedEdits    bool

	ContextWarn, ContextStep, ColdCache int
	// A session's budget is in tokens or in cents, and the other is 0.
	Budget, BudgetCents int
}

// WayOut says how the user ends the mode. No saved choice overrides the variable.
func (c *Config) WayOut() string {
	if c.ModeFrom == "ENFORCE_MODE" {
		return "by starting the client without ENFORCE_MODE"
	}
	return "with `enforce mode on`"
}

// DefaultConfig returns what holds when nothing is configured.
func DefaultConfig() Config {
	return Config{
		Mode: On, LookLines: 200, LookBytes: 16 << 10,
		Loops: true, LoopAdvise: 3, LoopDeny: 4, LoopWait: time.Minute,
		Compaction: true, CutReads: 32 << 10, OverwriteGuard: true,
		Shield: 8 << 10, LostOutput: true, PrivateLines: true, Masks: true, HiddenFailures: true, FailedEdits: true,
		ContextWarn: 150_000, ContextStep: 100_000, ColdCache: 50_000,
	}
}

const (
	// variables has the name of each key in the environment.
	variables = "ENFORCE_MODE ENFORCE_LOOK_LINES ENFORCE_LOOK_BYTES ENFORCE_LOOPS ENFORCE_LOOP_ADVISE ENFORCE_LOOP_DENY ENFORCE_LOOP_WAIT " +
		"ENFORCE_COMPACTION ENFORCE_CUT_READS ENFORCE_OVERWRITE_GUARD ENFORCE_SHIELD ENFORCE_LOST_OUTPUT ENFORCE_PRIVATE_LINES " +
		"ENFORCE_HIDDEN_FAILURES ENFORCE_FAILED_EDITS ENFORCE_CONTEXT_WARN ENFORCE_CONTEXT_STEP ENFORCE_COLD_CACHE ENFORCE_CUT_OUTPUT ENFORCE_BUDGET " +
		"ENFORCE_MASKS"
	userOnlyKeys = "mode private-lines masks"
)

func (c *Config) set(key, value, from string) (err error) {
	defaults := DefaultConfig()
	switch key {
	case "mode":
		var mode Mode
		mode, err = ParseMode(value)
		if err == nil {
			c.Mode, c.ModeFrom = mode, from
		}
	case "look-lines":
		err = setNumber(&c.LookLines, value, 1, 1000)
	case "look-bytes":
		err = setNumber(&c.LookBytes, value, 1<<10, 1<<10)
	case "loops":
		err = setSwitch(&c.Loops, value)
	case "loop-advise":
		err = setNumber(&c.LoopAdvise, value, 2, 1000)
	case "loop-deny":
		err = setThreshold(&c.LoopDeny, value, defaults.LoopDeny, 3, 1000)
	case "loop-wait":
		wait, parseErr := time.ParseDuration(value)
		if parseErr != nil || wait <= 0 {
			return errors.New("want a time such as 90s or 2m")
		}
		c.LoopWait = wait
	case "compaction":
		err = setSwitch(&c.Compaction, value)
	case "cut-reads":
		err = setThreshold(&c.CutReads, value, defaults.CutReads, 4<<10, 1<<10)
	case "overwrite-guard":
		err = setSwitch(&c.OverwriteGuard, value)
	case "shield":
		err = setThreshold(&c.Shield, value, defaults.Shield, 4<<10, 1<<10)
	case "cut-output":
		err = setThreshold(&c.CutOutput, value, 0, 4<<10, 1<<10)
	case "lost-output":
		err = setSwitch(&c.LostOutput, value)
	case "private-lines":
		err = setSwitch(&c.PrivateLines, value)
	case "masks":
		err = setSwitch(&c.Masks, value)
	case "hidden-failures":
		err = setSwitch(&c.HiddenFailures, value)
	case "failed-edits":
		err = setSwitch(&c.FailedEdits, value)
	case "context-warn":
		err = setThreshold(&c.ContextWarn, value, defaults.ContextWarn, 1000, 1000)
	case "context-step":
		err = setNumber(&c.ContextStep, value, 1000, 1000)
	case "cold-cache":
		err = setThreshold(&c.ColdCache, value, defaults.ColdCache, 1000, 1000)
	case "budget":
		err = c.setBudget(value)
	default:
		err = errors.New("no such setting")
	}
	return err
}

// setBudget reads tokens, or dollars written "$5" or, where a shell would expand that, "5usd".
func (c *Config) setBudget(value string) error {
	amount := strings.Trim(strings.ReplaceAll(strings.ToLower(value), "usd", "$"), "$ ")
	if len(amount) == len(value) {
		if err := setThreshold(&c.Budget, value, 0, 1000, 1000); err != nil {
			return fmt.Errorf("%w; or dollars, as $5 or 5usd", err)
		}
		c.BudgetCents = 0
		return nil
	}
	_, decimals, _ := strings.Cut(amount, ".")
	dollars, err := strconv.ParseFloat(amount, 64)
	if err != nil || len(decimals) > 2 || !(0.01 <= dollars && dollars <= 1e6) {
		return errors.New("want dollars such as $5 or $7.50, without separators")
	}
	c.Budget, c.BudgetCents = 0, int(dollars*100+0.5)
	return nil
}

func setSwitch(to *bool, value string) error {
	switch strings.ToLower(value) {
	case "on", "true", "yes", "1":
		*to = true
	case "off", "false", "no", "0":
		*to = false
	default:
		return errors.New("want on or off")
	}
	return nil
}

// setThreshold reads a number, or "off", or "on" for the default where there is one.
func setThreshold(to *int, value string, standard, least, kilo int) error {
	var on bool
	if value == "1" || setSwitch(&on, value) != nil || on && standard == 0 {
		return setNumber(to, value, least, kilo)
	}
	*to = 0
	if on {
		*to = standard
	}
	return nil
}

// setNumber reads a number, in which a suffix k stands for kilo and m for its square.
func setNumber(to *int, value string, least, kilo int) error {
	digits, unit := strings.TrimSuffix(strings.ToLower(value), "b"), 1
	if rest, ok := strings.CutSuffix(digits, "k"); ok {
		digits, unit = rest, kilo
	} else if rest, ok := strings.CutSuffix(digits, "m"); ok {
		digits, unit = rest, kilo*kilo
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	// "600.000" is a thousand times more in some countries, so a fraction needs a suffix.
	n *= float64(unit)
	if err != nil || unit == 1 && strings.Contains(digits, ".") || !(float64(least) <= n && n <= 1<<30) {
		return fmt.Errorf("want a number of at least %d, without separators; 64k and 1.5m are fine", least)
	}
	*to = int(n)
	return nil
}
