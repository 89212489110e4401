package opencode

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/state"
)

// Adapter is opencode's side of the hooks. Its shim sends the name of a plugin
// hook with that hook's two arguments, and the project's directory.
type Adapter struct{ agent.ShimDefaults }

var hooks = [...]agent.Hook{
	{Name: "tool.execute.before", Kind: event.BeforeTool, Agent: name},
	{Name: "tool.execute.after", Kind: event.AfterTool, Agent: name},
	{Name: "experimental.chat.messages.transform", Kind: event.ToolFailed, Agent: name},
	{Name: "chat.message", Kind: event.Prompt, Agent: name},
	{Name: "experimental.session.compacting", Kind: event.BeforeCompact, Agent: name},
	{Name: "experimental.text.complete", Kind: event.SessionStart, Agent: name},
}

// Hooks implements [agent.Adapter].
func (Adapter) Hooks() []agent.Hook { return hooks[:] }

// Can implements [event.Client].
func (Adapter) Can(ability event.Ability, _ *event.Event) bool {
	switch ability {
	case event.LimitsReads, event.ReplacesResults, event.WithholdsResults, event.InjectsAfterCompaction, event.InjectsAtStart:
		return true
	default:
		return false
	}
}

// Decode implements [agent.Adapter].
func (Adapter) Decode(input string, kind event.Kind, host agent.Host) (*event.Event, error) {
	hooks, start := agent.StartHooks(input, "hook", "chat.message", hooks[:], kind)
	p, err := agent.ParseEvent(input, "hook", hooks, kind)
	if err != nil {
		return nil, err
	}
	in := p.Get("input")
	out := p.Get("output")
	dir := host.Dir(p.Get("directory").Str)
	e := &event.Event{Kind: kind, Thread: state.Thread{Session: text.Clip(in.Get("sessionID").Str, agent.MaxID)}, Project: dir, Dir: dir}
	call := func(args gjson.Result) error {
		return agent.SetCall(e, Translate, in.Get("tool").Str, args)
	}
	switch kind {
	case event.BeforeTool:
		err = call(out.Get("args"))
	case event.AfterTool:
		err = call(in.Get("args"))
		setResult(e, out)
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
		e.Attached = host.AttachedPaths(dir, attached)
	case event.SessionStart:
		e.Start = start
		e.Subagent = in.Get("subagent").Bool()
	default:
	}
	return e, err
}

func setResult(e *event.Event, out gjson.Result) {
	shown := cmp.Or(out.Get("output").Str, out.Get("content").Raw) // the latter from an MCP tool
	r := tool.Result{Output: shown, JSON: out.Get("output").Str == "" && shown != ""}
	e.Shown = len(shown)
	switch e.Call.Action {
	case tool.Shell:
		r = parseCommandOutput(shown, out.Get("metadata"))
	case tool.Search:
		r.Output = agent.WithFileNames(shown, func(line string) (string, bool) { return strings.CutSuffix(line, ":") },
			func(line string) bool { return strings.HasPrefix(line, "  Line ") })
	default:
	}
	agent.SetResult(e, r, false)
}

// fileURLPath returns the path in a file:// URL, or "". The package net/url would slow the start of every hook.
func fileURLPath(url string) string {
	rest, ok := strings.CutPrefix(url, "file://")
	if !ok {
		return ""
	}
	rest, _, _ = strings.Cut(rest, "?")
	parts := strings.Split(rest, "%")
	for i, part := range parts[1:] {
		code, err := strconv.ParseUint(part[:min(len(part), 2)], 16, 8)
		if err != nil || len(part) < 2 {
			return ""
		}
		parts[i+1] = string([]byte{byte(code)}) + part[2:]
	}
	return agent.FromURLPath(strings.Join(parts, ""))
}
