package rehearsal

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/internal/agents"
)

// Call is a tool and its input.
type Call struct {
	Tool  string `json:"tool_name,omitempty"`
	Input Input  `json:"tool_input,omitzero"`
}

// Input has the fields of the tools that a rehearsal uses.
type Input struct {
	Command string `json:"command,omitempty"`
	Path    string `json:"file_path,omitempty"`
}

// Bash returns a shell call.
func Bash(command string) Call { return Call{"Bash", Input{Command: command}} }

// File returns a call of a tool that takes one of the project's files.
func (s *Stage) File(tool, name string) Call {
	return Call{tool, Input{Path: filepath.Join(s.Root, name)}}
}

type payload struct {
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	Event   string `json:"hook_event_name"`
	Call
	Transcript string     `json:"transcript_path"`
	Batch      []rejected `json:"tool_calls,omitempty"`
	Response   response   `json:"tool_response,omitzero"`
	Error      string     `json:"error,omitempty"`
	Prompt     string     `json:"prompt,omitempty"`
	Source     string     `json:"source,omitempty"`
}

type rejected struct {
	Call
	Response string `json:"tool_response"`
}

type response struct {
	Stdout string `json:"stdout"`
}

// Reply is what a hook answered.
type Reply struct {
	// Verdict is "deny", "ask", "cut", "replace" or "".
	Verdict string
	// Text is all that the agent or the user is told.
	Text string
}

// Before announces a call.
func (s *Stage) Before(ctx context.Context, c Call) Reply {
	return s.fire(ctx, payload{Event: "PreToolUse", Call: c})
}

// Succeed reports that a call worked.
func (s *Stage) Succeed(ctx context.Context, c Call, output string) Reply {
	return s.fire(ctx, payload{Event: "PostToolUse", Call: c, Response: response{output}})
}

// Fail reports that a command exited 1.
func (s *Stage) Fail(ctx context.Context, c Call, output string) Reply {
	return s.fire(ctx, payload{Event: "PostToolUseFailure", Call: c, Error: "Exit code 1\n" + output})
}

// Reject reports that the client found an edit's text missing from the file.
func (s *Stage) Reject(ctx context.Context, c Call) Reply {
	return s.fire(ctx, payload{Event: "PostToolBatch", Batch: []rejected{{c, "<tool_use_error>String to replace not found in file.</tool_use_error>"}}})
}

// Grow makes the transcript end in a request with this many tokens of context.
func (s *Stage) Grow(tokens int) {
	s.Write(transcript, fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"model":"claude-sonnet-4-6","usage":{"cache_read_input_tokens":%d}}}`+"\n",
		time.Now().Format(time.RFC3339), tokens))
}

// Prompt reports what the user typed.
func (s *Stage) Prompt(ctx context.Context, text string) Reply {
	return s.fire(ctx, payload{Event: "UserPromptSubmit", Prompt: text})
}

// Compact returns what the summariser is told and what is restored afterwards.
func (s *Stage) Compact(ctx context.Context) (instructions, restored Reply) {
	return s.fire(ctx, payload{Event: "PreCompact"}), s.fire(ctx, payload{Event: "SessionStart", Source: "compact"})
}

func (s *Stage) fire(ctx context.Context, p payload) Reply {
	p.Session, p.Dir = s.session(), s.Root
	p.Transcript = filepath.Join(s.Root, transcript)
	input, err := json.Marshal(p)
	s.Err = cmp.Or(s.Err, err)
	if s.Err != nil {
		return Reply{}
	}
	hooks := agents.For("").Hooks()
	hook := hooks[slices.IndexFunc(hooks, func(h agent.Hook) bool { return h.Name == p.Event })]
	out := s.run(ctx, hook, input)
	if !gjson.ValidBytes(out) {
		return Reply{Text: strings.TrimSpace(string(out))}
	}
	reply := gjson.GetBytes(out, "hookSpecificOutput")
	r := Reply{Verdict: reply.Get("permissionDecision").Str, Text: gjson.GetBytes(out, "systemMessage").Str}
	for _, field := range []string{"permissionDecisionReason", "updatedToolOutput.stdout", "additionalContext"} {
		r.Text = strings.TrimSpace(r.Text + "\n" + reply.Get(field).Str)
	}
	if reply.Get("updatedInput").Exists() {
		r.Verdict = "cut"
	} else if reply.Get("updatedToolOutput").Exists() {
		r.Verdict = "replace"
	}
	return r
}
