package claude

import (
	"bytes"
	"io"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

const (
	// rejectionMark is in the result of each call that failed the client's own validation.
	rejectionMark = "tool_use_error"
	// maxSearched is how much of the end of a transcript is searched, and how far before that a result's call is looked for.
	maxSearched = 1 << 20
)

// RejectedEdits implements [event.Client]. The transcript lags the hooks, so what is not written in full is left for the next call.
func (Adapter) RejectedEdits(files disk.FS, e *event.Event, offset *int) []event.Event {
	log := threadLog(e)
	file, closer, err := files.Open(log)
	if err != nil {
		return nil
	}
	defer closer.Close()
	size := int(file.Size())
	if *offset > size { // the file was replaced by a shorter one
		*offset = size
	}
	from := max(*offset, size-maxSearched)
	if !hasRejectionMark(file, from) {
		*offset = max(from, size-len(rejectionMark)) // a mark may be half written
		return nil
	}
	start := max(from-maxSearched, 0)
	tail := make([]byte, size-start)
	n, _ := file.ReadAt(tail, int64(start)) // what was not read is tried again
	wholeLines := text.View(tail[:bytes.LastIndexByte(tail[:n], '\n')+1])
	*offset = max(from, start+len(wholeLines))
	return rejectedEditsIn(wholeLines, from-start, log, e)
}

// hasRejectionMark searches a file from an offset to its end. This runs after every call, so it decodes nothing and has one small buffer.
func hasRejectionMark(file *io.SectionReader, from int) bool {
	buffer := make([]byte, 4<<10)
	for ; ; from += len(buffer) - len(rejectionMark) {
		n, err := file.ReadAt(buffer, int64(from))
		if strings.Contains(text.View(buffer[:n]), rejectionMark) {
			return true
		}
		if err != nil {
			return false
		}
	}
}

// rejectedEditsIn returns those since the last prompt whose line ends after the first skip bytes.
func rejectedEditsIn(lines string, skip int, log string, now *event.Event) (edits []event.Event) {
	var decoder *transcript.Decoder
	decoder = NewDecoder(log, transcript.Writes, func(r *transcript.Record) bool {
		isRejectedEdit := r.Kind == transcript.Called && r.Outcome == transcript.Rejected && r.Call.Action == tool.Write
		switch {
		case r.Thread != "" && now.Thread.Agent == "": // a subagent's, repeated in the main log
		case r.Kind == transcript.Prompted:
			edits = nil
		case isRejectedEdit && decoder.Offset > skip:
			edit, _ := event.FromRecord(r, now.Thread)
			edit.PromptID = now.PromptID
			edits = append(edits, edit)
		}
		return true
	})
	for line := range strings.Lines(lines) {
		decoder.Line(line)
	}
	return edits
}
