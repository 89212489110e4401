package report

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/diff"
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/replay"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// writesKind names the cache of authorships.
const writesKind = "blame"

// authorship is what a session wrote. It holds hashes of the lines, not their text.
type authorship struct {
	Prompts []privacy.Text
	Paths   history.Sealed
	Writes  []write
}

type write struct {
	Key       uint64
	UnixMilli int64
	// Path and MovedTo are places among the Paths, whose first is "".
	Path, MovedTo int
	// Prompt is the place of the latest one; -1 if there was none.
	Prompt          int
	Shell, Subagent bool
	Deleted         bool
	// Rewrite means that it replaced the file with content of which some may have been there before.
	Rewrite bool
	// Lines has the mark of each line in what it left, with 0 between its hunks.
	Lines []mark
	// Removed has those of the lines that it took out.
	Removed []mark
	// Scraps are what it put within lines that the log does not show whole.
	Scraps []scrap
}

// mark is the hash of a line without its white space, which a formatter may change. It is odd if the write added the line.
// It is an alias because gob is quick only with slices of the built-in types.
type mark = uint32

const addedLine mark = 1

type scrap struct {
	Mark mark
	Size int
}

// squeeze appends a line without its white space.
func squeeze(buffer []byte, line string) []byte {
	for i := range len(line) {
		if line[i] > ' ' {
			buffer = append(buffer, line[i])
		}
	}
	return buffer
}

func markOf(squeezed []byte) mark { return mark(xxhash.Sum64(squeezed))&^addedLine | 2 }

func findWrites(s *history.Session) authorship {
	var a authorship
	paths, places := []string{""}, map[string]int{"": 0}
	placeOf := func(path string) int {
		if _, listed := places[path]; !listed {
			path = strings.Clone(path) // it is part of the call's text, all of which it would keep in memory
			places[path] = len(paths)
			paths = append(paths, path)
		}
		return places[path]
	}
	for step := range replay.Steps(s, replay.NoPolicy(), transcript.Writes) {
		if step.Kind == transcript.Prompted && step.Thread == "" && step.Text != "" {
			a.Prompts = append(a.Prompts, step.Env.Secrets.Line(step.Text, maxPrompt))
		}
		// Analysing a command takes far longer than seeing that it cannot write.
		if step.Kind != transcript.Called || step.Call.Action == tool.Shell && !mayWrite(step.Call.Command) {
			continue
		}
		for _, change := range step.Written() {
			w := write{
				Key: step.Key(), UnixMilli: step.Time.UnixMilli(), Prompt: len(a.Prompts) - 1,
				Path: placeOf(disk.Clean(change.Path)), MovedTo: placeOf(change.MovedTo),
				Shell: change.Shell, Subagent: step.Thread != "", Deleted: change.Deleted,
			}
			w.take(change)
			a.Writes = append(a.Writes, w)
		}
	}
	a.Paths = s.Seal(writesKind, paths)
	a.Writes = slices.Clone(a.Writes) // without the spare room, since those of all sessions are held at once
	return a
}

func mayWrite(command string) bool {
	if text.ContainsAny(command, "tee", "cp ", "mv ", "rm ", "unlink ", "install ", "rsync ", "truncate ", "of=") {
		return true
	}
	if text.ContainsAny(command, "sed", "perl", "ruby", "awk", "yq") {
		for word := range strings.FieldsSeq(command) {
			if word[0] == '-' && strings.Contains(word, "i") { // as in -i, -Ei and --in-place
				return true
			}
		}
	}
	return strings.Count(command, ">") > strings.Count(command, "2>&1")+strings.Count(command, ">/dev/null")
}

func (w *write) take(change transcript.Change) {
	for _, hunk := range change.Hunks {
		w.add(hunk.Old, hunk.New, false)
	}
	if len(change.Hunks) > 0 {
		return
	}
	for _, e := range change.Edits {
		if known := change.Created; e.Whole {
			if change.Before != nil {
				e.Old, known = change.Before()
			}
			w.Rewrite = !known
		}
		w.add(e.Old, e.New, !e.Whole && !e.Append)
	}
}

// add notes the lines of a replacement. If it is ragged, the first and last may be only parts of lines.
func (w *write) add(before, after string, ragged bool) {
	old, lines := squeezed(before), squeezed(after)
	for i, added := range diff.Added(old, lines) {
		m := markOf([]byte(lines[i]))
		if added {
			m |= addedLine
			if ragged && (i == 0 || i == len(lines)-1) {
				w.Scraps = append(w.Scraps, scrap{m &^ addedLine, len(lines[i])})
			}
		}
		w.Lines = append(w.Lines, m)
	}
	w.Lines = append(w.Lines, 0)
	if len(old) > 0 {
		slices.Sort(lines)
	}
	for _, line := range old {
		if _, stays := slices.BinarySearch(lines, line); !stays {
			w.Removed = append(w.Removed, markOf([]byte(line)))
		}
	}
}

// squeezed returns the lines that are not blank, without their white space.
func squeezed(content string) []string {
	var lines []string
	buffer := make([]byte, 0, len(content))
	var ends []int
	for line := range strings.Lines(content) {
		n := len(buffer)
		buffer = squeeze(buffer, line)
		if len(buffer) > n {
			ends = append(ends, len(buffer))
		}
	}
	all, start := string(buffer), 0
	for _, end := range ends {
		lines, start = append(lines, all[start:end]), end
	}
	return lines
}
