package doctor

import (
	"path"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
)

// Agent is one that is in use, and the state of its hooks.
type Agent struct {
	// Target has the scope in which its hooks are, or else the project's.
	installer.Target
	// Fault says why the hooks would not run, and Cure what to do. Both are "" if they would.
	Fault, Cure string
	// Fixable means that installing them is the cure.
	Fixable bool
}

// InUse returns the agents that have files in the project or sessions in it. With no sign of any, that is Claude Code.
func InUse(t installer.Target, sessions map[string]int) []installer.Target {
	var used []installer.Target
	for _, t.Agent = range installer.Agents() {
		if sessions[t.Agent.Name] > 0 || hasFiles(t) {
			used = append(used, t)
		}
	}
	t.Agent = installer.Claude()
	if used == nil {
		return []installer.Target{t}
	}
	return used
}

func hasFiles(t installer.Target) bool {
	has := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return disk.Exists(disk.OS{}, disk.Abs(t.Root, name)) })
	}
	folder := "." + t.Agent.Name
	switch t.Agent.Name {
	case "claude":
		return has(".claude CLAUDE.md")
	case "gemini": // a folder with only these is Gemini Code Assist's
		return has("GEMINI.md .geminiignore .gemini/settings.json") || has(folder) && !has(".gemini/config.yaml .gemini/styleguide.md")
	case "cursor":
		return has(".cursor .cursorrules .cursorignore")
	case "opencode":
		return has(".opencode opencode.json opencode.jsonc")
	case "prism": // other programs use this name too
		return disk.IsDir(disk.OS{}, path.Dir(t.SettingsPath()))
	}
	return disk.IsDir(disk.OS{}, disk.Abs(t.Root, folder))
}

func (e Exam) hookFindings() []Finding {
	var found []Finding
	for _, agent := range e.Agents {
		if agent.Fault == "" {
			continue
		}
		f := Finding{Kind: Hooks, Summary: e.Secrets.Line(agent.Fault, 400).String(), Fixable: agent.Fixable, Next: agent.Cure}
		f.Points = (hookPoints + len(e.Agents) - 1) / len(e.Agents)
		if f.Fixable {
			f.Next = Fix
		}
		found = append(found, f)
	}
	if c := e.Project.Config; !c.Mode.Acts() {
		found = append(found, Finding{Kind: Hooks, Summary: "the mode is " + string(c.Mode) + " (from " + c.ModeFrom + "), so the hooks do not act", Points: hookPoints, Next: "enforce mode on"})
	}
	return found
}
