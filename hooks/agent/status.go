package agent

import (
	"fmt"
	"maps"
	"slices"
)

// SettingsStatus is what one settings file means for our hooks.
type SettingsStatus struct {
	Name string
	// Commands has our handlers' commands by event.
	Commands map[string]string
	// Switch is the scope's setting for all hooks, if it has one.
	Switch *HooksEnabledSetting
	// Skipped has the events whose hooks the file keeps the client from running. A warning says why.
	Skipped []string
	// Warnings are the things in the file that the user should know about.
	Warnings []string
}

// HooksEnabledSetting is a setting that turns all of a client's hooks off or on.
type HooksEnabledSetting struct {
	File, Key string
	Off       bool
}

// Fault says what a switch that is off does.
func (s *HooksEnabledSetting) Fault() string {
	return s.File + ": " + s.Key + " is set so that the client runs no hook"
}

// Cure is the next step for a switch that is off.
func (s *HooksEnabledSetting) Cure() string { return "remove " + s.Key + " from " + s.File }

// Warn adds a warning about the file, once.
func (s *SettingsStatus) Warn(format string, args ...any) {
	if warning := s.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.Warnings, warning) {
		s.Warnings = append(s.Warnings, warning)
	}
}

// Reject adds a warning of a fault for which the client passes over the whole file.
func (s *SettingsStatus) Reject(cause string) {
	s.Warn("%s, so the client runs none of this file's hooks", cause)
	s.SkipAll()
}

// SkipAll records that the client runs none of our hooks in the file.
func (s *SettingsStatus) SkipAll() { s.Skipped = slices.AppendSeq(s.Skipped, maps.Keys(s.Commands)) }
