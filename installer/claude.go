package installer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/internal/disk"
)

// timeout is in seconds. The hooks give up sooner by themselves.
const timeout = "10"

// SettingsPath returns the scope's Claude Code settings file.
func (t Target) SettingsPath() string {
	switch t.Scope {
	case Local:
		return disk.Abs(t.Root, ".claude/settings.local.json")
	case User:
		if dir := t.Getenv("CLAUDE_CONFIG_DIR"); disk.IsAbs(dir) {
			return disk.Clean(dir + "/settings.json")
		}
		return disk.Abs(t.User.Home, ".claude/settings.json")
	default:
		return disk.Abs(t.Root, ".claude/settings.json")
	}
}

// AddHooks plans the merge of our handlers into the settings.
func (t Target) AddHooks() (*Change, error) {
	c, err := t.open(t.SettingsPath())
	if err != nil {
		return nil, err
	}
	c.After, err = merge(c.Name, c.Before, agent.Claude{}.Hooks())
	return c, err
}

// RemoveHooks plans the removal of our handlers. If nothing else has changed
// since they were added, the file gets back its bytes from then.
func (t Target) RemoveHooks() (*Change, error) {
	c, err := t.open(t.SettingsPath())
	if err != nil {
		return nil, err
	}
	if c.After, err = merge(c.Name, c.Before, nil); err != nil || c.Empty() {
		return c, err
	}
	for original := range t.backups(c) {
		if stripped, err := merge(c.Name, original, nil); err != nil || !bytes.Equal(stripped, original) {
			continue // from an upgrade or an uninstall
		}
		installed, _ := merge(c.Name, original, agent.Claude{}.Hooks())
		if stripped, err := merge(c.Name, installed, nil); err == nil && bytes.Equal(stripped, c.After) {
			c.After = original
		}
		break
	}
	return c, nil
}

// handler is one command in a settings file, and where it stands.
type handler struct {
	event        string
	group, index int
	matcher      string
	gjson.Result
}

func (h handler) command() string { return h.Get("command").Str }

func eventPath(event string) string { return "hooks." + gjson.Escape(event) }

func (h handler) groupPath() string { return eventPath(h.event) + "." + strconv.Itoa(h.group) }

func handlers(d *document) []handler {
	var all []handler
	d.get("hooks").ForEach(func(event, groups gjson.Result) bool {
		for g, group := range elements(groups) {
			for i, h := range elements(group.Get("hooks")) {
				all = append(all, handler{event.Str, g, i, group.Get("matcher").Str, h})
			}
		}
		return true
	})
	return all
}

func elements(array gjson.Result) []gjson.Result {
	if !array.IsArray() {
		return nil
	}
	return array.Array()
}

// merge returns the settings with exactly the wanted hooks of ours.
func merge(name string, settings []byte, wanted []agent.Hook) ([]byte, error) {
	d, err := parseSettings(name, settings)
	if err != nil {
		return nil, fmt.Errorf("%w; the file was not changed", err)
	}
	start := d.text
	missing := slices.Clone(wanted)
	// From the end, so that a removal moves nothing that is still to be visited.
	for _, h := range slices.Backward(handlers(d)) {
		if !agent.IsOurs(h.command()) {
			continue
		}
		i := slices.IndexFunc(missing, func(hook agent.Hook) bool { return hook.Name == h.event })
		if i < 0 || !agent.MatchesAll(h.matcher) || h.Get("args").Exists() {
			removeHandler(d, h)
			continue
		}
		path := h.groupPath() + ".hooks." + strconv.Itoa(h.index)
		if h.command() != missing[i].Command() {
			err = errors.Join(err, d.set(path+".command", quote(missing[i].Command())))
		}
		err = errors.Join(err, d.set(path+".timeout", timeout))
		missing = slices.Delete(missing, i, i+1)
	}
	for _, hook := range missing {
		if !d.get("hooks").Exists() {
			d.add("", "hooks", "{}")
		}
		if !d.get(eventPath(hook.Name)).Exists() {
			d.add("hooks", hook.Name, "[]")
		}
		d.add(eventPath(hook.Name), "", `{"hooks":[{"type":"command","command":`+quote(hook.Command())+`,"timeout":`+timeout+`}]}`)
	}
	if err != nil || !gjson.Valid(d.text) {
		return nil, errors.Join(fmt.Errorf("edit %s: the result would not be valid, so the file was not changed", name), err)
	}
	if d.text == start {
		return settings, nil
	}
	return d.bytes(), nil
}

