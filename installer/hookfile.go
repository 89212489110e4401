package installer

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
)

// hookFile edits a JSON file that lists commands by event, under "hooks".
type hookFile struct {
	agent.HookFile
	hooks []agent.Hook
}

func groupPath(h agent.Handler) string { return eventPath(h.Event) + "." + strconv.Itoa(h.Group) }

func eventPath(event string) string { return "hooks." + gjson.Escape(event) }

func (f hookFile) handlerPath(h agent.Handler) string {
	if f.Ungrouped {
		return groupPath(h)
	}
	return groupPath(h) + ".hooks." + strconv.Itoa(h.Place)
}

func (f hookFile) handlers(d *jsonDocument) []agent.Handler {
	var all []agent.Handler
	d.get("hooks").ForEach(func(event, groups gjson.Result) bool {
		for g, group := range agent.Elements(groups) {
			members := []gjson.Result{group}
			if !f.Ungrouped {
				members = agent.Elements(group.Get("hooks"))
			}
			for i, h := range members {
				matcher := group.Get("matcher")
				all = append(all, agent.Handler{Event: event.Str, Group: g, Place: i, Matcher: matcher.Str, HasMatcher: matcher.Exists(), Result: h})
			}
		}
		return true
	})
	return all
}

// merge implements [settingsForm]. New entries go last and old ones stay in place, since a client may know a hook by its position.
func (f hookFile) merge(name string, settings []byte, wanted []agent.Hook) ([]byte, error) {
	d, err := f.parse(name, settings)
	if err != nil {
		return nil, fmt.Errorf("%w; the file was not changed", err)
	}
	start := d.text
	missing := slices.Clone(wanted)
	// From the end, so that a removal moves nothing that is still to be visited.
	for _, h := range slices.Backward(f.handlers(d)) {
		if !agent.IsOurs(h.Command()) {
			continue
		}
		i := slices.IndexFunc(missing, func(hook agent.Hook) bool { return hook.Name == h.Event })
		if i < 0 || !agent.MatchesAll(h.Matcher) || h.Get("args").Exists() {
			f.remove(d, h)
			continue
		}
		path := f.handlerPath(h)
		if h.Command() != missing[i].Command() {
			err = errors.Join(err, d.set(path+".command", agent.Quote(missing[i].Command())))
		}
		err = errors.Join(err, d.set(path+".timeout", f.Timeout))
		missing = slices.Delete(missing, i, i+1)
	}
	for _, hook := range missing {
		if f.Version != "" && !d.get("version").Exists() {
			d.add("", "version", f.Version)
		}
		if !d.get("hooks").Exists() {
			d.add("", "hooks", "{}")
		}
		if !d.get(eventPath(hook.Name)).Exists() {
			d.add("hooks", hook.Name, "[]")
		}
		d.add(eventPath(hook.Name), "", f.entry(hook))
	}
	if err != nil || !gjson.Valid(d.plain) {
		return nil, errors.Join(fmt.Errorf("edit %s: the result would not be valid, so the file was not changed", name), err)
	}
	if d.text == start {
		return settings, nil
	}
	return d.bytes(), nil
}

func (f hookFile) entry(hook agent.Hook) string {
	members := `"command":` + agent.Quote(hook.Command()) + `,"timeout":` + f.Timeout
	if f.Named {
		members = `"name":` + agent.Quote(hook.Program()) + "," + members
	}
	if f.Ungrouped {
		return "{" + members + "}"
	}
	return `{"hooks":[{"type":"command",` + members + "}]}"
}

// remove also removes the group, the event and "hooks" if that leaves them empty.
func (f hookFile) remove(d *jsonDocument, h agent.Handler) {
	steps := []struct{ parent, key string }{
		{groupPath(h) + ".hooks", strconv.Itoa(h.Place)},
		{eventPath(h.Event), strconv.Itoa(h.Group)},
		{"hooks", h.Event},
		{"", "hooks"},
	}
	if f.Ungrouped { // which has no groups, and needs its "hooks"
		steps = steps[1:3]
	}
	for _, step := range steps {
		d.remove(step.parent, step.key)
		if !d.isEmpty(step.parent) {
			return
		}
	}
}

// parse refuses a file in which it is not clear where our handlers belong.
func (f hookFile) parse(name string, data []byte) (*jsonDocument, error) {
	d, err := parseDocument(name, data, f.AllowsComments)
	if err != nil {
		return nil, err
	}
	version := d.get("version")
	if f.Version != "" && version.Exists() && version.Raw != f.Version {
		return nil, d.errorAt(name, version.Index, "only version "+f.Version+" of this file is known")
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
	for _, hook := range f.hooks {
		if groups := d.get(eventPath(hook.Name)); groups.Exists() && !groups.IsArray() {
			return nil, d.errorAt(name, groups.Index, fmt.Sprintf("%q must be a list", hook.Name))
		}
	}
	return d, nil
}

// read implements [settingsForm].
func (f hookFile) read(t Target, data []byte, s *agent.SettingsStatus) {
	d, err := f.parse(s.Name, data)
	if err != nil {
		f.readBroken(data, err, s)
		return
	}
	handlers := f.handlers(d)
	for _, h := range handlers {
		if !agent.IsOurs(h.Command()) {
			continue
		}
		s.Commands[h.Event] = h.Command()
		if strings.Contains(h.Command(), agent.RetiredProgram) {
			s.Warn("enforce no longer uses its %s handler, which slows each call; `enforce install` removes it", h.Event)
		} else if h.MissesCalls() {
			s.Warn("enforce's %s handler has a matcher, an if or async, so it misses calls", h.Event)
		}
	}
	if f.RejectsBOM && d.bom != "" {
		s.Reject("it is saved with a byte order mark instead of as plain UTF-8")
	}
	if f.Examine != nil {
		f.Examine(t.Environment(), agent.ParsedHookFile{Path: t.SettingsPath(), JSON: d.get(""), Handlers: handlers}, s)
	}
}

// readBroken takes each of our programs that the text names, even in UTF-16, for a handler.
func (f hookFile) readBroken(data []byte, cause error, s *agent.SettingsStatus) {
	s.Warnings = append(s.Warnings, cause.Error()+"; the client runs none of this file's hooks")
	narrow := strings.ReplaceAll(string(data), "\x00", "")
	for _, hook := range f.hooks {
		if strings.Contains(narrow, hook.Program()) {
			s.Commands[hook.Name] = hook.Command()
			s.Skipped = append(s.Skipped, hook.Name)
		}
	}
}
