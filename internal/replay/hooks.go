package replay

import (
	"slices"
	"strings"

	"enforce/hooks"
	"enforce/hooks/checks"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy/shell"
	"enforce/state"
)

// Why a call could not be judged in full.
const (
	NeverRan    = "it was denied or cancelled at the time, so its result is unknown"
	UnknownSize = "the log does not show how large the file was"
	Wildcard    = "a wildcard names files that the log does not list"
	OutputGone  = "the client kept its output in a file that is gone"
	TooInvolved = "the command is past a limit of the analysis"
	NoResult    = "the agent's log has no results, so only the call itself was judged"
)

// Judged is what the hooks would have made of one step.
type Judged struct {
	Decisions []event.Decision
	// Unjudged says what was missing, if anything.
	Unjudged privacy.Text
}

// Hooks plays a session to the hooks' checks, and gives each step with what they decide.
func Hooks(s *history.Session, p *Policy, each func(*Step, Judged)) {
	var h player
	for step := range Steps(s, p, transcript.Everything) {
		if h.Step == nil {
			h.Step, h.client.Adapter, step.Env.Client = step, agents.For(s.Agent.Name.String()), &h.client
			h.fire(&event.Event{Kind: event.SessionStart, Start: event.Fresh, Time: step.Time, Thread: state.Thread{Session: s.ID.String()}})
		}
		h.Judged = Judged{}
		h.client.see(step.Record)
		switch e := &step.Event; step.Kind {
		case transcript.Prompted:
			h.fire(e)
		case transcript.Compacted:
			e.Kind = event.BeforeCompact
			h.fire(e)
			e.Kind, e.Start = event.SessionStart, event.Compacted
			h.fire(e)
		case transcript.Called:
			h.call(s)
		default:
		}
		each(step, h.Judged)
	}
}

type player struct {
	*Step
	Judged
	client pastClient
}

func (h *player) fire(e *event.Event) event.Decision {
	kind := e.Kind
	// Some clients have one event for success and failure, or for commands that end either way.
	if kind == event.ToolFailed && (!h.client.hears(kind) || e.Call.Action == tool.Shell && h.client.Can(event.Replace, e)) {
		kind = event.AfterTool
	}
	if !h.client.hears(kind) {
		return event.Decision{}
	}
	list := checks.For(kind)
	for i, check := range list {
		list[i] = func(e *event.Event, env *event.Env) event.Decision {
			d := check(e, env)
			if d.Action() != "" && d.Check != "" {
				h.Decisions = append(h.Decisions, d)
			}
			return d
		}
	}
	return hooks.Decide(e, h.Env, list...)
}

func (h *player) call(s *history.Session) {
	e := &h.Event
	batch := event.Event{Kind: event.AfterBatch, Time: h.Time, Thread: e.Thread, PromptID: e.PromptID, Dir: e.Dir}
	defer h.fire(&batch)
	if !h.Ran {
		h.Unjudged = NeverRan
		return
	}
	if h.Outcome == transcript.Rejected { // no other hook hears of it
		if h.Call.Action == tool.Write {
			batch.Rejected = []event.Event{*e}
		}
		return
	}
	unknown := h.showFiles(s)
	if after := e.Kind; !h.Resumed {
		e.Kind, e.Time = event.BeforeTool, h.Began
		d := h.fire(e)
		e.Kind, e.Time = after, h.Time
		switch {
		case d.Verdict == event.Deny && h.unmeasured(unknown):
			h.Decisions, h.Unjudged = nil, UnknownSize
		case d.Verdict == event.Deny:
			h.Unjudged = ""
			return
		case d.Limit > 0:
			e.Result.Lines = d.Limit
		}
	}
	if h.NoResult {
		h.Unjudged = NoResult
	} else if h.fire(e); len(h.Env.Faults) > 0 && h.Unjudged == "" {
		h.Unjudged = TooInvolved
	}
}

// unmeasured reports whether a denial rests on the size of one of these files.
func (h *player) unmeasured(unknown []string) bool {
	found := firewall.Findings(&h.Event, h.Env)
	if len(found) == 0 || !found[0].Denied || found[0].Class != firewall.Noise || !slices.Contains(unknown, found[0].Look.Path) {
		return false
	}
	return found[0].Rule.AllowsSmallFiles || found[0].Look.Ranged() // a lockfile is denied whatever its size
}

// showFiles puts what the call displayed where the checks will look for it. It
// returns the files that it displayed and whose size cannot be told.
func (h *player) showFiles(s *history.Session) (unknown []string) {
	clear(h.files.shown)
	result, limits := &h.Event.Result, h.Env.Project.Config
	h.files.saved = ""
	if result.File != "" {
		// A log could name any file, so only one beside it is opened.
		if _, beside := disk.Rel(disk.Parent(s.Logs[0].Path), disk.Clean(result.File)); beside && disk.Exists(disk.OS{}, result.File) {
			h.files.saved = result.File
		} else {
			result.File, h.Unjudged = "", OutputGone
			result.Output = result.Output[:min(len(result.Output), h.Shown)]
		}
	}
	if h.Call.Action == tool.Read {
		if h.Outcome != transcript.Succeeded || h.NoResult {
			if !h.Call.Ranged && strings.Contains(result.Output, "exceeds maximum") {
				h.Unjudged = UnknownSize
			}
			return []string{disk.Clean(h.Call.Path)}
		}
		rest := max(result.TotalLines-result.Skip-result.Lines, 0)
		h.files.shown[disk.Clean(h.Call.Path)] = blank(result.Skip) + result.Output + blank(rest)
		return nil
	}
	script := h.Script()
	// The output is one look's own, or else an upper bound for each, which will do if it is small.
	known := h.Outcome == transcript.Succeeded && !h.NoResult && h.Unjudged == "" && (len(script.ShownFiles)+len(script.ShownPrograms) == 1 ||
		len(result.Output) <= limits.LookBytes && strings.Count(result.Output, "\n") <= limits.LookLines)
	for _, look := range script.ShownFiles {
		switch file := disk.Clean(look.Path); {
		case look.Kind != shell.File:
		case known && !strings.ContainsAny(file, "*?"):
			h.files.shown[file] = blank(look.Skip) + result.Output
		default:
			unknown = append(unknown, file)
			if strings.ContainsAny(file, "*?") && !look.LinesSelected && !known {
				h.Unjudged = Wildcard
			}
		}
	}
	return unknown
}

// blank stands for lines that were not shown.
func blank(lines int) string { return strings.Repeat("\n", min(lines, 1<<20)) }
