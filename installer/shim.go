package installer

import (
	_ "embed" // for the scripts
	"fmt"
	"strings"

	"enforce/hooks/agent"
)

//go:embed shim.js
var shimRunner string

// shimScript is a script, all of it ours, that runs the hooks for a client without command hooks. It holds the client's part.
type shimScript string

func (s shimScript) script() string { return agent.SealShim(lineFeeds(shimRunner + "\n" + string(s))) }

// lineFeeds undoes what git may do to line ends.
func lineFeeds(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

func (s shimScript) isCurrent(data []byte) bool { return lineFeeds(string(data)) == s.script() }

// merge implements [settingsForm].
func (s shimScript) merge(name string, data []byte, wanted []agent.Hook) ([]byte, error) {
	ours := agent.IsShim(string(data))
	switch {
	case len(wanted) == 0 && ours:
		return nil, nil
	case len(wanted) == 0, s.isCurrent(data):
		return data, nil
	case len(data) > 0 && !ours:
		return nil, fmt.Errorf("%s was not written by enforce, so it was not changed; rename it and run the command again", name)
	}
	return []byte(s.script()), nil
}

// OtherShim stands for the commands of a shim that is as another build wrote it. It runs the same executables.
const OtherShim = "another build's " + agent.ShimFile

// read implements [settingsForm]. Only this build's script is known to run all the hooks' commands.
func (s shimScript) read(t Target, data []byte, settings *agent.SettingsStatus) {
	install := "enforce install --agent " + t.Agent.Name
	if t.Scope == User {
		install += " --user"
	}
	for _, hook := range t.Agent.Hooks {
		switch {
		case s.isCurrent(data):
			settings.Commands[hook.Name] = hook.Command()
		case agent.IsIntactShim(string(data)):
			settings.Commands[hook.Name] = OtherShim
			settings.Warn("it is from another build and may lack some of this one's features; update it with `%s`", install)
		case agent.IsShim(string(data)):
			settings.Commands[hook.Name] = agent.ShimFile
		}
	}
}
