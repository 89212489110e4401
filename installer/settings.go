package installer

import "enforce/hooks/agent"

// ReadSettings examines the scope's settings without changing them.
func (t Target) ReadSettings() (agent.SettingsStatus, error) {
	s := agent.SettingsStatus{Name: t.Short(t.SettingsPath()), Commands: map[string]string{}}
	data, err := readIfThere(t.SettingsPath())
	if err == nil && t.owner().Agent.Name == t.Agent.Name {
		t.form().read(t, data, &s)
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
	for _, t.Scope = range t.Scopes() {
		if t.HasHooks() {
			scopes = append(scopes, t.Scope)
		}
	}
	return scopes
}
