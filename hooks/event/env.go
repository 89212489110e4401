package event

import (
	"iter"
	"path"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy"
	"enforce/policy/shell"
	"enforce/state"
)

// Check decides on one event. All that it knows comes from its arguments, so it
// can as well be run on a call from the past.
type Check func(*Event, *Env) Decision

// Env is the world around an event.
type Env struct {
	Project *policy.Project
	Files   disk.FS
	State   *state.Store
	Client  Client
	// Live means that decisions take effect. Otherwise a check writes no file.
	Live bool
	// Getenv reads the environment of a running hook. It is set wherever Live is.
	Getenv func(string) string
	// Secrets is the project's scrubber, once [Env.Scrubber] has opened it. That learns from Environ, and from the
	// Current event of a running hook. Without one, it keeps nothing of what it learns.
	Secrets *privacy.Scrubber
	Environ []string
	Current *Event
	// Faults collects what kept a check from doing its job.
	Faults []error
}

// Ability is something that only some clients let a hook do.
type Ability int

// The abilities. Every client can deny a call, and take advice after one.
const (
	// AsksUser is to put a call to the user.
	AsksUser Ability = iota
	// LimitsReads is to limit a read, and tell the agent so.
	LimitsReads
	// ReplacesResults is to change a result, at no other cost.
	ReplacesResults
	// WithholdsResults is to change a result, even if that ends the script that made the call.
	WithholdsResults
	// InjectsAfterCompaction is to add to the context as soon as it has been compacted.
	InjectsAfterCompaction
	// InjectsAtStart is to add to the context as a session starts.
	InjectsAtStart
	// InjectsWithPrompt is to add to the context along with a prompt.
	InjectsWithPrompt
	// ReadsUsage is to learn the size and cost of the context, and Expire how long it stays cached.
	ReadsUsage
	ReadsCacheLife
	// ReadsLogAfterCalls is to read the transcript after each call, for rejected edits and the budget.
	ReadsLogAfterCalls
)

// Client answers the questions that depend on which agent is running.
type Client interface {
	// Can reports whether the client would carry out such a decision on the event.
	Can(Ability, *Event) bool
	// IsSettings reports whether this client's hooks are configured in the file.
	IsSettings(path string) bool
	// Past yields the prompts and finished calls from both ends of the thread's
	// transcript.
	Past(disk.FS, *Event) iter.Seq[*Event]
	// LastRequest returns the size and cost of the session's context, from the end of its transcript.
	LastRequest(disk.FS, *Event) (transcript.LatestRequest, bool)
	// NewRequests gives the requests that the session and its subagents have logged since the
	// marks, and moves those on. A request that was given in part before comes with that part.
	NewRequests(files disk.FS, e *Event, marks *[]state.LogPosition, each func(now, before transcript.Request))
	// RejectedEdits returns the edits since the last prompt that the client turned away, for which it runs no hook.
	// It searches the thread's transcript from the offset, and moves that on.
	RejectedEdits(files disk.FS, e *Event, offset *int) []Event
	// Compacted reports a compaction for which no hook has run, from what was logged since the marks, and moves those on.
	Compacted(files disk.FS, e *Event, marks *[]state.LogPosition) bool
	// BytesSent returns how many bytes of a result of this size the client would give the model.
	BytesSent(action tool.Action, size int) int
}

// Script returns the analysis of the call's command line, which is made once for all checks.
func (env *Env) Script(e *Event) *shell.Script {
	if e.script != nil {
		return e.script
	}
	ctx := shell.Context{Dir: e.Dir, Root: env.Project.Root, Home: env.Project.User.Home, ReadDir: env.Files.ReadDir}
	if e.Dir != ctx.Root {
		ctx.Root = policy.NearestRoot(env.Files, e.Dir, ctx.Home)
	}
	if e.Kind == BeforeTool {
		ctx.IsDir = env.IsDir
	}
	var err error
	e.script, err = shell.Analyze(e.Call.CommandLine(), ctx)
	if err != nil {
		env.Faults = append(env.Faults, err)
	}
	// After "cd web && ..." the event comes from web, so the command began in the folder above.
	if moved, ok := disk.Rel(e.Dir, e.script.Dir); ok && moved != "" && e.Kind == AfterTool && strings.HasSuffix(e.Dir, "/"+moved) && !disk.IsDir(env.Files, e.script.Dir) {
		ctx.Dir = strings.TrimSuffix(e.Dir, "/"+moved)
		e.script, _ = shell.Analyze(e.Call.CommandLine(), ctx) // it is within the limits, as above
	}
	return e.script
}

// Repeated reports whether another run of the hook has had this same event.
func (env *Env) Repeated(e *Event) bool {
	if e.DeliveryID != 0 && !e.repeatChecked {
		e.repeatChecked, e.repeated = true, !env.State.Deliveries().Add(e.DeliveryID)
	}
	return e.repeated
}

// IsDir reports whether a path is a folder, or if there is nothing there, is named like one.
func (env *Env) IsDir(p string) bool {
	if info, err := env.Files.Stat(p); err == nil {
		return info.IsDir()
	}
	name := path.Base(p)
	return path.Ext(name) == "" || path.Ext(name) == name && name != ".env"
}

// Label describes a call in one line.
func (env *Env) Label(e *Event) privacy.Text {
	const width = 120
	switch e.Call.Action {
	case tool.Shell:
		return env.Scrubber().Line(e.Call.Command, width)
	case tool.Read, tool.Write:
		return env.Scrubber().Line(e.Call.Tool+" "+env.Name(e.Call.Path).String(), width)
	}
	return env.Scrubber().Line(e.Call.Tool+" "+e.Call.Input, width)
}

// Name is how a file is called in notes and messages.
func (env *Env) Name(file string) privacy.Text {
	name := env.Scrubber().Scrub(text.ClipStart(env.Project.Short(disk.Clean(file)), disk.MaxPath))
	return env.Scrubber().Line(text.ClipStart(name.String(), 200), 200)
}
