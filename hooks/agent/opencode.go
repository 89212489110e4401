package agent

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/state"
)

// Opencode is opencode's side of the hooks. Its shim sends the name of a plugin
// hook with that hook's two arguments, and the project's directory.
type Opencode struct{ shimmed }

var opencodeHooks = [...]Hook{
	{"tool.execute.before", event.BeforeTool, "opencode"},
	{"tool.execute.after", event.AfterTool, "opencode"},
	{"experimental.chat.messages.transform", event.ToolFailed, "opencode"},
	{"chat.message", event.Prompt, "opencode"},
	{"experimental.session.compacting", event.BeforeCompact, "opencode"},
	{"experimental.text.complete", event.SessionStart, "opencode"},
}

// Hooks implements [Wire].
func (Opencode) Hooks() []Hook { return opencodeHooks[:] }

// Can implements [event.Client].
func (Opencode) Can(ability event.Ability, _ *event.Event) bool {
	return ability == event.Cut || ability == event.Replace || ability == event.Withhold || ability == event.Restore || ability == event.Greet
}

// IsSettings implements [event.Client].
func (Opencode) IsSettings(file string) bool { return isFile(file, "plugin", ShimFile) }

// Decode implements [Wire].
func (Opencode) Decode(input string, kind event.Kind, host Host) (*event.Event, error) {
	hooks, start := startHooks(input, "hook", "chat.message", opencodeHooks[:], kind)
	p, err := readPayload(input, "hook", hooks, kind)
	if err != nil {
		return nil, err
	}
	in, out, dir := p.get("input"), p.get("output"), host.dir(p.get("directory").Str)
	e := &event.Event{Kind: kind, Thread: state.Thread{Session: text.Clip(in.Get("sessionID").Str, maxID)}, Project: dir, Dir: dir}
	call := func(args gjson.Result) error {
		return translate(e, tool.Opencode, in.Get("tool").Str, args)
	}
	switch kind {
	case event.BeforeTool:
		err = call(out.Get("args"))
	case event.AfterTool:
		err = call(in.Get("args"))
		opencodeResult(e, out)
	case event.ToolFailed: // the input is the tool's part of a message
		err = call(in.Get("state.input"))
		e.Result.Output = in.Get("state.error").Str
		if text.HasAnyPrefix(e.Result.Output, "The user ", "Tool execution aborted") { // it was refused or interrupted
			return nil, nil
		}
	case event.Prompt:
		var attached []string
		for _, part := range out.Get("parts").Array() {
			if part.Get("type").Str == "file" {
				attached = append(attached, fileURLPath(part.Get("url").Str))
			}
			if part.Get("type").Str == "text" && !part.Get("synthetic").Bool() {
				e.Text = strings.TrimSpace(e.Text + "\n" + part.Get("text").Str)
			}
		}
		e.Attached = host.absolute(dir, attached)
	case event.SessionStart:
		e.Start, e.Subagent = start, in.Get("subagent").Bool()
	default:
	}
	return e, err
}

func opencodeResult(e *event.Event, out gjson.Result) {
	shown := cmp.Or(out.Get("output").Str, out.Get("content").Raw) // the latter from an MCP tool
	r := tool.Result{Output: shown, JSON: out.Get("output").Str == "" && shown != ""}
	e.Shown = len(shown)
	switch e.Call.Action {
	case tool.Shell:
		r = tool.OpencodeOutput(shown, out.Get("metadata"))
	case tool.Search:
		r.Output = withFileNames(shown, func(line string) (string, bool) { return strings.CutSuffix(line, ":") },
			func(line string) bool { return strings.HasPrefix(line, "  Line ") })
	default:
	}
	ended(e, r, false)
}
