package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// Problem is one failure or one wasteful result in a session.
type Problem struct {
	// Key is equal for the call and its copies in forked sessions.
	Key       uint64
	UnixMilli int64
	// Subject is the command, the tool or the file.
	Subject privacy.Text
	// Kind is a kind of error, a cause of waste, or [HiddenFailure].
	Kind privacy.Text
	// Error is the key line of a failure, and Example the command that failed.
	Error, Example privacy.Text
	// Alternative is a command that worked instead, and Prerequisite one after which the same command worked.
	Alternative, Prerequisite privacy.Text
	Bytes                     int
	Shell                     bool
}

// Problems is what went wrong in a session, and when the session was last active.
type Problems struct {
	List []Problem
	End  time.Time
}

// Problems lists the failures and the waste.
func (t *Timeline) Problems() Problems { return Problems{t.findProblems(), t.End} }

// GatherProblems returns each session's problems, from the cache or else from find.
func GatherProblems(
	h *session.History, sessions []*session.Session, policies replay.PolicyMap, find func(*session.Session) Problems,
) []Problems {
	return session.Gather(h, "friction", sessions, policies.Stamp, find)
}

func (t *Timeline) findProblems() []Problem {
	var problems []Problem
	for i := range t.Entries {
		e := &t.Entries[i]
		p := Problem{Key: e.copyKey, UnixMilli: e.Time.UnixMilli(), Subject: cmp.Or(e.CommandName, e.toolName), Shell: e.Action == tool.Shell}
		if e.FailedSilently() {
			p.Kind = HiddenFailure
			problems = append(problems, p)
		}
		switch {
		case e.Failure != nil && !e.waits:
			p.Kind = errorKind(e)
			p.Error = e.Failure.KeyLine
			p.Example = e.Command
			if p.Shell {
				p.Alternative, p.Prerequisite = t.findFix(i)
			} else if p.Kind == MissingFile {
				p.Subject = e.Text
			}
		case e.Cause == Flood && e.Part == CommandsPart && p.Shell:
			p.Kind = e.Cause.Text()
			p.Bytes = e.ShownBytes
		case e.Cause.Waste() && e.Cause != Flood && e.file != "" && !disk.IsAbs(e.file.String()):
			p.Subject = e.file
			p.Kind = e.Cause.Text()
			p.Bytes = e.ShownBytes
		default:
			continue
		}
		problems = append(problems, p)
	}
	return problems
}

// findFix looks at what followed the failure at i for a similar command that worked, or
// for the step after which the same one did. After an edit, the fix was in the code.
func (t *Timeline) findFix(i int) (alternative, prerequisite privacy.Text) {
	failed := &t.Entries[i]
	for j := i + 1; j < len(t.Entries); j++ {
		switch e := &t.Entries[j]; {
		case e.Kind != transcript.Called || e.Thread != failed.Thread || e.Request == failed.Request && e.Request >= 0:
		case e.Number-failed.Number > maxGap || e.EditsFiles && (e.Action == tool.Write || errorKind(failed) == FailingCheck):
			return "", ""
		case !e.isTrustedSuccess():
		case e.callHash == failed.callHash:
			return "", prerequisite
		case !e.commandIsExact: // it could not be run as it is shown
			prerequisite = ""
		case e.Command == failed.Command, replaces(e, failed):
			if e.folder != failed.folder {
				return "cd " + e.folder + " && " + e.Command, ""
			}
			return e.Command, ""
		case e.hasEffects && !e.IsRunner || isInstall(e.CommandName):
			prerequisite = e.Command
		}
	}
	return "", ""
}

// isTrustedSuccess reports whether an entry is a command that worked, with no failure that a filter could have hidden.
func (e *Entry) isTrustedSuccess() bool {
	if e.repeatsError || e.outputFiltered && e.hasEffects {
		return false
	}
	return e.Action == tool.Shell && e.Succeeded()
}

// replaces reports whether a command that worked can be recommended in place of one that failed.
func replaces(passed, failed *Entry) bool {
	if failed.hasEffects && !passed.hasEffects || isInstall(passed.CommandName) {
		return false
	}
	if errorKind(failed) == FailingCheck && !passed.Command.Contains(failed.Command) {
		return false
	}
	return isAlternative(failed, passed)
}

func isInstall(name privacy.Text) bool {
	return text.HasAnySuffix(name.String(), " install", " add", " sync", " ci", " i", " get", " download") && !name.HasPrefix("git ")
}

// isAlternative reports whether the second command is another way to do what the first was for.
func isAlternative(failed, e *Entry) bool {
	job := func(name privacy.Text) privacy.Text {
		return name[strings.LastIndexAny(name.String(), " /")+1:].TrimRight(".0123456789")
	}
	sameJob := job(failed.CommandName) == job(e.CommandName) && (failed.CommandName + e.CommandName).Contains(" ")
	if sameJob && (failed.CommandName != e.CommandName || failed.IsRunner || errorKind(failed) == BadArguments) {
		return true
	}
	// Otherwise most of what it was given must be there again.
	words := strings.Fields(failed.Command.String())
	shared := 0
	others := strings.Fields(e.Command.String())
	for _, word := range words {
		if slices.Contains(others, word) {
			shared++
		}
	}
	return 2*shared >= len(words) && 4*shared >= len(others)
}
