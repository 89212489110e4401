package replay

import (
	"slices"
	"strings"

	"enforce/hooks"
	"enforce/hooks/checks"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/hooks/loops"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session"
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
	TooComplex  = "the command is past a limit of the analysis"
	NoResult    = "the agent's log has no results, so only the call itself was judged"
)

// HookResult is what the hooks would have made of one step.
type HookResult struct {
	Decisions []event.Decision
	// Unjudged says what was missing, if anything.
	Unjudged privacy.Text
}

// Hooks plays a session to the hooks' checks, and gives each step with what they decide.
func Hooks(s *session.Session, p *Policy, each func(*Step, HookResult)) {
	var h hookReplayer
	for step := range Steps(s, p, transcript.Everything) {
		if h.Step == nil {
			h.Step = step
			step.Env.Client = &h.client
			h.client.Adapter = agents.For(s.Agent.Name.String())
			h.runHook(&event.Event{Kind: event.SessionStart, Start: event.Fresh, Time: step.Time, Thread: state.Thread{Session: s.ID.String()}})
		}
		h.HookResult = HookResult{}
		h.client.observe(step.Record)
		e := &step.Event
		switch step.Kind {
		case transcript.Prompted:
			h.runHook(e)
		case transcript.Compacted:
			e.Kind = event.BeforeCompact
			h.runHook(e)
			e.Kind = event.SessionStart
			e.Start = event.Compacted
			h.runHook(e)
		case transcript.Called:
			h.replayCall(s)
		default:
		}
		each(step, h.HookResult)
	}
}

// hookReplayer runs the checks of each hook that the client would have started for a step.
type hookReplayer struct {
	*Step
	HookResult
	client loggedClient
}

func (h *hookReplayer) runHook(e *event.Event) event.Decision {
	kind := e.Kind
	// Some clients have one event for success and failure, or for commands that end either way.
	if kind == event.ToolFailed && (!h.client.hasHook(kind) || e.Call.Action == tool.Shell && h.client.Can(event.ReplacesResults, e)) {
		kind = event.AfterTool
	}
	if !h.client.hasHook(kind) {
		return event.Decision{}
	}
	return h.runChecks(e, checks.For(kind)...)
}

// runChecks is [hooks.Decide], and keeps each decision that would be logged.
func (h *hookReplayer) runChecks(e *event.Event, list ...event.Check) event.Decision {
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

func (h *hookReplayer) replayCall(s *session.Session) {
	e := &h.Event
	if !h.Ran {
		h.Unjudged = NeverRan
		return
	}
	if h.Outcome == transcript.Rejected {
		// A running hook finds it in the transcript after the next call. Here it counts at its own step.
		if h.Call.Action == tool.Write && h.client.Can(event.ReadsLogAfterCalls, e) {
			h.runChecks(e, loops.Rejected)
		}
		return
	}
	unknown := h.showFiles(s)
	if !h.Resumed {
		after := e.Kind
		e.Kind = event.BeforeTool
		e.Time = h.Began
		d := h.runHook(e)
		e.Kind = after
		e.Time = h.Time
		switch {
		case d.Verdict == event.Deny && h.deniedForUnknownSize(unknown):
			h.Decisions = nil
			h.Unjudged = UnknownSize
		case d.Verdict == event.Deny:
			h.Unjudged = ""
			return
		case d.Limit > 0:
			e.Result.Lines = d.Limit
		}
	}
	if h.NoResult {
		h.Unjudged = NoResult
		return
	}
	h.runHook(e)
	if len(h.Env.Faults) > 0 && h.Unjudged == "" {
		h.Unjudged = TooComplex
	}
}

// deniedForUnknownSize reports whether a denial rests on the size of one of these files.
func (h *hookReplayer) deniedForUnknownSize(unknown []string) bool {
	found := firewall.Matches(&h.Event, h.Env)
	if len(found) == 0 || !found[0].Denied || found[0].Class != firewall.Noise || !slices.Contains(unknown, found[0].Look.Path) {
		return false
	}
	return found[0].Rule.AllowsSmallFiles || found[0].Look.Ranged() // a lockfile is denied whatever its size
}

// showFiles puts what the call displayed where the checks will look for it. It
// returns the files that it displayed and whose size cannot be told.
func (h *hookReplayer) showFiles(s *session.Session) (unknown []string) {
	clear(h.files.shown)
	result := &h.Event.Result
	limits := h.Env.Project.Config
	h.files.saved = ""
	if result.File != "" {
		// A log could name any file, so only one beside it is opened.
		if _, beside := disk.Rel(disk.Parent(s.Logs[0].Path), disk.Clean(result.File)); beside && disk.Exists(disk.OS{}, result.File) {
			h.files.saved = result.File
		} else {
			result.File = ""
			h.Unjudged = OutputGone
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
		h.files.shown[disk.Clean(h.Call.Path)] = blankLines(result.Skip) + result.Output + blankLines(rest)
		return nil
	}
	script := h.Script()
	// The output has a file's true size if it shows nothing else. Otherwise it is an upper bound, which will do if it is small.
	complete := h.Outcome == transcript.Succeeded && !h.NoResult && h.Unjudged == ""
	onlyPart := len(script.ShownFiles)+len(script.ShownPrograms) == 1
	small := len(result.Output) <= limits.LookBytes && strings.Count(result.Output, "\n") <= limits.LookLines
	known := complete && (onlyPart || small)
	for _, part := range script.ShownFiles {
		switch file := disk.Clean(part.Path); {
		case part.Kind != shell.File:
		case known && !strings.ContainsAny(file, "*?"):
			h.files.shown[file] = blankLines(part.Skip) + result.Output
		default:
			unknown = append(unknown, file)
			if strings.ContainsAny(file, "*?") && !part.LinesSelected && !known {
				h.Unjudged = Wildcard
			}
		}
	}
	return unknown
}

// blankLines stands for lines that were not shown.
func blankLines(lines int) string { return strings.Repeat("\n", min(lines, 1<<20)) }
