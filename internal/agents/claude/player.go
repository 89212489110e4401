package claude

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
)

// player implements [agent.ClientSimulator].
type player struct{}

type sampleEvent struct {
	Session    string `json:"session_id"`
	Dir        string `json:"cwd"`
	Event      string `json:"hook_event_name"`
	Transcript string `json:"transcript_path"`
	sampleCall
	Response sampleResponse `json:"tool_response,omitzero"`
	Error    string         `json:"error,omitempty"`
	Prompt   string         `json:"prompt,omitempty"`
	Source   string         `json:"source,omitempty"`
}

type sampleCall struct {
	Tool  string      `json:"tool_name,omitempty"`
	Input sampleInput `json:"tool_input,omitzero"`
}

type sampleInput struct {
	Command string `json:"command,omitempty"`
	Path    string `json:"file_path,omitempty"`
}

type sampleResponse struct {
	Stdout string `json:"stdout"`
}

func (player) Event(step agent.SimulatedEvent) ([]byte, error) {
	e := sampleEvent{Session: step.Session, Dir: step.Dir, Event: step.Hook.Name, Transcript: step.Log}
	e.sampleCall = sampleCall{Tool: step.Tool, Input: sampleInput{Command: step.Command, Path: step.Path}}
	switch step.Hook.Kind {
	case event.AfterTool:
		e.Response.Stdout = step.Text
	case event.ToolFailed:
		e.Error = "Exit code 1\n" + step.Text
	case event.Prompt:
		e.Prompt = step.Text
	case event.SessionStart:
		e.Source = "compact"
	default:
	}
	return json.Marshal(e)
}

func (player) Reply(output []byte) agent.Reply {
	if !gjson.ValidBytes(output) {
		return agent.Reply{Text: strings.TrimSpace(string(output))}
	}
	fields := gjson.GetBytes(output, "hookSpecificOutput")
	r := agent.Reply{Verdict: fields.Get("permissionDecision").Str, Text: gjson.GetBytes(output, "systemMessage").Str}
	for _, key := range []string{"permissionDecisionReason", "updatedToolOutput.stdout", "additionalContext"} {
		r.Text = strings.TrimSpace(r.Text + "\n" + fields.Get(key).Str)
	}
	if fields.Get("updatedInput").Exists() {
		r.Verdict = "cut"
	} else if fields.Get("updatedToolOutput").Exists() {
		r.Verdict = "replace"
	}
	return r
}

func (player) RequestLine(tokens int, now time.Time) string {
	const line = `{"type":"assistant","timestamp":%q,"message":{"model":"claude-sonnet-4-6","usage":{"cache_read_input_tokens":%d}}}`
	return fmt.Sprintf(line+"\n", now.Format(time.RFC3339), tokens)
}
