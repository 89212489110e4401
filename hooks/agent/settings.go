package agent

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/text"
)

// settings knows the files of every agent, since one can be asked to edit another's.
type settings struct{}

// MatchesAll reports whether a group's matcher leaves out no tool.
func MatchesAll(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }

// isFile reports whether a file has one of the names, and its folder's name holds the word.
func isFile(file, word, names string) bool {
	dir, name := path.Split(strings.ToLower(file))
	return text.Listed(names, name) && strings.Contains(path.Base(dir), word)
}

// SettingsAt implements [event.Client].
func (settings) SettingsAt(at string) (files []string) {
	inside := []string{""}
	switch name := strings.ToLower(path.Base(at)); {
	case text.HasAnySuffix(name, ".json", ".toml", ShimFile):
	case text.Listed("plugins extensions", name):
		inside[0] = "/" + ShimFile
	case text.ContainsAny(name, "claude", "codex", "gemini", "cursor", "opencode") || text.Listed(".pi .prism agent", name):
		inside = []string{"/settings.json", "/hooks.json", "/plugins/" + ShimFile, "/extensions/" + ShimFile, "/agent/extensions/" + ShimFile}
	default:
		return nil
	}
	for _, name := range inside {
		for _, w := range wires {
			if w.IsSettings(at + name) {
				files = append(files, at+name)
				break
			}
		}
	}
	return files
}

// allOff is the score of a switch that holds for every file.
const allOff = -1000

// Armed implements [event.Client].
func (settings) Armed(file string) int {
	if isObject(file) {
		root := gjson.Parse(file)
		score := switches(root)
		for _, w := range wires {
			score += armed(root, w.Hooks())
		}
		return score
	}
	// Any other client runs none of the hooks in a file with comments.
	if blanked := text.BlankComments(file); isObject(blanked) {
		return switches(gjson.Parse(blanked)) + armed(gjson.Parse(blanked), Gemini{}.Hooks())
	}
	if IsIntactShim(file) {
		return 1
	}
	if on, set := CodexFeature(file); set && !on {
		return allOff
	}
	return 0
}

// switches scores the settings that turn hooks off from outside their entries.
func switches(root gjson.Result) (score int) {
	if root.Get("disableAllHooks").Bool() || root.Get("hooksConfig.enabled").Type == gjson.False {
		score = allOff
	}
	score -= strings.Count(root.Get("hooksConfig.disabled").Raw, "enforce-")
	root.Get("env").ForEach(func(name, value gjson.Result) bool {
		if text.HasAnyPrefix(name.Str, "ENFORCE_", "XDG_CONFIG_HOME", "XDG_STATE_HOME") && !strings.EqualFold(value.Str, "on") || name.Str == "HOME" {
			score--
		}
		return true
	})
	return score
}

// armed gives each hook 2 if it is installed as we wrote it, and 1 if it was edited or narrowed.
func armed(root gjson.Result, hooks []Hook) (score int) {
	for _, hook := range hooks {
		best := 0
		for _, group := range root.Get("hooks." + hook.Name).Array() {
			for _, handler := range append(group.Get("hooks").Array(), group) { // Cursor's are not grouped
				switch command := handler.Get("command").Str; {
				case command == hook.Command() && MatchesAll(group.Get("matcher").Str) && !handler.Get("if").Exists() && !handler.Get("async").Bool():
					best = 2
				case IsOurs(command) && agentOf(command) == hook.Agent:
					best = max(best, 1)
				}
			}
		}
		score += best
	}
	return score
}
