package shield

import (
	"io"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/private"
	"enforce/policy/shell"
)

// preview is as much as the client shows of an output that it has put in a file.
const preview = 2 << 10

// PrivateLines removes the lines of private files from the results of a recursive search or a diff.
func PrivateLines(e *event.Event, env *event.Env) event.Decision {
	if !env.Client.Can(event.Withhold, e) {
		return Leaked(e, env)
	}
	filter, shown, removed := sift(e, env)
	if filter == nil {
		return event.Decision{}
	}
	rest := ""
	if e.Result.File != "" {
		// The agent would go on to read the client's file, so it is sent to a clean copy.
		if removed = max(removed, countPrivate(e, env, filter)); removed > 0 {
			shown, rest = text.Clip(shown, preview), " The output is long; this is a part."
			lines := 0
			output, err := save(e, env, 0, filter, func(string) { lines++ }, func(path string) (string, int) { return "All of it is in: " + path, lines })
			if rest += " " + output.Summary; err != nil {
				env.Faults = append(env.Faults, err)
			}
		}
	}
	if removed == 0 {
		return event.Decision{}
	}
	what := describe(removed, filter, env)
	return event.Decision{
		Output: strings.TrimLeft(strings.TrimRight(shown, "\n")+"\n[enforce removed "+what+"."+strings.TrimRight(rest, " ")+"]", "\n"),
		Check:  "private-lines", Subject: env.Label(e), Summary: "removed " + what,
		Spared: env.Client.Sends(e.Call.Action, len(e.Result.Output)),
	}
}

// Leaked is for a search whose output no hook can change. All that is left is to say so.
func Leaked(e *event.Event, env *event.Env) event.Decision {
	filter, _, found := sift(e, env)
	if found == 0 {
		return event.Decision{}
	}
	what := describe(found, filter, env)
	return event.Decision{
		Advice: "enforce: this output has " + what + ". Do not use or repeat them.",
		Notice: "enforce: a call showed the agent " + what + ". The client let no hook change this output.",
		Check:  "private-lines", Subject: env.Label(e), Summary: "could not remove " + what,
	}
}

// sift returns a call's output without its private lines, and their number. The filter is nil if it can have none.
func sift(e *event.Event, env *event.Env) (filter *private.Filter, rest string, found int) {
	switch {
	case !env.Project.Config.PrivateLines || e.Result.Output == "":
	case e.Call.Action == tool.Shell:
		filter = private.ForScript(env.Project, env.Files, env.Script(e))
	case e.Call.Action == tool.Search && !e.Call.NamesOnly:
		filter = private.New(env.Project, env.Files, []shell.Look{{Kind: shell.Search, Path: e.Call.Path, Dir: e.Dir}})
	}
	if filter.Idle() {
		return nil, "", 0
	}
	var kept []string
	output, done, at := e.Result.Output, 0, 0
	for line := range strings.Lines(output) {
		if filter.Holds(text.Plain(line)) {
			kept, done = append(kept, output[done:at]), at+len(line)
		}
		at += len(line)
	}
	return filter, strings.Join(append(kept, output[done:]), ""), len(kept)
}

func describe(lines int, filter *private.Filter, env *event.Env) string {
	names := make([]string, len(filter.Files))
	for i := range names {
		names[i] = env.Name(filter.Files[i])
	}
	return text.Count(lines, "line") + " from private files (" + strings.Join(names, ", ") + ")"
}

func countPrivate(e *event.Event, env *event.Env, filter *private.Filter) (n int) {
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
