package reads

import (
	"bytes"
	"slices"
	"strconv"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/state"
)

const maxRanges = 16

func guardOverwrite(e *event.Event, env *event.Env) event.Decision {
	f := lookUp(e.Call.Path, e, env)
	if f == nil || f.Warned || f.Seen[0].To >= f.Lines {
		return event.Decision{}
	}
	data, _ := disk.Read(env.Files, e.Call.Path, maxFile)
	if bytes.Count(data, []byte("\n")) <= f.Seen[0].To { // what it had not seen is gone already
		return event.Decision{}
	}
	f.Warned = true
	from, to := f.Seen[0].To+1, f.Lines
	if len(f.Seen) > 1 {
		to = f.Seen[1].From
	}
	file := env.Name(e.Call.Path)
	unseen := "lines " + strconv.Itoa(from) + "-" + strconv.Itoa(to)
	return event.Decision{
		Verdict: event.Deny, NeedsState: true, Check: checkName, Subject: file, Summary: "an overwrite, with " + unseen + " unread",
		Reason: "enforce: overwrite guard: your read of " + text.ClipStart(file.String(), 150) + " was cut, " +
			"and you have not seen " + unseen + ", which this would replace. " +
			"Edit the part you mean to change, or Read the rest with offset " + strconv.Itoa(from) + ". " +
			"If you do mean to replace it all, repeat this call.",
	}
}

// Track notes which parts of a cut file the agent has seen since.
func Track(e *event.Event, env *event.Env) event.Decision {
	if e.Thread.Session == "" || env.Project.Config.CutReads == 0 || e.Kind != event.AfterTool || !env.Client.Can(event.LimitsReads, e) {
		return event.Decision{}
	}
	switch {
	case e.Call.Action == tool.Read:
		if f := lookUp(e.Call.Path, e, env); f != nil && e.Result.TotalLines > 0 {
			f.Lines = e.Result.TotalLines - 1 // which counts what follows the last line end
			markSeen(f, e.Result.Skip, e.Result.Lines)
		} else if f != nil {
			markSeen(f, e.Call.Skip, e.Call.Limit)
		}
	case e.Call.Overwrites:
		if f := lookUp(e.Call.Path, e, env); f != nil {
			f.Warned = true // it is all the agent's own now
		}
	case e.Call.Action == tool.Shell && e.Result.File == "":
		for _, look := range env.Script(e).ShownFiles {
			if !look.IsPlainRead() || look.Bytes > 0 {
				continue
			}
			if f := lookUp(look.Path, e, env); f != nil && look.Tail {
				markSeen(f, max(f.Lines-look.Count, 0), 0)
			} else if f != nil {
				markSeen(f, look.Skip, look.Count)
			}
		}
	}
	return event.Decision{}
}

// markSeen adds count lines (0: all the rest) after the first skip.
func markSeen(f *state.TruncatedFile, skip, count int) {
	if count == 0 {
		count = max(f.Lines-skip, 0)
	}
	all := append(f.Seen, state.LineRange{From: skip, To: skip + count}) //nolint:gocritic // f.Seen is rebuilt from it
	slices.SortFunc(all, func(a, b state.LineRange) int { return a.From - b.From })
	f.Seen = all[:1]
	for _, r := range all[1:] {
		// An agent that counts its offsets from 0 skips a line, and has read the file all the same.
		if last := &f.Seen[len(f.Seen)-1]; r.From <= last.To+1 || len(f.Seen) == maxRanges {
			last.To = max(last.To, r.To)
		} else {
			f.Seen = append(f.Seen, r)
		}
	}
}
