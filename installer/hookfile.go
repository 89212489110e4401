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

// hookFile is a JSON file that lists commands by event, under "hooks".
type hookFile struct {
	hooks []agent.Hook
	// timeout is ten seconds in the client's unit. The hooks give up sooner by themselves.
	timeout string
	// version is that of the file's format, if it has to be stated.
	version string
	// flat means that handlers are not in groups, and named that the client shows a handler's name.
	flat, named bool
	// comments means that the client allows them, and noBOM that it cannot read a file that has one.
	comments, noBOM bool
	// examine, unless nil, adds what is particular to the client.
	examine func(Target, *document, []handler, *Settings)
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

func (f hookFile) handlerPath(h handler) string {
	if f.flat {
		return h.groupPath()
	}
	return h.groupPath() + ".hooks." + strconv.Itoa(h.index)
}

func (f hookFile) handlers(d *document) []handler {
	var all []handler
	d.get("hooks").ForEach(func(event, groups gjson.Result) bool {
		for g, group := range elements(groups) {
			members := []gjson.Result{group}
			if !f.flat {
				members = elements(group.Get("hooks"))
			}
			for i, h := range members {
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

// merge implements [form]. New entries go last and old ones stay in place, since Codex knows a hook by its position.
func (f hookFile) merge(name string, settings []byte, wanted []agent.Hook) ([]byte, error) {
	d, err := f.parse(name, settings)
	if err != nil {
		return nil, fmt.Errorf("%w; the file was not changed", err)
	}
	start := d.text
	missing := slices.Clone(wanted)
	// From the end, so that a removal moves nothing that is still to be visited.
	for _, h := range slices.Backward(f.handlers(d)) {
		if !agent.IsOurs(h.command()) {
			continue
		}
		i := slices.IndexFunc(missing, func(hook agent.Hook) bool { return hook.Name == h.event })
		if i < 0 || !agent.MatchesAll(h.matcher) || h.Get("args").Exists() {
			f.remove(d, h)
			continue
		}
		path := f.handlerPath(h)
		if h.command() != missing[i].Command() {
			err = errors.Join(err, d.set(path+".command", quote(missing[i].Command())))
		}
		err = errors.Join(err, d.set(path+".timeout", f.timeout))
		missing = slices.Delete(missing, i, i+1)
	}
	for _, hook := range missing {
		if f.version != "" && !d.get("version").Exists() {
			d.add("", "version", f.version)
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
	members := `"command":` + quote(hook.Command()) + `,"timeout":` + f.timeout
	if f.named {
		members = `"name":` + quote(hook.Program()) + "," + members
	}
	if f.flat {
		return "{" + members + "}"
	}
	return `{"hooks":[{"type":"command",` + members + "}]}"
}

// remove also removes the group, the event and "hooks" if that leaves them empty.
func (f hookFile) remove(d *document, h handler) {
	steps := []struct{ parent, key string }{
		{h.groupPath() + ".hooks", strconv.Itoa(h.index)},
		{eventPath(h.event), strconv.Itoa(h.group)},
		{"hooks", h.event},
		{"", "hooks"},
	}
	if f.flat { // which has no groups, and needs its "hooks"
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
func (f hookFile) parse(name string, data []byte) (*document, error) {
	d, err := parseDocument(name, data, f.comments)
	if err != nil {
		return nil, err
	}
	if version := d.get("version"); f.version != "" && version.Exists() && version.Raw != f.version {
		return nil, d.errorAt(name, version.Index, "only version "+f.version+" of this file is known")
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

// read implements [form].
func (f hookFile) read(t Target, data []byte, s *Settings) {
	d, err := f.parse(s.Name, data)
	if err != nil {
		f.readBroken(data, err, s)
		return
	}
	handlers := f.handlers(d)
	for _, h := range handlers {
		if !agent.IsOurs(h.command()) {
			continue
		}
		s.Commands[h.event] = h.command()
		if !agent.MatchesAll(h.matcher) || h.Get("if").Exists() || h.Get("async").Bool() {
			s.trap("enforce's %s handler has a matcher, an if or async, so it misses calls", h.event)
		}
	}
	if f.noBOM && d.bom != "" {
		s.reject("it is saved with a byte order mark instead of as plain UTF-8")
	}
	if f.examine != nil {
		f.examine(t, d, handlers, s)
	}
}

// readBroken takes each of our programs that the text names, even in UTF-16, for a handler.
func (f hookFile) readBroken(data []byte, cause error, s *Settings) {
	s.Traps = append(s.Traps, cause.Error()+"; the client runs none of this file's hooks")
	narrow := strings.ReplaceAll(string(data), "\x00", "")
	for _, hook := range f.hooks {
		if strings.Contains(narrow, hook.Program()) {
			s.Commands[hook.Name], s.Skipped = hook.Command(), append(s.Skipped, hook.Name)
		}
	}
}
