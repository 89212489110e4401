package blame

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/diff"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/session"
	"enforce/internal/session/replay"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// writesKind names the cache of [cachedWrites].
const writesKind = "blame"

// cachedWrites is what a session wrote. It holds hashes of the lines, not their text.
type cachedWrites struct {
	Prompts []privacy.Text
	Paths   session.EncryptedPaths
	Writes  []loggedWrite
}

// loggedWrite is one call's change to one file.
type loggedWrite struct {
	Key       uint64
	UnixMilli int64
	// Path and MovedTo are indexes into the Paths, whose first is "".
	Path, MovedTo int
	// Prompt is the index of the latest prompt; -1 if there was none.
	Prompt          int
	Shell, Subagent bool
	Deleted         bool
	// Rewrite means that it replaced the file with content of which some may have been there before.
	Rewrite bool
	// Lines has the hash of each line in what it left, with 0 between its hunks.
	Lines []lineHash
	// Removed has those of the lines that it took out.
	Removed []lineHash
	// Fragments are what it put within lines that the log does not show whole.
	Fragments []lineFragment
}

// lineHash is the hash of a line without its white space, which a formatter may change. It is odd if the write added the line.
// It is an alias because gob is quick only with slices of the built-in types.
type lineHash = uint32

const addedLine lineHash = 1

// lineFragment is the hash and the length of text that may be only a part of a line.
type lineFragment struct {
	Hash lineHash
	Size int
}

func hashLine(compact []byte) lineHash { return lineHash(xxhash.Sum64(compact))&^addedLine | 2 }

func findWrites(s *session.Session) cachedWrites {
	var found cachedWrites
	paths := []string{""}
	places := map[string]int{"": 0}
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
			found.Prompts = append(found.Prompts, step.Env.Secrets.Line(step.Text, timeline.MaxPrompt))
		}
		// Analysing a command takes far longer than seeing that it cannot write.
		if step.Kind != transcript.Called || step.Call.Action == tool.Shell && !mayWrite(step.Call.Command) {
			continue
		}
		for _, change := range step.Written() {
			w := loggedWrite{
				Key: step.Key(), UnixMilli: step.Time.UnixMilli(), Prompt: len(found.Prompts) - 1,
				Path: placeOf(disk.Clean(change.Path)), MovedTo: placeOf(change.MovedTo),
				Shell: change.Shell, Subagent: step.Thread != "", Deleted: change.Deleted,
			}
			w.addChange(change)
			found.Writes = append(found.Writes, w)
		}
	}
	found.Paths = s.EncryptPaths(writesKind, paths)
	found.Writes = slices.Clone(found.Writes) // without the spare room, since those of all sessions are held at once
	return found
}

// mayWrite is a quick test that passes every command line that writes a file, and some others.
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

func (w *loggedWrite) addChange(change transcript.Change) {
	for _, hunk := range change.Hunks {
		w.addReplacement(hunk.Old, hunk.New, false)
	}
	if len(change.Hunks) > 0 {
		return
	}
	for _, e := range change.Edits {
		if e.Whole {
			known := change.Created
			if change.Before != nil {
				e.Old, known = change.Before()
			}
			w.Rewrite = !known
		}
		w.addReplacement(e.Old, e.New, !e.Whole && !e.Append)
	}
}

// addReplacement notes the lines of a replacement. With partial, the first and last may be only parts of lines.
func (w *loggedWrite) addReplacement(before, after string, partial bool) {
	old := diff.CompactLines(before)
	lines := diff.CompactLines(after)
	for i, added := range diff.Added(old, lines) {
		hash := hashLine([]byte(lines[i]))
		if added {
			hash |= addedLine
			if partial && (i == 0 || i == len(lines)-1) {
				w.Fragments = append(w.Fragments, lineFragment{hash &^ addedLine, len(lines[i])})
			}
		}
		w.Lines = append(w.Lines, hash)
	}
	w.Lines = append(w.Lines, 0)
	if len(old) > 0 {
		slices.Sort(lines)
	}
	for _, line := range old {
		if _, stays := slices.BinarySearch(lines, line); !stays {
			w.Removed = append(w.Removed, hashLine([]byte(line)))
		}
	}
}
