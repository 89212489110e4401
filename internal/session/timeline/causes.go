package timeline

import (
	"slices"

	"enforce/hooks/shield"
	"enforce/internal/privacy"
	"enforce/internal/session/replay"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// Cause is what money was spent on.
type Cause string

// The causes. Those up to ColdCache can be avoided.
const (
	LargeRead    Cause = "large reads"
	RepeatedRead Cause = "repeated reads"
	Flood        Cause = "output floods"
	Generated    Cause = "generated files"
	Looping      Cause = "loops"
	BuildUp      Cause = "long-session build-up"
	ColdCache    Cause = "cold cache"

	SystemPrompt Cause = "system prompt and tools"
	OtherResults Cause = "other results"
	Conversation Cause = "conversation"
	Output       Cause = "output"
	SideRequests Cause = "compaction and side requests"
)

// Waste reports whether the cause can be avoided.
func (c Cause) Waste() bool {
	return slices.Contains([]Cause{LargeRead, RepeatedRead, Flood, Generated, Looping, BuildUp, ColdCache}, c)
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

// ContextPart is a kind of content in the context.
type ContextPart int

// The parts.
const (
	SystemPart ContextPart = iota
	PromptsPart
	ModelPart
	FilesPart
	CommandsPart
	SearchesPart
	ToolsPart
	UnexplainedPart
	PartCount
)

// Name is how reports call the part.
func (p ContextPart) Name() privacy.Text {
	return [...]privacy.Text{
		"system prompt and tools", "prompts and summaries", "the model's own text", "files",
		"command output", "searches", "other tools", "reminders and unexplained",
	}[p]
}

// The sizes, in bytes, from which a result has a cause of its own.
const (
	minLargeRead = 16 << 10
	MinFlood     = 8 << 10
	minRepeat    = 500
)

// classifyResult says what a call's result is, and whether it is waste by its size or its source.
func classifyResult(step *replay.Step, e *Entry) {
	script := step.Script()
	project := step.Env.Project
	e.Part = ToolsPart
	e.Cause = OtherResults
	shown := script.ShownFiles
	isDiff := false
	switch step.Call.Action {
	case tool.Read:
		e.Part = FilesPart
		shown = []shell.OutputPart{{Path: step.Call.Path}}
	case tool.Search, tool.List:
		e.Part = SearchesPart
		shown = []shell.OutputPart{{Kind: shell.Search, Path: step.Call.Path}}
	case tool.Wait:
		e.Part = CommandsPart
	case tool.Shell:
		switch {
		case len(script.ShownPrograms) > 0 || len(shown) == 0:
			e.Part = CommandsPart
			isDiff = shield.ShowsDiff(script)
		case slices.ContainsFunc(shown, func(part shell.OutputPart) bool { return !part.IsPlainRead() }):
			e.Part = SearchesPart
		default:
			e.Part = FilesPart
			e.file = step.Env.Name(shown[0].Path)
		}
	default:
	}
	noise := func(part shell.OutputPart) bool {
		at := project.LocateWithoutDisk(part.Path)
		if part.Kind != shell.File {
			at = at.Inside("")
		}
		return !part.JustWritten && project.Noisy(at)
	}
	switch {
	case e.ShownBytes <= minRepeat:
	case e.Part != CommandsPart && len(shown) > 0 && !slices.ContainsFunc(shown, func(part shell.OutputPart) bool { return !noise(part) }):
		e.Cause = Generated
		e.file = step.Env.Name(shown[0].Path)
	case e.Part == FilesPart || isDiff:
		if e.ShownBytes > minLargeRead {
			e.Cause = LargeRead
		}
	case e.ShownBytes > MinFlood && (e.Part != ToolsPart || e.ShownBytes > 2*minLargeRead):
		e.Cause = Flood
	}
}
