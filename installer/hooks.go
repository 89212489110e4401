package installer

import (
	"bytes"
	"fmt"

	"enforce/hooks/agent"
	"enforce/internal/agents"
)

// hookFileFormat is the kind of file that holds an agent's hooks.
type hookFileFormat interface {
	// merge returns the file with exactly the wanted hooks of ours; nil for no file.
	merge(name string, data []byte, wanted []agent.Hook) ([]byte, error)
	// read fills in what the file means for our hooks.
	read(t Target, data []byte, s *agent.SettingsStatus)
}

func (t Target) form() hookFileFormat {
	if script := t.Agent.Install.Shim; script != "" {
		return shimScript(script)
	}
	return hookFile{t.Agent.Install.HookFile, t.Agent.Hooks}
}

// owner returns the first agent whose settings are in the target's file, which a link can make another than its own.
func (t Target) owner() Target {
	path, _ := resolveLinks(t.SettingsPath()) // opening it will say what is wrong
	other := t
	for _, other.Agent = range agents.WithVariants() {
		if other.Agent.Hooks[0] == t.Agent.Hooks[0] {
			break
		}
		if theirs, err := resolveLinks(other.SettingsPath()); err == nil && theirs == path {
			return other
		}
	}
	return t
}

// PlanAddHooks plans the merge of our handlers into the settings. It refuses a file
// that is another agent's, since each client would run the other's commands.
func (t Target) PlanAddHooks() (*Change, error) {
	c, err := t.open(t.SettingsPath())
	if err != nil {
		return nil, err
	}
	if owner := t.owner(); owner.Agent.Name != t.Agent.Name {
		return nil, fmt.Errorf("%s is the same file as %s; %s needs one of its own", c.Name, t.Short(owner.SettingsPath()), t.Agent.Title)
	}
	c.After, err = t.form().merge(c.Name, c.Before, t.Agent.Hooks)
	return c, err
}

// PlanRemoveHooks plans the removal of our handlers. If nothing else has changed
// since they were added, the file gets back its bytes from then.
func (t Target) PlanRemoveHooks() (*Change, error) {
	if s, err := t.ReadSettings(); err == nil && len(s.Commands) == 0 { // so it is no matter what else is wrong with it
		return &Change{Name: s.Name}, nil
	}
	c, err := t.open(t.SettingsPath())
	if err != nil {
		return nil, err
	}
	c.After, err = t.form().merge(c.Name, c.Before, nil)
	if err != nil || c.Empty() {
		return c, err
	}
	for original := range t.backups(c) {
		if stripped, err := t.form().merge(c.Name, original, nil); err != nil || !bytes.Equal(stripped, original) {
			continue // from an upgrade or an uninstall
		}
		installed, _ := t.form().merge(c.Name, original, t.Agent.Hooks)
		if stripped, err := t.form().merge(c.Name, installed, nil); err == nil && bytes.Equal(stripped, c.After) {
			c.After = original
		}
		break
	}
	return c, nil
}
