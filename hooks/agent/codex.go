package agent

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/state"
)

// Codex is Codex's side of the hooks.
type Codex struct {
	settings
	unlogged // for Compacted alone
}

var codexHooks = [...]Hook{
	{"PreToolUse", event.BeforeTool, "codex"},
	{"PostToolUse", event.AfterTool, "codex"},
	{"UserPromptSubmit", event.Prompt, "codex"},
	{"PreCompact", event.BeforeCompact, "codex"},
	{"SessionStart", event.SessionStart, "codex"},
}

// Hooks implements [Wire].
func (Codex) Hooks() []Hook { return codexHooks[:] }

// Can implements [event.Client]. In code mode a result goes to the model's script, in which replacing it throws.
func (Codex) Can(ability event.Ability, e *event.Event) bool {
	return ability != event.Confirm && ability != event.Cut && ability != event.Expire && (ability != event.Replace || !strings.HasPrefix(e.CallID, "exec-"))
}

// IsSettings implements [event.Client].
func (Codex) IsSettings(file string) bool { return isFile(file, "codex", "hooks.json config.toml") }

// CodexFeature reports what a config.toml sets the hooks feature to, if it does.
func CodexFeature(config string) (on, set bool) {
	table := ""
	for line := range strings.Lines(config) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.Join(strings.Fields(line), "")
		if strings.HasPrefix(line, "[") {
			table = strings.Trim(line, "[]") + "."
		} else if name, features, _ := strings.Cut(strings.Replace(table+line, "={", ".", 1), "."); name == "features" {
			for feature := range strings.SplitSeq(strings.TrimSuffix(features, "}"), ",") {
				if key, value, _ := strings.Cut(feature, "="); key == "hooks" || key == "codex_hooks" {
					return value != "false", true
				}
			}
		}
	}
	return false, false
}

// Decode implements [Wire].
func (Codex) Decode(input string, kind event.Kind, host Host) (*event.Event, error) {
	p, err := readPayload(input, "hook_event_name", codexHooks[:], kind)
	if err != nil {
		return nil, err
	}
	// A hook starts in the session's folder, and cwd is the command's.
	e := &event.Event{
		Kind: kind, Thread: state.Thread{Session: p.id("session_id"), Agent: p.id("agent_id")}, PromptID: p.id("turn_id"), CallID: p.id("tool_use_id"),
		Project: host.dir(""), Dir: host.dir(p.get("cwd").Str), Transcript: p.get("transcript_path").Str,
		Text: strings.TrimSpace(p.get("prompt").Str), Start: claudeStart(p.get("source").Str),
	}
	id := cmp.Or(e.CallID, e.PromptID)
	if isCall(kind) {
		err = translate(e, codexCall, p.get("tool_name").Str, p.get("tool_input"))
	} else if log, err := host.Files.Stat(e.Transcript); err == nil && kind != event.Prompt { // one turn can have several compactions
		id = strconv.FormatInt(log.Size(), 10) + p.get("source").Str
	}
	e.Delivery = delivery(e, id)
	if kind == event.AfterTool {
		var r tool.Result
		if e.Call.Action == tool.Shell {
			r = codexEnding(host.Files, e)
		}
		r.Output = p.get("tool_response").String() // as the model would see it
		r.Cut, e.Shown = strings.HasPrefix(r.Output, "Warning: truncated output"), len(r.Output)
		ended(e, r, false)
	}
	return e, err
}

func codexCall(name string, input gjson.Result, dir string) (tool.Call, string) {
	return tool.Codex(name, input.Raw, dir)
}

// codexEnding looks for the exit code, which is only in the transcript. That is
// written by another task, so it gets a moment. A command without one counts as unfinished.
func codexEnding(files disk.FS, e *event.Event) tool.Result {
	for pause := time.Millisecond; e.CallID != "" && disk.Exists(files, e.Transcript); pause *= 4 {
		if r, ok := transcript.CodexEnding(transcript.Backward(files, e.Transcript, 2<<20), e.CallID); ok {
			return r
		}
		if pause > 16*time.Millisecond {
			break
		}
		time.Sleep(pause)
	}
	return tool.Result{Unfinished: true}
}

// Encode implements [Wire]. Codex ignores a reply with any field that the event does not take.
func (Codex) Encode(e *event.Event, d event.Decision) []byte {
	reply, name := object{}.text("systemMessage", d.Notice), NameOf(codexHooks[:], e.Kind)
	switch {
	case e.Kind == event.BeforeCompact:
		return reply
	case d.Verdict == event.Deny:
		return reply.specific(name, permission(d))
	case d.Output != "":
		reply = reply.text("decision", "block").text("reason", preface(e)+d.Output)
	}
	if e.Kind == event.ToolFailed {
		name = "PostToolUse"
	}
	return reply.advice(name, d.Advice)
}

// Past implements [event.Client].
func (Codex) Past(files disk.FS, e *event.Event) iter.Seq[*event.Event] {
	return past(files, e.Transcript, transcript.Codex, e)
}

// LastRequest implements [event.Client].
func (Codex) LastRequest(files disk.FS, e *event.Event) (transcript.Latest, bool) {
	return transcript.CodexLatest(transcript.Backward(files, e.Transcript, pastTail))
}

// NewRequests implements [event.Client]. Subagents have logs elsewhere, which are left out.
func (Codex) NewRequests(files disk.FS, e *event.Event, marks *[]state.Mark, each func(now, before transcript.Request)) {
	newRequests(files, []string{e.Transcript}, transcript.CodexResumed, marks, each)
}

// Sends implements [event.Client].
func (Codex) Sends(_ tool.Action, size int) int { return min(size, 40_000) }
