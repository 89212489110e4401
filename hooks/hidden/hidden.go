// Package hidden points out failures that the agent would not otherwise see.
package hidden

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/failure"
	"enforce/internal/redact"
	"enforce/internal/text"
	"enforce/policy/shell"
)

// tailSize is how much of the end of a long output is examined.
const tailSize = 32 << 10

// Failure tells the agent that a runner failed though the call exited 0, and
// marks the event so that the loop guard counts it.
func Failure(e *event.Event, env *event.Env) event.Decision {
	if !env.Project.Config.HiddenFailures || e.Call.Action != event.Shell || e.Result.Unfinished {
		return event.Decision{}
	}
	script := env.Script(e)
	if !script.Masks || !ranRunner(script) || showsOldText(script) {
		return event.Decision{}
	}
	output := e.Result.Output
	if e.Result.File != "" {
		output += "\n" + tail(env.Files, e.Result.File)
	}
	if !failure.Proven(output, len(script.Acts) == 1 && script.Acts[0].Name == "cargo") {
		return event.Decision{}
	}
	e.Result.Hidden = true
	line := redact.Line(failure.Telling(output), 160)
	return event.Decision{
		Check: "hidden", Subject: env.Label(e), Summary: "failed with exit 0: " + line,
		Advice: "enforce: this run failed, although the command as a whole exited 0: " + line,
	}
}

func ranRunner(script *shell.Script) bool {
	return slices.ContainsFunc(script.Acts, func(c shell.Command) bool {
		role := failure.RoleOf(c.Name, c.Args)
		return role == failure.Runner || role == failure.Task && !text.ContainsAny(strings.Join(c.Args, " "), "log", "show", "print", "report")
	})
}

// showsOldText reports whether a failure in the output could have come from a log or a search.
func showsOldText(script *shell.Script) bool {
	return slices.ContainsFunc(script.Shown, func(l shell.Look) bool {
		return !l.Fresh && l.Kind != shell.Listing && (l.Picked || l.Kind == shell.Search || text.Listed(".log .txt .out .output .md .", cmp.Or(path.Ext(l.Path), ".")))
	}) || slices.ContainsFunc(script.Printed, func(l shell.Look) bool {
		c := l.Command
		return failure.RoleOf(c.Name, c.Args) == failure.Display || c.Name == "enforce" || c.Name == "git" && len(c.Args) > 0 && text.Listed("log show", c.Args[0])
	})
}

func tail(files disk.FS, file string) string {
	f, closer, err := files.Open(file)
	if err != nil {
		return ""
	}
	defer closer.Close()
	end := make([]byte, min(f.Size(), tailSize))
	n, _ := f.ReadAt(end, f.Size()-int64(len(end)))
	_, whole, _ := strings.Cut(string(end[:n]), "\n")
	return whole
}

// LostEnd says when the client has dropped the end of a failure's output, which no hook can restore.
func LostEnd(e *event.Event, env *event.Env) event.Decision {
	if !env.Project.Config.LostOutput || !e.Result.EndLost || e.Call.Action != event.Shell {
		return event.Decision{}
	}
	// Unlike a wrapper, this pipe leaves the user's permission rules in force.
	const pipe = "2>&1 | tail -n 80"
	how := "run the step that failed again with `" + pipe + "` after it."
	script := env.Script(e)
	rerun := script.Core
	if script.Dir != e.Dir && script.Dir != "" {
		rerun = "cd " + shell.Quote(script.Dir) + " && " + rerun
	}
	if !script.Masks && len(script.Acts) == 1 && strings.Contains(e.Call.Command, script.Core) && !strings.Contains(script.Core, ";") && redact.Line(rerun, 250) == rerun {
		how = "run: " + rerun + " " + pipe
	}
	return event.Decision{
		Check: "hidden", Subject: env.Label(e), Summary: "the client dropped the end of the output",
		Advice: "enforce: the client cut this output and its real end is lost, so what you see stops partway through the run. To see the end, " + how,
	}
}
