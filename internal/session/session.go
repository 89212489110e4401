package session

import (
	"iter"
	"slices"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// Session is a conversation with its subagents.
type Session struct {
	ID privacy.Text
	// Short is the shortest start of the ID that is no other session's.
	Short privacy.Text
	Agent Agent
	// Dir is where it was started.
	Dir            string
	Start, Updated time.Time
	// Logs has the main conversation's first.
	Logs []Log
	Size int64
	// Malformed counts the lines that were skipped when it was last read.
	Malformed int

	history *History
	// failed means that a log could not be read in full, so nothing about the session is cached.
	failed bool
	// tail, if set, reads only what the logs have gained.
	tail *Tail
}

// Key tells the session from every other, of any agent.
func (s *Session) Key() string { return string(s.Agent.Name + " " + s.ID) }

// Records yields what happened in the order of time, and each thing once, though
// several logs may tell of it. A request still comes again if its counts differ.
func (s *Session) Records(detail transcript.Detail) iter.Seq[*transcript.Record] {
	return func(yield func(*transcript.Record) bool) {
		s.Malformed = 0
		if len(s.Logs) == 1 {
			s.recordsOfLog(0, detail)(yield)
			return
		}
		type identity struct {
			kind           transcript.Kind
			thread, callID string
			when           int64
			resumed        bool
		}
		first := map[identity]int{} // the log that had it
		for i, r := range s.merged(detail) {
			id := identity{r.Kind, r.Thread, r.CallID, 0, r.Resumed}
			if r.CallID == "" {
				id.when = r.Time.UnixMilli()
			}
			if log, seen := first[id]; seen && log != i {
				continue
			}
			if r.Kind != transcript.Requested {
				first[id] = i
			}
			if !yield(r) {
				return
			}
		}
	}
}

func (s *Session) recordsOfLog(i int, detail transcript.Detail) iter.Seq[*transcript.Record] {
	return func(yield func(*transcript.Record) bool) {
		read := s.Logs[i].source.Read
		if s.tail != nil {
			read = s.tail.read
		}
		malformed, err := read(s.Logs[i], detail, func(r *transcript.Record) bool {
			if r.Thread == s.ID.String() { // a subagent that stands alone
				r.Thread = ""
			}
			return yield(r)
		})
		s.Malformed += malformed
		s.failed = s.failed || err != nil
		s.history.noteUnreadable(s.Logs[i].Path, err)
	}
}

// merged interleaves the logs by time. It opens each only when the others have reached its start, since there can be hundreds.
func (s *Session) merged(detail transcript.Detail) iter.Seq2[int, *transcript.Record] {
	type stream struct {
		log  int
		at   time.Time
		head *transcript.Record
		next func() (*transcript.Record, bool)
		stop func()
	}
	return func(yield func(int, *transcript.Record) bool) {
		var streams []*stream // the one that is due comes last
		queue := func(st *stream) {
			i, _ := slices.BinarySearchFunc(streams, st, func(a, b *stream) int {
				if order := b.at.Compare(a.at); order != 0 {
					return order
				}
				return b.log - a.log
			})
			streams = slices.Insert(streams, i, st)
		}
		for i, log := range s.Logs {
			queue(&stream{log: i, at: log.Start})
		}
		for len(streams) > 0 {
			st := streams[len(streams)-1]
			streams = streams[:len(streams)-1]
			if st.next == nil {
				st.next, st.stop = iter.Pull(s.recordsOfLog(st.log, detail))
				defer st.stop()
			} else if !yield(st.log, st.head) {
				return
			}
			if r, ok := st.next(); ok {
				st.head = r
				st.at = r.Time
				queue(st)
			}
		}
	}
}
