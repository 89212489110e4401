package agent

import (
	"cmp"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/transcript"
	"enforce/state"
)

// How much of a transcript a hook reads, whatever its size.
const (
	logHead = 2 << 20
	// LogTail is how far back from the end a hook looks.
	LogTail = 8 << 20
	// maxNewBytes is the most that one hook reads of what is new. The next goes on from there.
	maxNewBytes = 64 << 20
)

// PastEvents yields the prompts and the calls that ran, from both ends of a thread's log.
func PastEvents(files disk.FS, file string, reader transcript.Reader, now *event.Event) iter.Seq[*event.Event] {
	return func(yield func(*event.Event) bool) {
		d := reader(file, transcript.Outcomes, func(r *transcript.Record) bool {
			e, ok := event.FromRecord(r, now.Thread)
			e.Dir = cmp.Or(e.Dir, now.Dir)
			return !ok || r.Thread != "" && now.Thread.Agent == "" || yield(&e)
		})
		for line := range transcript.Ends(files, file, logHead, LogTail) {
			if !d.Line(line) {
				return
			}
		}
		d.End()
	}
}

// NewRequests implements [event.Client] for a session's logs, of which the main conversation's comes first.
func NewRequests(files disk.FS, logs []string, reader transcript.Reader, marks *[]state.LogPosition,
	each func(now, before transcript.Request)) {
	allowance := int64(maxNewBytes)
	for n, log := range logs {
		file, closer, err := files.Open(log)
		if err != nil {
			continue
		}
		mark := MarkOf(marks, xxhash.Sum64String(log[strings.LastIndexByte(log, '/')+1:])) // a log can be moved to another folder
		d := reader(log, transcript.Usage, func(r *transcript.Record) bool {
			// What the main log repeats of a subagent's is counted from that.
			if r.Kind != transcript.Requested || r.Request.Copied || n == 0 && r.Thread != "" {
				return true
			}
			var before transcript.Request
			if r.Request.ID == mark.Request {
				before = r.Request
				before.Output = mark.Output
				r.Request.Output = max(r.Request.Output, mark.Output)
			}
			each(r.Request, before)
			mark.Request = r.Request.ID
			mark.Output = r.Request.Output
			return true
		})
		if size := min(file.Size()-int64(mark.Offset), allowance); size > 0 {
			_ = d.Read(io.NewSectionReader(file, int64(mark.Offset), size)) // what was not read is tried again
			if d.Offset == 0 && size == maxNewBytes {                       // one line, which is no request's
				d.Offset = maxNewBytes
			}
			mark.Offset += d.Offset
			allowance -= size
		}
		closer.Close()
	}
}

// MarkOf returns the mark with the given id, which it adds if need be.
func MarkOf(marks *[]state.LogPosition, id uint64) *state.LogPosition {
	i := slices.IndexFunc(*marks, func(m state.LogPosition) bool { return m.Path == id })
	if i < 0 {
		i = len(*marks)
		*marks = append(*marks, state.LogPosition{Path: id})
	}
	return &(*marks)[i]
}
