package agents

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/internal/text"
)

// These cover the files of every agent, since one agent can be asked to edit another's.

// SettingsAt lists the files in which any agent's hooks could be configured: the path itself, or those in such a folder.
func SettingsAt(at string) []string {
	var files []string
	name := strings.ToLower(path.Base(at))
	isFile := text.HasAnySuffix(name, ".json", ".toml", agent.ShimFile)
	for _, adapter := range adapters {
		if !isFile {
			for _, inside := range adapter.SettingsIn(name) {
				files = append(files, at+"/"+inside)
			}
		} else if adapter.IsSettings(at) {
			return []string{at}
		}
	}
	return files
}

// IsOpaqueSettings reports a file that can switch some agent's hooks off, and whose text [HookScore] cannot judge.
func IsOpaqueSettings(file string) bool {
	for _, adapter := range adapters {
		if adapter.IsOpaqueSettings(file) {
			return true
		}
	}
	return false
}

// HookScore scores the text of any agent's settings file. It falls when any of our hooks is removed, narrowed or disabled.
func HookScore(settings string) int {
	if agent.IsIntactShim(settings) {
		return 1
	}
	hasComments := !agent.IsObject(settings)
	if hasComments {
		settings = text.BlankComments(settings)
		if !agent.IsObject(settings) {
			return 0
		}
	}
	root := gjson.Parse(settings)
	score := 0
	for _, adapter := range adapters {
		score += adapter.SwitchScore(root)
		if hasComments && !adapter.AllowsComments() { // such a client runs none of the file's hooks
			continue
		}
		for _, hook := range adapter.Hooks() {
			score += entryScore(root, hook)
		}
	}
	return score
}

// entryScore is 2 if the hook is installed as we wrote it, 1 if it was edited or narrowed, and 0 if it is missing.
func entryScore(settings gjson.Result, hook agent.Hook) int {
	score := 0
	for _, group := range settings.Get("hooks." + hook.Name).Array() {
		for _, entry := range append(group.Get("hooks").Array(), group) { // some clients have no groups
			handler := agent.Handler{Matcher: group.Get("matcher").Str, Result: entry}
			command := handler.Command()
			if command == hook.Command() && !handler.MissesCalls() {
				return 2
			}
			if agent.IsOurs(command) && agentNamedBy(command) == hook.Agent {
				score = 1
			}
		}
	}
	return score
}

// agentNamedBy returns the agent that one of our commands names, or "".
func agentNamedBy(command string) string {
	_, arguments, _ := strings.Cut(command, `" `)
	name, _, _ := strings.Cut(arguments, " ")
	if For(name) == nil {
		return ""
	}
	return name
}
