package event

import (
	"path"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
	"enforce/state"
)

// Check decides on one event. All that it knows comes from its arguments, so it
// can as well be run on a call from the past.
type Check func(*Event, *Env) Decision

// Env is what a check may use besides the event: the policy, the files, the state and the client.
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
	if start, moved := env.dirBeforeCommand(e); moved {
		ctx.Dir = start
		e.script, _ = shell.Analyze(e.Call.CommandLine(), ctx) // it is within the limits, as above
	}
	return e.script
}

// dirBeforeCommand undoes a change of folder that the event's Dir already has.
// After "cd web && ..." the event comes from web, so the command began in the folder above.
func (env *Env) dirBeforeCommand(e *Event) (start string, moved bool) {
	subfolder, inside := disk.Rel(e.Dir, e.script.Dir)
	if e.Kind != AfterTool || !inside || subfolder == "" {
		return "", false
	}
	start, moved = strings.CutSuffix(e.Dir, "/"+subfolder)
	return start, moved && !disk.IsDir(env.Files, e.script.Dir)
}

// Repeated reports whether another run of the hook has had this same event.
func (env *Env) Repeated(e *Event) bool {
	if e.DeliveryID != 0 && !e.repeatChecked {
		e.repeatChecked = true
		e.repeated = !env.State.Deliveries().Add(e.DeliveryID)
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
