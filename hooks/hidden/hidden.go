// Package hidden points out failures that the agent would not otherwise see.
package hidden

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/failure"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// tailSize is how much of the end of a long output is examined.
const tailSize = 32 << 10

// Failure tells the agent that a runner failed though the call exited 0, and
// marks the event so that the loop guard counts it.
func Failure(e *event.Event, env *event.Env) event.Decision {
	exitedZero := e.Kind != event.ToolFailed && e.Result.ExitCode == 0 && !e.Result.Unfinished
	if !env.Project.Config.HiddenFailures || e.Call.Action != tool.Shell || !exitedZero {
		return event.Decision{}
	}
	script := env.Script(e)
	if !script.MayHideFailure || !ranRunner(script) || showsOldLog(script) {
		return event.Decision{}
	}
	output := e.Result.Output
	if e.Result.File != "" {
		output += "\n" + tail(env.Files, e.Result.File)
	}
	if slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool { return l.LinesSelected || l.Reformatted }) {
		output = withoutNumbers(output)
	}
	detector := failure.Detector{
		Strict:            showsOtherText(script),
		TrustsErrorPrefix: !slices.ContainsFunc(script.Mutating, func(c shell.Command) bool { return c.Name != "cargo" }),
	}
	if !detector.Read(output) {
		return event.Decision{}
	}
	e.Result.Hidden = true
	line := env.Scrubber().Line(e.KeyErrorLine(output), 160).String()
	return event.Decision{
		Check: "hidden", Subject: env.Label(e), Summary: "failed with exit 0: " + line,
		Advice: "enforce: this run failed, although the command as a whole exited 0: " + line,
	}
}

func ranRunner(script *shell.Script) bool {
	return slices.ContainsFunc(script.Mutating, func(c shell.Command) bool {
		role := failure.KindOfCommand(c.Name, c.Args)
		return role == failure.BuildOrTest ||
			role == failure.ProjectScript && !text.ContainsAny(strings.Join(c.Args, " "), "log", "show", "print", "report")
	})
}

// showsOldLog reports whether a runner's verdict in the output could be from some other run.
func showsOldLog(script *shell.Script) bool {
	return slices.ContainsFunc(script.ShownFiles, func(l shell.OutputPart) bool {
		return !l.JustWritten && (l.Kind == shell.Search && l.NoFileNames || text.Listed(".log .txt .out .output .md", path.Ext(l.Path)))
	}) || slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool {
		return failure.KindOfCommand(l.Command.Name, l.Command.Args) == failure.LogViewer || l.Command.Name == "enforce"
	})
}

// showsOtherText reports source or history in the output, which may well hold a line like an error's.
func showsOtherText(script *shell.Script) bool {
	return slices.ContainsFunc(script.ShownFiles, func(l shell.OutputPart) bool { return !l.JustWritten && l.Kind != shell.Listing }) ||
		slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool {
			return l.Command.Name == "git" && len(l.Command.Args) > 0 && text.Listed("log show diff", l.Command.Args[0])
		})
}

// withoutNumbers drops what "grep -n" and "uniq -c" put before each line.
func withoutNumbers(output string) string {
	var b strings.Builder
	for line := range strings.Lines(output) {
		number := strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(number, "0123456789")
		fromUniq := len(line)-len(rest) == 7 && strings.HasPrefix(rest, " ")
		fromGrep := number == line && strings.HasPrefix(rest, ":")
		if len(rest) < len(number) && (fromUniq || fromGrep) {
			line = rest[1:]
		}
		b.WriteString(line)
	}
	return b.String()
}

func tail(files disk.FS, file string) string {
	f, closer, err := files.Open(file)
	if err != nil {
		return ""
	}
	defer closer.Close()
	_, whole, _ := strings.Cut(text.View(disk.ReadTail(f, tailSize)), "\n")
	return whole
}

// LostOutput says when the client has dropped what matters of a failure's output, which no hook can restore.
func LostOutput(e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	if !c.LostOutput || !e.Result.Cut || e.Call.Action != tool.Shell {
		return event.Decision{}
	}
	// Unlike a wrapper, either ending leaves the user's permission rules in force.
	script := env.Script(e)
	lost := "its real end is lost, so what you see stops partway through the run. To see the end"
	ending := "2>&1 | tail -n 80"
	if !e.Result.EndLost {
		if c.Shield == 0 || !ranRunner(script) || failure.Classify(e.KeyErrorLine(e.Result.Output)).Level >= failure.TestFailed {
			return event.Decision{}
		}
		lost = "the error may be in the part that is lost. To get the errors from all of it"
		ending = "|| true"
	}
	how := "run the step that failed again with `" + ending + "` after it."
	rerun := script.MainCommand
	if script.Dir != e.Dir && script.Dir != "" {
		rerun = "cd " + shell.QuotePath(script.Dir) + " && " + rerun
	}
	if isSingleStep(script, e.Call.Command) && env.Scrubber().Line(rerun, 250).String() == rerun {
		how = "run: " + rerun + " " + ending
	}
	return event.Decision{
		Check: "hidden", Subject: env.Label(e), Summary: "the client dropped part of the output",
		Advice: "enforce: the client cut this output and " + lost + ", " + how,
	}
}

// isSingleStep reports whether the script's main command is all that it runs, and stands in the command as it was typed.
func isSingleStep(script *shell.Script, command string) bool {
	isOnlyStep := !script.MayHideFailure && len(script.Mutating) == 1 && !strings.Contains(script.MainCommand, ";")
	return isOnlyStep && strings.Contains(command, script.MainCommand)
}
