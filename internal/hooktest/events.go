package hooktest

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/disk"
)

// Fields is part of a payload, in the client's terms.
type Fields map[string]any

// Reply is a hook's output.
type Reply string

// Get returns a field of the reply's hookSpecificOutput.
func (r Reply) Get(path string) gjson.Result { return gjson.Get(string(r), "hookSpecificOutput."+path) }

// Verdict returns "deny", "ask" or "pass".
func (r Reply) Verdict() string {
	if v := r.Get("permissionDecision").Str; v != "" {
		return v
	}
	return "pass"
}

// Reason returns the reason for the verdict.
func (r Reply) Reason() string { return r.Get("permissionDecisionReason").Str }

// Advice returns the added context.
func (r Reply) Advice() string { return r.Get("additionalContext").Str }

// Payload returns an event as the client would send it.
func (s *ScratchProject) Payload(name string, fields ...Fields) string {
	s.T.Helper()
	payload := Fields{"hook_event_name": name, "cwd": s.Root, "transcript_path": s.Path("~/session.jsonl")}
	for _, f := range append([]Fields{s.Common}, fields...) {
		maps.Copy(payload, f)
	}
	tool, named := payload["tool_name"]
	delete(payload, "tool_name")
	data, err := json.Marshal(payload)
	s.Must(err)
	if !named {
		return string(data)
	}
	// The client names a tool before it gives its input.
	first, err := json.Marshal(Fields{"tool_name": tool})
	s.Must(err)
	return string(first[:len(first)-1]) + "," + string(data[1:])
}

// Fire runs the checks on an event.
func (s *ScratchProject) Fire(name string, fields Fields, checks ...event.Check) Reply {
	s.T.Helper()
	return s.Send(name, s.Payload(name, fields), checks...)
}

// Send runs the checks on raw input, as the hook for the named event.
func (s *ScratchProject) Send(name, input string, checks ...event.Check) Reply {
	s.T.Helper()
	for _, hook := range agents.For("").Hooks() {
		if hook.Name == name {
			return s.SendAs("", hook.Kind, input, checks...)
		}
	}
	s.T.Fatalf("there is no hook for %s", name)
	return ""
}

// SendAs runs the checks on raw input, as a hook whose argument names a client.
func (s *ScratchProject) SendAs(client string, kind event.Kind, input string, checks ...event.Check) Reply {
	s.Now = s.Now.Add(time.Millisecond)
	var out bytes.Buffer
	hooks.Run(hooks.Process{
		Agent: client, Stdin: strings.NewReader(input), Stdout: &out, Getenv: s.Getenv, Environ: s.environ(), Files: new(disk.CachingFS),
		Getwd: func() (string, error) { return s.Root, nil }, Now: func() time.Time { return s.Now },
	}, kind, checks...)
	return Reply(out.String())
}

// Tool returns the fields of a call.
func Tool(name string, input Fields) Fields { return Fields{"tool_name": name, "tool_input": input} }

// Bash returns the fields of a shell call.
func Bash(command string) Fields { return Tool("Bash", Fields{"command": command}) }

// Reading returns the fields of a call that reads a whole file.
func (s *ScratchProject) Reading(name string) Fields {
	return Tool("Read", Fields{"file_path": s.Path(name)})
}

// Writing returns the fields of a call that writes a whole file.
func (s *ScratchProject) Writing(name, content string) Fields {
	return Tool("Write", Fields{"file_path": s.Path(name), "content": content})
}

// With returns f with one more field.
func (f Fields) With(key string, value any) Fields {
	f = maps.Clone(f)
	f[key] = value
	return f
}

// Printed returns the fields of a shell call that succeeded.
func (f Fields) Printed(stdout string) Fields {
	return f.With("tool_response", Fields{"stdout": stdout, "stderr": "", "interrupted": false})
}

// Failed returns the fields of a shell call that exited 1.
func (f Fields) Failed(output string) Fields { return f.With("error", "Exit code 1\n"+output) }
