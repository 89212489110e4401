package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// Problem is one failure or waste in a session.
type Problem struct {
	Key                                uint64
	UnixMilli                          int64
	Subject, Kind, Error               privacy.Text
	Example, Alternative, Prerequisite privacy.Text
	Bytes                              int
	Shell                              bool
}

// Problems is a session's mishaps, and when it was last active.
type Problems struct {
	List []Problem
	End  time.Time
}

func (s *Timeline) Problems() Problems { return Problems{s.findProblems(), s.End} }

// GatherProblems returns those of each session, from the cache or else from find.
func GatherProblems(h *history.History, sessions []*history.Session, policies map[*history.Session]*replay.Policy, find func(*history.Session) Problems) []Problems {
	return history.Gather(h, "friction", sessions, func(s *history.Session) string { return policies[s].Stamp }, find)
}

func (s *Timeline) findProblems() []Problem {
	var mishaps []Problem
	for i := range s.Entries {
		b := &s.Entries[i]
		m := Problem{Key: b.copyKey, UnixMilli: b.Time.UnixMilli(), Subject: cmp.Or(b.CommandName, b.toolName), Shell: b.Action == tool.Shell}
		if b.FailedSilently() {
			m.Kind = HiddenFailure
			mishaps = append(mishaps, m)
		}
		switch {
		case b.Failure != nil && !b.waits:
			m.Kind = errorKind(b)
			m.Error = b.Failure.Line
			m.Example = b.Command
			if m.Shell {
				m.Alternative, m.Prerequisite = s.findFix(i)
			} else if m.Kind == MissingFile {
				m.Subject = b.Text
			}
		case b.Cause == Flood && b.Part == CommandsPart && m.Shell:
			m.Kind = b.Cause.Text()
			m.Bytes = b.ShownBytes
		case b.Cause.Waste() && b.Cause != Flood && b.file != "" && !disk.IsAbs(b.file.String()):
			m.Subject = b.file
			m.Kind = b.Cause.Text()
			m.Bytes = b.ShownBytes
		default:
			continue
		}
		mishaps = append(mishaps, m)
	}
	return mishaps
}

// findFix looks at what followed the failure at i for a like command that worked, or
// for the step after which the same one did. After an edit, the fix was in the code.
func (s *Timeline) findFix(i int) (worked, first privacy.Text) {
	failed := &s.Entries[i]
	for j := i + 1; j < len(s.Entries); j++ {
		switch b := &s.Entries[j]; {
		case b.Kind != transcript.Called || b.Thread != failed.Thread || b.Request == failed.Request && b.Request >= 0:
		case b.Number-failed.Number > maxGap || b.EditsFiles && (b.Action == tool.Write || errorKind(failed) == FailingCheck):
			return "", ""
		case !b.Succeeded() || b.Action != tool.Shell || b.repeatsError || b.outputFiltered && b.hasEffects:
		case b.callHash == failed.callHash:
			return "", first
		case !b.commandIsExact: // it could not be run as it is shown
			first = ""
		case b.Command == failed.Command,
			(b.hasEffects || !failed.hasEffects) && !isInstall(b.CommandName) && isAlternative(failed, b) &&
				(errorKind(failed) != FailingCheck || b.Command.Contains(failed.Command)):
			if b.folder != failed.folder {
				return "cd " + b.folder + " && " + b.Command, ""
			}
			return b.Command, ""
		case b.hasEffects && !b.IsRunner || isInstall(b.CommandName):
			first = b.Command
		}
	}
	return "", ""
}

func isInstall(family privacy.Text) bool {
	return text.HasAnySuffix(family.String(), " install", " add", " sync", " ci", " i", " get", " download") && !family.HasPrefix("git ")
}

// isAlternative reports whether the second command is another way to do what the first was for.
func isAlternative(failed, b *Entry) bool {
	job := func(family privacy.Text) privacy.Text {
		return family[strings.LastIndexAny(family.String(), " /")+1:].TrimRight(".0123456789")
	}
	if job(failed.CommandName) == job(b.CommandName) &&
		(failed.CommandName + b.CommandName).Contains(" ") && (failed.CommandName != b.CommandName || failed.IsRunner || errorKind(failed) == BadArguments) {
		return true
	}
	// Otherwise most of what it was given must be there again.
	words := strings.Fields(failed.Command.String())
	shared := 0
	others := strings.Fields(b.Command.String())
	for _, word := range words {
		if slices.Contains(others, word) {
			shared++
		}
	}
	return 2*shared >= len(words) && 4*shared >= len(others)
}
