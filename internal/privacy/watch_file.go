package privacy

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// watchFile holds the watch list, in the project's state folder. It is a cache: one that cannot be read is made again.
// Its time is when the cold entries were last checked. The hot entries come first, so that a call reads no more than those.
//
//	enforce watch list, format 1 KNOWN-SIZE HOT-BYTES COLD-COUNT
//	KIND STAMP PATH
const watchFile = "watched"

const watchHeader = "enforce watch list, format 1 "

// unreadWatchEntries is the open file, of which the cold entries have not been read.
type unreadWatchEntries struct {
	file     *os.File
	from, to int64
}

// loadWatchList returns an empty list if the file is missing or damaged, or if fingerprints have been lost since it was written.
func loadWatchList(file string, knownSize int) watchList {
	empty := watchList{knownSize: knownSize}
	f, err := os.OpenFile(file, os.O_RDONLY, 0)
	if err != nil {
		return empty
	}
	empty.stored.file = f
	info, err := f.Stat()
	if err != nil {
		return empty
	}
	const usualSize = 8 << 10
	start := readPart(f, 0, min(info.Size(), usualSize))
	first, rest, _ := strings.Cut(start, "\n")
	counts := strings.Fields(strings.TrimPrefix(first, watchHeader))
	if len(counts) != 3 {
		return empty
	}
	var numbers [3]int
	for i, count := range counts {
		numbers[i], err = strconv.Atoi(count)
		if err != nil || numbers[i] < 0 {
			return empty
		}
	}
	hotFrom := int64(len(first) + 1)
	hotTo := hotFrom + int64(numbers[1])
	if numbers[0] > knownSize || hotTo > info.Size() {
		return empty
	}
	if len(rest) < numbers[1] {
		rest = readPart(f, hotFrom, hotTo)
	}
	return watchList{
		hot: parseWatched(rest[:min(len(rest), numbers[1])]), coldCount: numbers[2], checked: info.ModTime(),
		knownSize: knownSize, stored: unreadWatchEntries{f, hotTo, info.Size()},
	}
}

func readPart(f io.ReaderAt, from, to int64) string {
	part := make([]byte, to-from)
	n, _ := f.ReadAt(part, from) // what is missing is surveyed again
	return text.View(part[:n])
}

func (s unreadWatchEntries) readCold() []watchEntry {
	if s.from == s.to {
		return nil
	}
	return parseWatched(readPart(s.file, s.from, s.to))
}

func parseWatched(lines string) []watchEntry {
	entries := make([]watchEntry, 0, strings.Count(lines, "\n"))
	for line := range strings.Lines(lines) {
		stamp, path, ok := strings.Cut(strings.TrimSuffix(line[min(2, len(line)):], "\n"), " ")
		if number, err := strconv.ParseUint(stamp, 16, 64); ok && err == nil {
			entries = append(entries, watchEntry{entryKind(line[0]), number, path})
		}
	}
	return entries
}

func appendWatched(out []byte, entries []watchEntry) []byte {
	for _, w := range entries {
		out = strconv.AppendUint(append(out, byte(w.kind), ' '), w.stamp, 16)
		out = append(append(append(out, ' '), w.path...), '\n')
	}
	return out
}

func (l *watchList) close() {
	if l.stored.file != nil {
		_ = l.stored.file.Close() // it was only read
		l.stored = unreadWatchEntries{}
	}
}

// save writes the list after a survey.
func (l *watchList) save(file string) error {
	l.close() // Windows replaces no file that is open
	if !l.changed {
		return os.Chtimes(file, time.Time{}, l.checked)
	}
	if !hasFolder(l.hot) { // the project is gone, so it gets no state
		return nil
	}
	if err := os.MkdirAll(disk.Parent(file), 0o700); err != nil {
		return err
	}
	hot := appendWatched(nil, l.hot)
	header := watchHeader + strconv.Itoa(l.knownSize) + " " + strconv.Itoa(len(hot)) + " " + strconv.Itoa(l.coldCount) + "\n"
	return disk.ReplaceUnsynced(file, appendWatched(append([]byte(header), hot...), l.cold))
}

func hasFolder(entries []watchEntry) bool {
	for _, w := range entries {
		if w.kind == folder {
			return true
		}
	}
	return false
}
