package installer

import (
	"bytes"
	"fmt"
	"slices"

	"enforce/hooks/agent"
)

// form is the kind of file that holds an agent's hooks.
type form interface {
	// merge returns the file with exactly the wanted hooks of ours; nil for no file.
	merge(name string, data []byte, wanted []agent.Hook) ([]byte, error)
	// read fills in what the file means for our hooks.
	read(t Target, data []byte, s *Settings) error
}

// openHooks refuses a file that a link makes another agent's too, since each client would run the other's commands.
func (t Target) openHooks() (*Change, error) {
	c, err := t.open(t.SettingsPath())
	other := t
	for _, other.Agent = range Agents() {
		if err != nil || other.Agent.Hooks[0] == t.Agent.Hooks[0] {
			break
		}
		if path, _ := follow(other.SettingsPath()); path == c.path {
			err = fmt.Errorf("%s is the same file as %s; %s needs one of its own", c.Name, other.Short(other.SettingsPath()), t.Agent.Title)
		}
	}
	return c, err
}

// AddHooks plans the merge of our handlers into the settings.
func (t Target) AddHooks() (*Change, error) {
	c, err := t.openHooks()
	if err != nil {
		return nil, err
	}
	c.After, err = t.Agent.form.merge(c.Name, c.Before, t.Agent.Hooks)
	return c, err
}

// RemoveHooks plans the removal of our handlers. If nothing else has changed
// since they were added, the file gets back its bytes from then.
func (t Target) RemoveHooks() (*Change, error) {
	c, err := t.openHooks()
	if err != nil {
		return nil, err
	}
	if c.After, err = t.Agent.form.merge(c.Name, c.Before, nil); err != nil || c.Empty() {
		return c, err
	}
	for original := range t.backups(c) {
		if stripped, err := t.Agent.form.merge(c.Name, original, nil); err != nil || !bytes.Equal(stripped, original) {
			continue // from an upgrade or an uninstall
		}
		installed, _ := t.Agent.form.merge(c.Name, original, t.Agent.Hooks)
		if stripped, err := t.Agent.form.merge(c.Name, installed, nil); err == nil && bytes.Equal(stripped, c.After) {
			c.After = original
		}
		break
	}
	return c, nil
}

// Settings is what one settings file means for our hooks.
type Settings struct {
	Name string
	// Commands has our handlers' commands by event.
	Commands map[string]string
	// Switch is the scope's setting for all hooks, if it has one.
	Switch *Switch
	// Traps are the things in the file that the user should know about.
	Traps []string
}

// Switch is a setting that turns all of a client's hooks off or on.
type Switch struct {
	File, Key string
	Off       bool
}

func (s *Settings) trap(format string, args ...any) {
	if trap := s.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.Traps, trap) {
		s.Traps = append(s.Traps, trap)
	}
}

// ReadSettings examines the scope's settings without changing them.
func (t Target) ReadSettings() (Settings, error) {
	s := Settings{Name: t.Short(t.SettingsPath()), Commands: map[string]string{}}
	data, err := readIfThere(t.SettingsPath())
	if err == nil {
		err = t.Agent.form.read(t, data, &s)
	}
	return s, err
}

// Installed returns the scopes that hold any of our hooks.
func (t Target) Installed() (scopes []Scope) {
	for _, t.Scope = range t.Agent.Scopes() {
		if s, _ := t.ReadSettings(); len(s.Commands) > 0 {
			scopes = append(scopes, t.Scope)
		}
	}
	return scopes
}
