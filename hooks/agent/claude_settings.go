package agent

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/text"
	"enforce/policy"
)

const commandPrefix = `"$HOME/` + policy.BinDir + `/enforce-`

// Command returns the shell command that runs the hook. It can be committed: it
// names no machine's path, and it is silent and succeeds when the executable is
// missing or crashes, where exit 2 would block the call.
func (h Hook) Command() string {
	return commandPrefix + strings.ToLower(h.Name) + `" 2>/dev/null || true`
}

// IsOurs reports whether a handler's command was written by some build of enforce.
func IsOurs(command string) bool { return strings.HasPrefix(command, commandPrefix) }

// MatchesAll reports whether a group's matcher leaves out no tool.
func MatchesAll(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }

// IsSettings implements [event.Client].
func (Claude) IsSettings(file string) bool {
	dir, name := path.Split(strings.ToLower(file))
	return (name == "settings.json" || name == "settings.local.json") && strings.Contains(path.Base(dir), "claude")
}

// Armed implements [event.Client].
func (Claude) Armed(settings string) int {
	if !isObject(settings) { // the client then runs none of the file's hooks
		return 0
	}
	root, score := gjson.Parse(settings), 0
	if root.Get("disableAllHooks").Bool() {
		score -= 1000
	}
	root.Get("env").ForEach(func(name, value gjson.Result) bool {
		if text.HasAnyPrefix(name.Str, "ENFORCE_", "XDG_CONFIG_HOME", "XDG_STATE_HOME") && !strings.EqualFold(value.Str, "on") || name.Str == "HOME" {
			score--
		}
		return true
	})
	for _, hook := range claudeHooks {
		best := 0
		for _, group := range root.Get("hooks." + hook.Name).Array() {
			for _, handler := range group.Get("hooks").Array() {
				switch command := handler.Get("command").Str; {
				case command == hook.Command() && MatchesAll(group.Get("matcher").Str) && !handler.Get("if").Exists() && !handler.Get("async").Bool():
					best = 2
				case IsOurs(command):
					best = max(best, 1)
				}
			}
		}
		score += best
	}
	return score
}
