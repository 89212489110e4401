package explain

import (
	"slices"

	"enforce/internal/privacy"
)

func (r *RCA) recoveryPrompt(prompts, files []privacy.Text) privacy.Text {
	var out []privacy.Text
	section := func(title privacy.Text, lines []privacy.Text) {
		if len(lines) > 0 {
			out = append(out, "\n"+title+"\n- "+privacy.Join(firstAndLatest(lines, 12), "\n- ")+"\n")
		}
	}
	out = append(out, "You are taking over from an earlier session. What follows is from its log.\n")
	section("What the user asked for, in order:", firstAndLatest(prompts, 6))
	var failing, tried []privacy.Text
	for _, c := range r.Unresolved {
		failing = append(failing, c.Label.CodeSpan()+": "+c.Error.CodeSpan())
	}
	for _, l := range r.Loops {
		line := privacy.Sprintf("%s failed %d times with %s", l.Last.Label.CodeSpan(), l.Attempts, l.Last.Error.CodeSpan())
		if l.Resolved {
			line += " (it passed later)"
		}
		tried = append(tried, line)
	}
	for _, revert := range r.Reverts {
		tried = append(tried, "an edit to "+revert.File.CodeSpan()+" was made and then undone")
	}
	names := make([]privacy.Text, len(files))
	for i, file := range files {
		names[i] = file.CodeSpan()
	}
	section("Files that it changed:", names)
	section("Still failing when last run:", failing)
	section("What did not work:", slices.Compact(tried))
	out = append(out, "\nLook at the current state first (git status, git diff). Find the cause of a failure before running it again.\n")
	if len(r.Hidden) > 0 {
		out = append(out, "A pipe hid failures from the earlier session, so read a run's output and do not trust its exit code.\n")
	}
	return privacy.Join(out, "")
}
