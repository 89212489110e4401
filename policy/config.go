package policy

import (
	"errors"
	"slices"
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
func (l Mode) Acts() bool { return l == On || l == ReadOnly }

// ParseMode checks a mode that a user typed.
func ParseMode(s string) (Mode, error) {
	if l := Mode(strings.ToLower(s)); l.Acts() || l == Audit || l == Off {
		return l, nil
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

// HowToEndMode says how the user ends the mode. No saved choice overrides the variable.
func (c *Config) HowToEndMode() string {
	if c.ModeFrom == Variable(modeKey) {
		return "by starting the client without ENFORCE_MODE"
	}
	return "with `enforce mode on`"
}

// settingAccess says whose files may give a setting.
type settingAccess int

const (
	userOrProject settingAccess = iota
	// userOnly is for what a repository, which is untrusted, must not switch off.
	userOnly
)

// setting is one key of a config file. Its variable in the environment is [Variable] of the key.
type setting struct {
	key   string
	setBy settingAccess
	value settingValue
}

// settings is the table of all settings, in the order of docs/configuration.md.
// A value has its field and its default, and a number then has its minimum and the meaning of k.
func (c *Config) settings() []setting {
	return []setting{
		{modeKey, userOnly, modeValue{&c.Mode, On}},
		{"look-lines", userOrProject, numberValue{&c.LookLines, 200, 1, decimalK}},
		{"look-bytes", userOrProject, numberValue{&c.LookBytes, 16 << 10, 1 << 10, binaryK}},
		{"loops", userOrProject, switchValue{&c.Loops, true}},
		{"loop-advise", userOrProject, numberValue{&c.LoopAdvise, 3, 2, decimalK}},
		{"loop-deny", userOrProject, thresholdValue{&c.LoopDeny, 4, 3, decimalK}},
		{"loop-wait", userOrProject, durationValue{&c.LoopWait, time.Minute}},
		{"failed-edits", userOrProject, switchValue{&c.FailedEdits, true}},
		{"hidden-failures", userOrProject, switchValue{&c.HiddenFailures, true}},
		{"compaction", userOrProject, switchValue{&c.Compaction, true}},
		{"cut-reads", userOrProject, thresholdValue{&c.CutReads, 32 << 10, 4 << 10, binaryK}},
		{"overwrite-guard", userOrProject, switchValue{&c.OverwriteGuard, true}},
		{"shield", userOrProject, thresholdValue{&c.Shield, 8 << 10, 4 << 10, binaryK}},
		{"cut-output", userOrProject, thresholdValue{&c.CutOutput, 0, 4 << 10, binaryK}},
		{"lost-output", userOrProject, switchValue{&c.LostOutput, true}},
		{"private-lines", userOnly, switchValue{&c.PrivateLines, true}},
		{"masks", userOnly, switchValue{&c.Masks, true}},
		{"context-warn", userOrProject, thresholdValue{&c.ContextWarn, 150_000, 1000, decimalK}},
		{"context-step", userOrProject, numberValue{&c.ContextStep, 100_000, 1000, decimalK}},
		{"cold-cache", userOrProject, thresholdValue{&c.ColdCache, 50_000, 1000, decimalK}},
		{"budget", userOrProject, budgetValue{&c.Budget, &c.BudgetCents}},
	}
}

const modeKey = "mode"

// DefaultConfig returns what holds when nothing is configured.
func DefaultConfig() Config {
	var c Config
	for _, s := range c.settings() {
		s.value.setDefault()
	}
	return c
}

// set applies a value that was found in a file or a variable, which from names.
func (c *Config) set(key, value, from string, fromUser bool) error {
	settings := c.settings()
	i := slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
	if i < 0 {
		return errors.New("no such setting")
	}
	if settings[i].setBy == userOnly && !fromUser {
		return errors.New("only the user can set this, not a project")
	}
	err := settings[i].value.parse(value)
	if err == nil && key == modeKey {
		c.ModeFrom = from
	}
	return err
}
