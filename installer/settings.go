package installer

import (
	"fmt"
	"maps"
	"slices"
)

// Settings is what one settings file means for our hooks.
type Settings struct {
	Name string
	// Commands has our handlers' commands by event.
	Commands map[string]string
	// Switch is the scope's setting for all hooks, if it has one.
	Switch *Switch
	// Skipped has the events whose hooks the file keeps the client from running. A trap says why.
	Skipped []string
	// Traps are the things in the file that the user should know about.
	Traps []string
}

// Switch is a setting that turns all of a client's hooks off or on.
type Switch struct {
	File, Key string
	Off       bool
}

// Fault says what a switch that is off does.
func (s *Switch) Fault() string {
	return s.File + ": " + s.Key + " is set so that the client runs no hook"
}

// Cure is the next step for a switch that is off.
func (s *Switch) Cure() string { return "remove " + s.Key + " from " + s.File }

func (s *Settings) trap(format string, args ...any) {
	if trap := s.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.Traps, trap) {
		s.Traps = append(s.Traps, trap)
	}
}

// reject adds a trap for which the client passes over the whole file.
func (s *Settings) reject(cause string) {
	s.trap("%s, so the client runs none of this file's hooks", cause)
	s.skipAll()
}

func (s *Settings) skipAll() { s.Skipped = slices.AppendSeq(s.Skipped, maps.Keys(s.Commands)) }

// ReadSettings examines the scope's settings without changing them.
func (t Target) ReadSettings() (Settings, error) {
	s := Settings{Name: t.Short(t.SettingsPath()), Commands: map[string]string{}}
	data, err := readIfThere(t.SettingsPath())
	if err == nil && t.owner().Agent.Name == t.Agent.Name {
		t.Agent.form.read(t, data, &s)
	}
	return s, err
}

// HasHooks reports whether the scope's file holds any of our hooks.
func (t Target) HasHooks() bool {
	s, _ := t.ReadSettings() // one that cannot be read has none
	return len(s.Commands) > 0
}

// Installed returns the scopes that hold any of our hooks.
func (t Target) Installed() (scopes []Scope) {
	for _, t.Scope = range t.Agent.Scopes() {
		if t.HasHooks() {
			scopes = append(scopes, t.Scope)
		}
	}
	return scopes
}
