package agent

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

// Gemini is Gemini CLI's side of the hooks.
type Gemini struct {
	settings
	unlogged
}

// PreCompress is left out: it fires before every request, whether or not anything is compressed.
// So is SessionStart: its context is ignored after /clear, and without a terminal makes a resumed session lose its first prompt.
var geminiHooks = [...]Hook{
	{"BeforeTool", event.BeforeTool, "gemini"},
	{"AfterTool", event.AfterTool, "gemini"},
	{"BeforeAgent", event.Prompt, "gemini"},
}

// Hooks implements [Wire].
func (Gemini) Hooks() []Hook { return geminiHooks[:] }

// Can implements [event.Client]. Its "ask" would put to the user even a call
// that their own policy denies, and it drops the note that goes with a cut.
func (Gemini) Can(ability event.Ability, _ *event.Event) bool {
	return ability == event.Replace || ability == event.Withhold || ability == event.Preface
}

// IsSettings implements [event.Client].
func (Gemini) IsSettings(file string) bool { return isFile(file, ".gemini", "settings.json") }

// Decode implements [Wire].
func (Gemini) Decode(input string, kind event.Kind, host Host) (*event.Event, error) {
	p, err := readPayload(input, "hook_event_name", geminiHooks[:], kind)
	if err != nil {
		return nil, err
	}
	dir := host.dir(p.get("cwd").Str)
	e := &event.Event{Kind: kind, Thread: state.Thread{Session: p.id("session_id")}, Project: dir, Dir: dir, Transcript: p.get("transcript_path").Str}
	if kind == event.Prompt {
		e.Text = transcript.GeminiUserText(p.get("prompt").Str)
		e.Attached = host.absolute(dir, headings(p.get("prompt").Str, "Content from @", ":"))
		return e, nil
	}
	err = translate(e, tool.Gemini, p.get("tool_name").Str, p.get("tool_input"))
	if kind == event.AfterTool {
		geminiResult(e, p.get("tool_response"))
	}
	return e, err
}

func geminiResult(e *event.Event, response gjson.Result) {
	shown, problem := response.Get("llmContent").String(), response.Get("error.message")
	r := tool.Result{Output: cmp.Or(problem.Str, tool.GeminiText(shown))}
	switch {
	case e.Call.Action == tool.Shell:
		r = tool.GeminiOutput(shown)
	case e.Call.Action == tool.Search && !e.Call.NamesOnly:
		r.Output = withFileNames(r.Output, func(line string) (string, bool) {
			name, ok := strings.CutPrefix(line, "File: ")
			return path.Clean(disk.Abs(e.Call.Path, name)), ok
		}, func(line string) bool { return len(line) > 1 && line[0] == 'L' && line[1]-'0' < 10 })
	}
	ended(e, r, problem.Exists())
}

// Encode implements [Wire].
func (Gemini) Encode(e *event.Event, d event.Decision) []byte {
	reply := object{}.text("systemMessage", d.Notice)
	switch {
	case holdsPrompt(e, d):
		return object{}.text("decision", "deny").text("reason", d.Notice)
	case d.Verdict == event.Deny:
		return reply.text("decision", "deny").text("reason", d.Reason)
	case d.Output != "": // the client then drops any context, and its mark on what a tool printed
		output := "<untrusted_context>\n" + strings.ReplaceAll(d.Output, "</untrusted_context>", "&lt;/untrusted_context&gt;") + "\n</untrusted_context>\n"
		return reply.text("decision", "deny").text("reason", preface(e)+output+d.Advice)
	case e.Kind == event.Prompt:
		return reply.advice("BeforeAgent", d.Advice)
	}
	return reply.advice("AfterTool", d.Advice)
}

// Compacted implements [event.Client]. The summary is logged as a message of the user's.
func (Gemini) Compacted(files disk.FS, e *event.Event, marks *[]state.Mark) bool {
	const summary = "<state_snapshot>"
	log, closer, err := files.Open(e.Transcript)
	if err != nil {
		return false
	}
	defer closer.Close()
	mark := markOf(marks, xxhash.Sum64String(summary+path.Base(e.Transcript)))
	from := max(min(int64(mark.Offset), log.Size()), log.Size()-pastTail)
	fresh := make([]byte, log.Size()-from)
	n, _ := log.ReadAt(fresh, from) // what was not read is tried again
	fresh = fresh[:bytes.LastIndexByte(fresh[:n], '\n')+1]
	mark.Offset = int(from) + len(fresh)
	for line := range bytes.Lines(fresh) {
		if bytes.Contains(line, []byte(summary)) && gjson.GetBytes(line, "type").Str == "user" && strings.Contains(gjson.GetBytes(line, "content.0.text").Str, summary) {
			return true
		}
	}
	return false
}

// Sends implements [event.Client].
func (Gemini) Sends(action tool.Action, size int) int {
	if action == tool.Shell {
		return min(size, 40_000)
	}
	return min(size, 2000*30) // a read stops at 2,000 lines, taken to be short ones
}
