package shield

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/privacy/privatelines"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// PrivateLines removes the lines of private files from the results of a recursive search or a diff.
// Where the client lets no hook change them, all that is left is to say so.
func PrivateLines(e *event.Event, env *event.Env) event.Decision {
	filter := filterFor(e, env)
	if filter.Idle() {
		return event.Decision{}
	}
	if e.Result.JSON {
		return blankLines(e, env, filter)
	}
	shown, removed := filter.Drop(e.Result.Output)
	if !env.Client.Can(event.WithholdsResults, e) {
		return leakWarning(removed, filter, e, env)
	}
	if e.Result.File != "" {
		removed = max(removed, countPrivate(e, env, filter))
	}
	if removed == 0 {
		return event.Decision{}
	}
	spared := cmp.Or(e.Shown, env.Client.BytesSent(e.Call.Action, len(e.Result.Output)))
	rest := ""
	if e.Result.File != "" {
		// The agent would go on to read the client's file, so it is sent to a clean copy.
		lines := 0
		render := func(path string) (string, int) { return "All of it is in: " + path, lines }
		output, err := save(e, env, 0, filter, func(string) { lines++ }, render)
		if err != nil {
			env.Faults = append(env.Faults, err)
		}
		// A secret that is cut could no longer be masked.
		shown = text.Clip(env.Scrubber().Mask(shown), event.PreviewSize)
		rest = " The output is long; this is a part. " + output.Summary.String()
	}
	what := describeLines(removed, filter, env)
	shown = strings.TrimLeft(strings.TrimRight(shown, "\n")+"\n[enforce removed "+what+"."+strings.TrimRight(rest, " ")+"]", "\n")
	e.Result.Output, e.Shown = shown, len(shown)
	e.Result.File = ""
	return event.Decision{Output: shown, Check: "private-lines", Subject: env.Label(e), Summary: "removed " + what, Spared: spared}
}

// blankLines is for a result in which lines have numbers, and so must keep their places.
func blankLines(e *event.Event, env *event.Env, filter *privatelines.Filter) event.Decision {
	output := e.Rewritten(filter.Blank)
	removed := strings.Count(output, privatelines.Removed) - strings.Count(e.Result.Output, privatelines.Removed)
	if removed == 0 || !env.Client.Can(event.WithholdsResults, e) {
		return leakWarning(removed, filter, e, env)
	}
	e.Result.Output = output
	return event.Decision{
		Output: output, Check: "private-lines", Subject: env.Label(e), Summary: "removed " + describeLines(removed, filter, env),
	}
}

func leakWarning(lines int, filter *privatelines.Filter, e *event.Event, env *event.Env) event.Decision {
	if lines == 0 {
		return event.Decision{}
	}
	what := describeLines(lines, filter, env)
	return event.Decision{
		Advice: "enforce: this output has " + what + ". Do not use or repeat them.",
		Notice: "enforce: a call showed the agent " + what + ". The client let no hook change this output.",
		Check:  "private-lines", Subject: env.Label(e), Summary: "could not remove " + what,
	}
}

// filterFor returns nil if the call's output can have no private lines.
func filterFor(e *event.Event, env *event.Env) *privatelines.Filter {
	in := privatelines.Sources{Project: env.Project, Files: env.Files, PrivateFiles: func() []string { return env.Scrubber().PrivateFiles() }}
	c := &e.Call
	switch {
	case !env.Project.Config.PrivateLines || e.Result.Output == "":
	case c.Action == tool.Wait, c.Action == tool.Read && isTaskOutput(c.Path):
		return privatelines.ForAnyOutput(in, e.Dir)
	case c.Action == tool.Shell:
		if slices.ContainsFunc(env.Script(e).ShownFiles, func(look shell.OutputPart) bool { return isTaskOutput(look.Path) }) {
			return privatelines.ForAnyOutput(in, e.Dir)
		}
		return privatelines.ForScript(in, env.Script(e))
	case c.Action == tool.Search && !c.NamesOnly:
		return privatelines.ForSearch(in, []shell.OutputPart{{Kind: shell.Search, Path: c.Path, Dir: e.Dir}})
	}
	return nil
}

// isTaskOutput reports the file to which a client sends the output of a command in the background, which no hook has seen.
func isTaskOutput(file string) bool {
	return path.Ext(file) == ".output" && path.Base(path.Dir(file)) == "tasks"
}

func describeLines(lines int, filter *privatelines.Filter, env *event.Env) string {
	names := make([]string, len(filter.Files))
	for i := range names {
		names[i] = env.Name(filter.Files[i]).String()
	}
	return text.Count(lines, "line") + " from private files (" + strings.Join(names, ", ") + ")"
}

func countPrivate(e *event.Event, env *event.Env, filter *privatelines.Filter) (n int) {
	file, closer, err := env.Files.Open(e.Result.File)
	if err != nil {
		return 0
	}
	defer closer.Close()
	for lines := text.Lines(io.LimitReader(file, maxOutput/8), 64<<10); lines.Scan(); {
		if filter.Holds(text.Plain(lines.Text())) {
			n++
		}
	}
	return n
}
