package pi

import (
	"strconv"
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/state"
)

// Adapter is the side of pi and of Prism. Its shim sends an extension's event, with the session, its file and its cwd.
type Adapter struct{ agent.ShimDefaults }

var hooks = [...]agent.Hook{
	{Name: "tool_call", Kind: event.BeforeTool, Agent: name},
	{Name: "tool_result", Kind: event.AfterTool, Agent: name},
	{Name: "input", Kind: event.Prompt, Agent: name},
	{Name: "session_compact", Kind: event.SessionStart, Agent: name},
}

// Hooks implements [agent.Adapter].
func (Adapter) Hooks() []agent.Hook { return hooks[:] }

// Can implements [event.Client].
func (Adapter) Can(ability event.Ability, e *event.Event) bool {
	switch ability {
	case event.WithholdsResults, event.InjectsAfterCompaction, event.InjectsAtStart:
		return true
	case event.LimitsReads, event.ReplacesResults: // a call whose id has a slash was made by a script, which needs all of the result
		return !strings.Contains(e.CallID, "/")
	default:
		return false
	}
}

// Decode implements [agent.Adapter].
func (Adapter) Decode(input string, kind event.Kind, host agent.Host) (*event.Event, error) {
	hooks, start := agent.StartHooks(input, "type", "before_agent_start", hooks[:], kind)
	p, err := agent.ParseEvent(input, "type", hooks, kind)
	if err != nil {
		return nil, err
	}
	dir := host.Dir(p.Get("cwd").Str)
	e := &event.Event{
		Kind: kind, Thread: state.Thread{Session: p.ID("session")}, CallID: p.Get("toolCallId").Str, Project: dir, Dir: dir,
		Transcript: p.Get("sessionFile").Str,
	}
	switch {
	case kind == event.SessionStart:
		e.Start = start
	case kind == event.Prompt && p.Get("source").Str != "extension":
		e.Text = strings.TrimSpace(p.Get("text").Str)
		e.Attached = host.AttachedPaths(dir, agent.NamesBetween(e.Text, `<file name="`, `">`))
	case agent.IsCall(kind):
		err = agent.SetCall(e, Translate, p.Get("toolName").Str, p.Get("input"))
		if rest, ok := strings.CutPrefix(e.Call.Path, disk.Abs(dir, "~/")); ok {
			e.Call.Path = disk.Abs(policy.FindUser(host.Getenv).Home, rest)
		}
	}
	if kind == event.AfterTool {
		setResult(e, p, host.Files)
	}
	return e, err
}

func setResult(e *event.Event, p agent.EventJSON, files disk.FS) {
	var shown strings.Builder
	for _, block := range p.Get("content").Array() {
		shown.WriteString(block.Get("text").Str)
	}
	r := tool.Result{Output: shown.String()}
	failed := p.Get("isError").Bool()
	e.Shown = shown.Len()
	switch {
	case e.Call.Action == tool.Shell:
		r = parseCommandOutput(r.Output, failed)
	case e.Call.Action == tool.Search && !failed && disk.Clean(e.Call.Path) != e.Dir && disk.IsDir(files, e.Call.Path):
		// Files are named from the folder that was searched. After a blank line come the tool's own notes.
		matches, notes, _ := strings.Cut(r.Output, "\n\n")
		folder := disk.Clean(e.Call.Path) + "/"
		r.Output = folder + strings.ReplaceAll(matches, "\n", "\n"+folder) + "\n\n" + notes
	}
	agent.SetResult(e, r, failed)
}

// Encode implements [agent.Adapter]. A command's exit code is a part of the text that is replaced, so it is put back.
func (p Adapter) Encode(e *event.Event, d event.Decision) []byte {
	if d.Output != "" && e.Call.Action == tool.Shell && e.Result.ExitCode != 0 {
		d.Output += "\n\nCommand exited with code " + strconv.Itoa(e.Result.ExitCode)
	}
	return p.ShimDefaults.Encode(e, d)
}