// removeHandler also removes the group, the event and "hooks" if that leaves them empty.
func removeHandler(d *document, h handler) {
	for _, step := range [...]struct{ parent, key string }{
		{h.groupPath() + ".hooks", strconv.Itoa(h.index)},
		{eventPath(h.event), strconv.Itoa(h.group)},
		{"hooks", h.event},
		{"", "hooks"},
	} {
		if d.remove(step.parent, step.key); len(d.members(step.parent)) > 0 {
			return
		}
	}
}

// parseSettings refuses a file in which it is not clear where our handlers belong.
func parseSettings(name string, data []byte) (*document, error) {
	d, err := parseDocument(name, data)
	if err != nil {
		return nil, err
	}
	hooks := d.get("hooks")
	if hooks.Exists() && !hooks.IsObject() {
		return nil, d.errorAt(name, hooks.Index, `"hooks" must be an object`)
	}
	for _, path := range []string{"", "hooks"} {
		seen := map[string]bool{}
		for _, m := range d.members(path) {
			if seen[m.key] && (path != "" || m.key == "hooks") {
				return nil, d.errorAt(name, m.start, fmt.Sprintf("%q appears twice, and the client reads only the last", m.key))
			}
			seen[m.key] = true
		}
	}
	for _, hook := range (agent.Claude{}).Hooks() {
		if groups := d.get(eventPath(hook.Name)); groups.Exists() && !groups.IsArray() {
			return nil, d.errorAt(name, groups.Index, fmt.Sprintf("%q must be a list", hook.Name))
		}
	}
	return d, nil
}

// Settings is what one settings file means for our hooks.
type Settings struct {
	Name string
	// Commands has our handlers' commands by event.
	Commands map[string]string
	// DisableAll is the value of disableAllHooks, if it is set.
	DisableAll *bool
	// Traps are the things in the file that the user should know about.
	Traps []string
}

// ReadSettings examines the scope's settings without changing them.
func (t Target) ReadSettings() (Settings, error) {
	s := Settings{Name: t.Short(t.SettingsPath()), Commands: map[string]string{}}
	data, err := readIfThere(t.SettingsPath())
	if err != nil {
		return s, err
	}
	d, err := parseSettings(s.Name, data)
	if err != nil {
		return s, err
	}
	if disable := d.get("disableAllHooks"); disable.IsBool() {
		s.DisableAll = new(disable.Bool())
	}
	trap := func(format string, args ...any) {
		if trap := s.Name + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.Traps, trap) {
			s.Traps = append(s.Traps, trap)
		}
	}
	for _, h := range handlers(d) {
		switch command := h.command(); {
		case agent.IsOurs(command):
			if s.Commands[h.event] = command; !agent.MatchesAll(h.matcher) || h.Get("if").Exists() || h.Get("async").Bool() {
				trap("enforce's %s handler has a matcher, an if or async, so it misses calls", h.event)
			}
		case strings.Contains(command, "prismo") && strings.Contains(command, " hook p"):
			trap("getprismo's hook is still installed and will deny calls too; remove it with: npx getprismo enforce uninstall")
		case h.event == "PreToolUse" && (!h.Get("type").Exists() || h.Get("type").Str == "command" && h.Get("command").Type != gjson.String):
			trap("a PreToolUse handler lacks its type or command, so the client runs none of this file's hooks")
		}
	}
	for _, group := range elements(d.get("hooks.PreToolUse")) {
		if !group.Get("hooks").IsArray() {
			trap(`a PreToolUse group has no "hooks" list, so the client runs none of this file's hooks`)
		}
	}
	for _, rule := range elements(d.get("permissions.allow")) {
		if allowsShield(rule.Str) {
			trap("the allow rule %s lets `enforce shield -- CMD` run any command past your deny rules; remove it", rule.Str)
		}
	}
	d.get("env").ForEach(func(name, value gjson.Result) bool {
		if strings.HasPrefix(name.Str, "ENFORCE_") {
			trap("its env sets %s=%s for the hooks", name.Str, value.String())
		}
		return true
	})
	return s, nil
}

// allowsShield reports whether a permission rule for enforce covers "enforce shield -- CMD".
func allowsShield(rule string) bool {
	command, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Bash(")
	i := strings.LastIndex(command, "enforce")
	if !ok || i < 0 {
		return false
	}
	command = strings.Replace(strings.Replace(command[i:], `"`, "", 1), ":*", "*", 1)
	prefix, _, isPattern := strings.Cut(command, "*")
	shielded := "enforce shield --"
	return strings.HasPrefix(command, shielded) || isPattern && strings.HasPrefix(shielded, prefix)
}
