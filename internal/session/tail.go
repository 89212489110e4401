package session

import (
	"io"
	"os"
	"slices"
	"strings"

	"enforce/internal/transcript"
)

// Tail follows one session as it is written. The zero value is ready to use.
type Tail struct {
	logs map[string]*readPosition
	// calls has the path of the log that first had each call, by thread and id, since a parent's log may repeat its subagent's.
	calls map[[2]string]string
}

// readPosition is how far a log has been read.
type readPosition struct {
	stamp uint64
	file  os.FileInfo
	// decoder is nil for a log that can only be read whole: a database, a compressed file or one JSON document.
	decoder *transcript.Decoder
	yield   func(*transcript.Record) bool
}

// canResume reports whether a log that has changed was only appended to. now is nil for one that is no file.
func (p *readPosition) canResume(now os.FileInfo) bool {
	if p.decoder == nil || now == nil || !os.SameFile(p.file, now) {
		return false
	}
	return now.Size() > p.file.Size() || now.Size() == int64(p.decoder.Offset)
}

// IsBehind reports whether the session's logs have changed since they were last read.
func (t *Tail) IsBehind(s *Session) bool {
	return slices.ContainsFunc(s.Logs, func(log Log) bool {
		log.restat()
		p := t.logs[log.Path]
		return p == nil || p.stamp != log.stamp()
	})
}

// restat brings the log's size and time up to date. It returns nil for one that is no file of its own.
func (l *Log) restat() os.FileInfo {
	info, err := os.Stat(l.Path)
	if err != nil {
		return nil
	}
	l.Size = info.Size()
	l.Updated = info.ModTime()
	return info
}

// Next returns the session with only the records that it has gained since the
// last call, or nil if none. With restart it has all of them, because a log was rewritten.
func (t *Tail) Next(s *Session) (more *Session, restart bool) {
	next := *s
	next.Logs = slices.Clone(s.Logs)
	next.tail = t
	restart = t.logs == nil
	files := make([]os.FileInfo, len(next.Logs))
	for i := range next.Logs {
		log := &next.Logs[i]
		files[i] = log.restat()
		if p := t.logs[log.Path]; p != nil && p.stamp != log.stamp() && !p.canResume(files[i]) {
			restart = true
		}
	}
	if restart {
		t.logs = map[string]*readPosition{}
		t.calls = map[[2]string]string{}
	}
	var changed []Log
	for i, log := range next.Logs {
		if t.logs[log.Path] == nil {
			t.logs[log.Path] = &readPosition{}
		}
		if p := t.logs[log.Path]; p.stamp != log.stamp() {
			p.stamp = log.stamp()
			p.file = files[i]
			changed = append(changed, log)
		}
	}
	next.Logs = changed
	if changed == nil {
		return nil, false
	}
	return &next, restart
}

// read is [Source.Read] for the part of a log that has not been read yet.
func (t *Tail) read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	p := t.logs[log.Path]
	p.yield = func(r *transcript.Record) bool {
		if r.CallID == "" {
			return yield(r)
		}
		key := [2]string{r.Thread, r.CallID}
		if t.calls[key] == "" {
			t.calls[key] = log.Path
		}
		if t.calls[key] != log.Path {
			return true
		}
		return yield(r)
	}
	if files, ok := log.source.(*fileSource); ok && p.decoder == nil && !strings.HasSuffix(log.Path, ".zst") {
		if d := files.agent.Logs.Reader(log.Path, detail, func(r *transcript.Record) bool { return p.yield(r) }); d.Grows() {
			p.decoder = d
		}
	}
	if p.decoder == nil {
		return log.source.Read(log, detail, p.yield)
	}
	file, err := os.Open(log.Path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	from := int64(p.decoder.Offset)
	malformed := p.decoder.Malformed
	err = p.decoder.Feed(io.NewSectionReader(file, from, log.Size-from))
	return p.decoder.Malformed - malformed, err
}
