package explain

import (
	"cmp"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/session/timeline"
	"enforce/internal/tool"
)

// draftDescription drafts a pull request from what was asked, what was changed and how the last test runs ended.
func draftDescription(tl *timeline.Timeline, files []FileChange) privacy.Text {
	prompts := slices.DeleteFunc(tl.Prompts(), func(prompt privacy.Text) bool { return len(prompt) < timeline.MinTaskLength })
	if len(prompts) == 0 {
		prompts = tl.Prompts()
	}
	var title privacy.Text = "Changes from a session"
	if len(prompts) > 0 {
		title = prompts[0].TrimPrefix("Implement the following plan:").TrimLeft("# ")
		for _, end := range [...]string{". ", " #", "? "} {
			title = title.Split(end)[0]
		}
	}
	out := []privacy.Text{"# " + title.TrimSuffix(".").Clip(72).Prose() + "\n\n## What was asked\n\n"}
	for _, prompt := range firstAndLatest(prompts, 10) {
		out = append(out, "- "+prompt.Clip(timeline.MaxPrompt).Prose()+"\n")
	}
	out = append(out, "\n## Changes\n\n")
	files = slices.DeleteFunc(slices.Clone(files), func(f FileChange) bool { return f.Outside || f.Status == restored })
	for _, f := range files {
		out = append(out, "- "+f.Path.CodeSpan()+": "+f.Status)
		if f.Added+f.Removed > 0 {
			out = append(out, ", "+f.Stat())
		}
		out = append(out, "\n")
	}
	if len(files) == 0 {
		out = append(out, "No file was changed.\n")
	}
	return privacy.Join(out, "") + "\n## Testing\n\n" + describeTestRuns(tl)
}

// describeTestRuns lists how each test or build command last ended.
func describeTestRuns(tl *timeline.Timeline) privacy.Text {
	var runs []privacy.Text
	done := map[privacy.Text]bool{}
	failed := map[privacy.Text]bool{}
	edited := false
	for i := range slices.Backward(tl.Entries) {
		e := &tl.Entries[i]
		// A failure stands until it is resolved, even if another run of the same command passed.
		open := e.IsRunner && e.Failure != nil && !failed[e.CommandName]
		if open {
			failed[e.CommandName] = true
			open = !tl.Resolved(i)
		}
		ran := e.Succeeded() || e.Failure != nil || e.NoResult
		if open || e.IsRunner && ran && !done[e.CommandName] {
			line := "- " + e.Command.CodeSpan() + ": passed"
			if e.Failure != nil {
				line = "- " + e.Command.CodeSpan() + ": failed with " + e.Failure.KeyLine.CodeSpan()
			} else if e.NoResult {
				line = "- " + e.Command.CodeSpan() + ": run; the log does not say how it ended"
			}
			if edited {
				line += " (files were edited after this run)"
			}
			done[e.CommandName] = true
			runs = append(runs, line+"\n")
		}
		edited = edited || e.EditsFiles && e.Action == tool.Write
	}
	slices.Reverse(runs)
	return cmp.Or(privacy.Join(runs, ""), "No test or build was run.\n")
}

// firstAndLatest keeps at most n lines, the first and the latest, and says how many it leaves out.
func firstAndLatest(lines []privacy.Text, n int) []privacy.Text {
	if len(lines) <= n {
		return lines
	}
	return slices.Concat(lines[:1], []privacy.Text{privacy.Sprintf("(%d more)", len(lines)-n+1)}, lines[len(lines)-n+2:])
}
