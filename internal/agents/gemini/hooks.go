package gemini

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/state"
)

// Adapter is Gemini CLI's side of the hooks.
type Adapter struct{ agent.AdapterDefaults }

// PreCompress is left out: it fires before every request, whether or not anything is compressed.
// So is SessionStart: its context is ignored after /clear, and without a terminal makes a resumed session lose its first prompt.
var hooks = [...]agent.Hook{
	{Name: "BeforeTool", Kind: event.BeforeTool, Agent: name},
	{Name: "AfterTool", Kind: event.AfterTool, Agent: name},
	{Name: "BeforeAgent", Kind: event.Prompt, Agent: name},
}

// Hooks implements [agent.Adapter].
func (Adapter) Hooks() []agent.Hook { return hooks[:] }

// Can implements [event.Client]. Its "ask" would put to the user even a call
// that their own policy denies, and it drops the note that goes with a cut.
func (Adapter) Can(ability event.Ability, _ *event.Event) bool {
	return ability == event.ReplacesResults || ability == event.WithholdsResults || ability == event.InjectsWithPrompt
}

// Decode implements [agent.Adapter].
func (Adapter) Decode(input string, kind event.Kind, host agent.Host) (*event.Event, error) {
	p, err := agent.ParseEvent(input, "hook_event_name", hooks[:], kind)
	if err != nil {
		return nil, err
	}
	dir := host.Dir(p.Get("cwd").Str)
	e := &event.Event{
		Kind: kind, Thread: state.Thread{Session: p.ID("session_id")}, Project: dir, Dir: dir,
		Transcript: p.Get("transcript_path").Str,
	}
	if kind == event.Prompt {
		e.Text = userText(p.Get("prompt").Str)
		e.Attached = host.AttachedPaths(dir, agent.NamesBetween(p.Get("prompt").Str, "Content from @", ":"))
		return e, nil
	}
	err = agent.SetCall(e, Translate, p.Get("tool_name").Str, p.Get("tool_input"))
	if kind == event.AfterTool {
		setResult(e, p.Get("tool_response"))
	}
	return e, err
}

func setResult(e *event.Event, response gjson.Result) {
	shown := response.Get("llmContent").String()
	problem := response.Get("error.message")
	r := tool.Result{Output: cmp.Or(problem.Str, withoutUntrustedTags(shown))}
	switch {
	case e.Call.Action == tool.Shell:
		r = parseCommandOutput(shown)
	case e.Call.Action == tool.Search && !e.Call.NamesOnly:
		r.Output = agent.WithFileNames(r.Output, func(line string) (string, bool) {
			name, ok := strings.CutPrefix(line, "File: ")
			return path.Clean(disk.Abs(e.Call.Path, name)), ok
		}, func(line string) bool { return len(line) > 1 && line[0] == 'L' && '0' <= line[1] && line[1] <= '9' })
	}
	agent.SetResult(e, r, problem.Exists())
}

// Encode implements [agent.Adapter].
func (Adapter) Encode(e *event.Event, d event.Decision) []byte {
	reply := agent.JSONObject{}.Text("systemMessage", d.Notice)
	switch {
	case agent.HoldsPrompt(e, d):
		return agent.JSONObject{}.Text("decision", "deny").Text("reason", d.Notice)
	case d.Verdict == event.Deny:
		return reply.Text("decision", "deny").Text("reason", d.Reason)
	case d.Output != "": // the client then drops any context, and its mark on what a tool printed
		escaped := strings.ReplaceAll(d.Output, "</untrusted_context>", "&lt;/untrusted_context&gt;")
		output := "<untrusted_context>\n" + escaped + "\n</untrusted_context>\n"
		return reply.Text("decision", "deny").Text("reason", agent.ReplacementIntro(e)+output+d.Advice)
	case e.Kind == event.Prompt:
		return reply.Advice("BeforeAgent", d.Advice)
	}
	return reply.Advice("AfterTool", d.Advice)
}

// Compacted implements [event.Client]. The summary is logged as a message of the user's.
func (Adapter) Compacted(files disk.FS, e *event.Event, marks *[]state.LogPosition) bool {
	const summary = "<state_snapshot>"
	log, closer, err := files.Open(e.Transcript)
	if err != nil {
		return false
	}
	defer closer.Close()
	mark := agent.MarkOf(marks, xxhash.Sum64String(summary+path.Base(e.Transcript)))
	from := max(min(int64(mark.Offset), log.Size()), log.Size()-agent.LogTail)
	fresh := make([]byte, log.Size()-from)
	n, _ := log.ReadAt(fresh, from) // what was not read is tried again
	fresh = fresh[:bytes.LastIndexByte(fresh[:n], '\n')+1]
	mark.Offset = int(from) + len(fresh)
	for line := range bytes.Lines(fresh) {
		if !bytes.Contains(line, []byte(summary)) {
			continue
		}
		if gjson.GetBytes(line, "type").Str == "user" && strings.Contains(gjson.GetBytes(line, "content.0.text").Str, summary) {
			return true
		}
	}
	return false
}

// BytesSent implements [event.Client].
func (Adapter) BytesSent(action tool.Action, size int) int {
	if action == tool.Shell {
		return min(size, 40_000)
	}
	return min(size, 2000*30) // a read stops at 2,000 lines, taken to be short ones
}
