package report

import (
	"slices"

	"enforce/hooks/shield"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// Cause is what money was spent on.
type Cause string

// The causes. Those up to ColdCache can be avoided.
const (
	LargeRead Cause = "large reads"
	Repeated  Cause = "repeated reads"
	Flood     Cause = "output floods"
	Generated Cause = "generated files"
	Looping   Cause = "loops"
	BuildUp   Cause = "long-session build-up"
	ColdCache Cause = "cold cache"

	Setup   Cause = "system prompt and tools"
	Results Cause = "other results"
	Talk    Cause = "conversation"
	Output  Cause = "output"
	Aside   Cause = "compaction and side requests"
)

// Waste reports whether the cause can be avoided.
func (c Cause) Waste() bool {
	return slices.Contains([]Cause{LargeRead, Repeated, Flood, Generated, Looping, BuildUp, ColdCache}, c)
}

// Unit is what a charge for the cause counts.
func (c Cause) Unit() privacy.Text {
	if c == Looping || c == BuildUp || c == ColdCache {
		return "request"
	}
	return "result"
}

// Text names the cause.
func (c Cause) Text() privacy.Text { return privacy.Sprintf("%s", c) }

// Part is a kind of content in the context.
type Part int

// The parts.
const (
	System Part = iota
	Prompts
	Model
	Files
	Commands
	Searches
	Tools
	Unexplained
	parts
)

func (p Part) name() privacy.Text {
	return [...]privacy.Text{
		"system prompt and tools", "prompts and summaries", "the model's own text", "files",
		"command output", "searches", "other tools", "reminders and unexplained",
	}[p]
}

// The sizes, in bytes, from which a result has a cause of its own.
const (
	minLargeRead = 16 << 10
	minFlood     = 8 << 10
	minRepeat    = 500
)

// classify says what a call's result is, and whether it is waste by its size or its source.
func classify(step *replay.Step, b *beat) {
	script, project := step.Script(), step.Env.Project
	b.part, b.cause = Tools, Results
	looks, source := script.ShownFiles, false
	switch step.Call.Action {
	case tool.Read:
		b.part, looks = Files, []shell.OutputPart{{Path: step.Call.Path}}
	case tool.Search, tool.List:
		b.part, looks = Searches, []shell.OutputPart{{Kind: shell.Search, Path: step.Call.Path}}
	case tool.Wait:
		b.part = Commands
	case tool.Shell:
		switch {
		case len(script.ShownPrograms) > 0 || len(looks) == 0:
			b.part, source = Commands, shield.ShowsDiff(script)
		case slices.ContainsFunc(looks, func(l shell.OutputPart) bool { return !l.IsPlainRead() }):
			b.part = Searches
		default:
			b.part, b.subject = Files, step.Env.Name(looks[0].Path)
		}
	default:
	}
	noise := func(l shell.OutputPart) bool {
		at := project.LocateWithoutDisk(l.Path)
		if l.Kind != shell.File {
			at = at.Inside("")
		}
		return !l.JustWritten && project.Noisy(at)
	}
	switch {
	case b.shown <= minRepeat:
	case b.part != Commands && len(looks) > 0 && !slices.ContainsFunc(looks, func(l shell.OutputPart) bool { return !noise(l) }):
		b.cause, b.subject = Generated, step.Env.Name(looks[0].Path)
	case b.part == Files || source:
		if b.shown > minLargeRead {
			b.cause = LargeRead
		}
	case b.shown > minFlood && (b.part != Tools || b.shown > 2*minLargeRead):
		b.cause = Flood
	}
}
