package firewall

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
)

func deny(f RuleMatch, e *event.Event, env *event.Env) event.Decision {
	name := env.Name(f.Look.Path)
	if f.Look.Path == env.Project.Root {
		name = "."
	}
	if f.Class == Private && f.Look.NameGlob != "" {
		name = (name + "/").TrimPrefix("./") + env.Scrubber().Line(f.Look.NameGlob, 40)
	}
	rule := `rule "` + text.Line(f.Rule.Text, 50) + `" at ` + text.ClipStart(f.Rule.Place(), 60)
	why, instead := explain(f, e, env)
	reason := "enforce: " + name.ClipStart(100).String() + " is " + string(f.Class) + " (" + rule + "), " + why
	if len(reason)+len(instead) > event.MaxReason { // a command is given whole or not at all
		instead = " Look at a part of it with head, tail or grep."
		if f.Class == Private {
			instead = " You can count matches in it with grep -c."
		}
	}
	if f.Class == Noise {
		instead += packHint(event.MaxReason-len(reason)-len(instead), e, env)
	}
	d := event.Decision{
		Verdict: event.Deny, Reason: reason + instead, Check: "firewall", Subject: name, Summary: string(f.Class) + ", " + rule,
	}
	// Only a whole file's size is known without running the call.
	if look := f.Look; f.Class == Noise && isWholeFile(look) {
		if info, err := env.Files.Stat(look.Path); err == nil {
			d.Spared = env.Client.BytesSent(e.Call.Action, int(info.Size()))
			d.Source = look.Path
		}
	}
	return d
}

func isWholeFile(look shell.OutputPart) bool {
	return look.IsPlainRead() && !look.Ranged() && !look.Reformatted && look.Width == 0
}

// packHint points to the saved context pack, if there is one and the denial has room.
func packHint(room int, e *event.Event, env *event.Env) string {
	file := env.Project.Root + "/" + policy.LocalDir + "/" + policy.PackFile
	if !disk.Exists(env.Files, file) {
		return ""
	}
	// On a line of its own, so that the command before it can be copied whole.
	if hint := "\nThe project's layout and main files are in " + pathArgument(file, e); len(hint) <= room {
		return hint
	}
	return ""
}

// pathArgument writes a path as a command in the call's folder would.
func pathArgument(file string, e *event.Event) string {
	if rel, ok := disk.Rel(e.Dir, file); ok {
		file = cmp.Or(rel, ".")
	}
	return shell.QuotePath(file)
}

// explain returns why the look is denied, and a call that would pass.
func explain(f RuleMatch, e *event.Event, env *event.Env) (why, instead string) {
	c := env.Project.Config
	arg := pathArgument(f.Look.Path, e)
	short := shell.OutputPart{Count: min(50, c.LookLines), Tail: strings.Contains(path.Base(f.Look.Path), ".log")}
	lines := strconv.Itoa(short.Count)
	switch {
	case f.viaSearch:
		return "and this search would show lines of it, which no hook can remove here.",
			" Run the search as an ordinary shell command, or leave the file out with --exclude=" + shell.QuoteWord(path.Base(f.Look.Path))
	case f.Class == Private:
		why = "so its content stays out of the conversation. Ask the user for what you need from it."
		if f.Look.Kind != shell.File {
			return why, " To see which files there are: ls -a " + arg
		}
		if command := namesCommand(f, e, env); command != "" {
			return why, " To list its names without their values: " + command
		}
		if strings.Contains(path.Base(f.Look.Path), ".env") {
			return why, " To test whether a name is set: grep -c '^NAME=' " + arg
		}
		return why, " To test that it is there: wc -c " + arg
	case f.Look.Kind != shell.File && e.Call.Action == tool.Search:
		if e.Call.LimitName == "" {
			return "so it is not searched whole.", " Aim the search at one package or file."
		}
		return "so it is not searched whole.", " Repeat the search with " + e.Call.LimitName + " " + lines + ", or aim it at one package or file."
	case f.Look.Kind == shell.Search:
		return "so it is not searched whole.", " Add `| head -n " + lines + " | cut -c1-300` to the search, or aim it at one file."
	case f.Look.Kind == shell.Listing:
		if e.Call.Action == tool.Shell {
			return "so it is not walked whole.", " Add `| head -n " + lines + "`, or list one level: ls " + arg
		}
		return "so it is not listed whole.", " Take a bounded look: find " + arg + " | head -n " + lines
	}
	size, _ := measure(env.Files, f.Look.Path, short, c)
	why = "so it is not read whole."
	if f.longLines {
		why = "and those lines are over " + strconv.Itoa(c.LookBytes>>10) + " KB."
	} else if f.Look.Count > 0 {
		why = "so a look at it is limited to " + strconv.Itoa(c.LookLines) + " lines."
	}
	switch {
	case size.bytes > c.LookBytes || f.longLines && f.Look.LinesSelected:
		return why, " Search it with grep -o, or take a bounded look: head -c " + strconv.Itoa(min(2000, c.LookBytes)) + " " + arg
	case short.Tail:
		return why, " Search it with grep, or take a bounded look: tail -n " + lines + " " + arg
	}
	return why, " Search it with grep, or take a bounded look: head -n " + lines + " " + arg
}
