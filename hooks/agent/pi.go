package agent

import (
	"strconv"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/state"
)

// Pi is the side of pi and of Prism. Its shim sends an extension's event, with the session, its file and its cwd.
type Pi struct{ shimmed }

var piHooks = [...]Hook{
	{"tool_call", event.BeforeTool, "pi"},
	{"tool_result", event.AfterTool, "pi"},
	{"input", event.Prompt, "pi"},
	{"session_compact", event.SessionStart, "pi"},
}

// Hooks implements [Wire].
func (Pi) Hooks() []Hook { return piHooks[:] }

// Can implements [event.Client]. A call whose id has a slash was made by a script, which needs all of the result.
func (Pi) Can(ability event.Ability, e *event.Event) bool {
	return ability == event.Restore || ability == event.Greet || ability == event.Withhold || (ability == event.Cut || ability == event.Replace) && !strings.Contains(e.CallID, "/")
}

// IsSettings implements [event.Client].
func (Pi) IsSettings(file string) bool { return isFile(file, "extensions", ShimFile) }

// Decode implements [Wire].
func (Pi) Decode(input string, kind event.Kind, host Host) (*event.Event, error) {
	hooks, start := startHooks(input, "type", "before_agent_start", piHooks[:], kind)
	p, err := readPayload(input, "type", hooks, kind)
	if err != nil {
		return nil, err
	}
	dir := host.dir(p.get("cwd").Str)
	e := &event.Event{Kind: kind, Thread: state.Thread{Session: p.id("session")}, CallID: p.get("toolCallId").Str, Project: dir, Dir: dir, Transcript: p.get("sessionFile").Str}
	switch {
	case kind == event.SessionStart:
		e.Start = start
	case kind == event.Prompt && p.get("source").Str != "extension":
		e.Text = strings.TrimSpace(p.get("text").Str)
		e.Attached = host.absolute(dir, headings(e.Text, `<file name="`, `">`))
	case isCall(kind):
		err = translate(e, tool.Pi, p.get("toolName").Str, p.get("input"))
		if rest, ok := strings.CutPrefix(e.Call.Path, disk.Abs(dir, "~/")); ok {
			e.Call.Path = disk.Abs(policy.FindUser(host.Getenv).Home, rest)
		}
	}
	if kind == event.AfterTool {
		piResult(e, p, host.Files)
	}
	return e, err
}

func piResult(e *event.Event, p payload, files disk.FS) {
	var shown strings.Builder
	for _, block := range p.get("content").Array() {
		shown.WriteString(block.Get("text").Str)
	}
	r, failed := tool.Result{Output: shown.String()}, p.get("isError").Bool()
	e.Shown = shown.Len()
	switch {
	case e.Call.Action == tool.Shell:
		r = tool.PiOutput(r.Output, failed)
	case e.Call.Action == tool.Search && !failed && disk.Clean(e.Call.Path) != e.Dir && disk.IsDir(files, e.Call.Path):
		// Files are named from the folder that was searched. After a blank line come the tool's own notes.
		matches, notes, _ := strings.Cut(r.Output, "\n\n")
		folder := disk.Clean(e.Call.Path) + "/"
		r.Output = folder + strings.ReplaceAll(matches, "\n", "\n"+folder) + "\n\n" + notes
	}
	ended(e, r, failed)
}

// Encode implements [Wire]. A command's exit code is a part of the text that is replaced, so it is put back.
func (p Pi) Encode(e *event.Event, d event.Decision) []byte {
	if d.Output != "" && e.Call.Action == tool.Shell && e.Result.ExitCode != 0 {
		d.Output += "\n\nCommand exited with code " + strconv.Itoa(e.Result.ExitCode)
	}
	return p.shimmed.Encode(e, d)
}
