package mcp

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"enforce/internal/text"
)

// The limits on a result's output, and on the notes or the error that go with it.
const (
	pageSize  = 12000
	notesSize = 1000
	// maxBytesPastPage is how much output past its page a command may print before it is stopped.
	maxBytesPastPage = 1 << 20
)

// pageWriter is a writer that keeps one stretch of its input, and counts the rest.
type pageWriter struct {
	skip, size int
	kept       []byte
	total      int
	// onOverflow, if set, is called once the input has gone far beyond the page.
	onOverflow func()
}

func (p *pageWriter) Write(data []byte) (int, error) {
	from := min(max(p.skip-p.total, 0), len(data))
	// One byte more shows whether the page ends inside a character.
	p.kept = append(p.kept, data[from:min(from+p.size+1-len(p.kept), len(data))]...)
	p.total += len(data)
	if p.onOverflow != nil && p.total > p.skip+p.size+maxBytesPastPage {
		p.onOverflow()
	}
	return len(data), nil
}

// length returns how much is shown. A full page ends with a line, unless that wastes half of it.
func (p *pageWriter) length() int {
	if len(p.kept) <= p.size {
		return len(p.kept)
	}
	if n := bytes.LastIndexByte(p.kept[:p.size], '\n') + 1; n > p.size/2 {
		return n
	}
	n := p.size
	for n > p.size-utf8.UTFMax && !utf8.RuneStart(p.kept[n]) {
		n--
	}
	return n
}

func (p *pageWriter) text() string { return strings.ToValidUTF8(string(p.kept[:p.length()]), "?") }

// rest returns where the next page starts, and how many bytes there are from there.
func (p *pageWriter) rest() (offset, bytes int) {
	offset = p.skip + p.length()
	return offset, max(p.total-offset, 0)
}

// continuationNote tells the agent how to get what is past the page, or is "" if nothing is.
func (p *pageWriter) continuationNote() string {
	next, left := p.rest()
	if left > 0 {
		size := text.Size(left)
		if left > maxBytesPastPage {
			size = "over " + text.Size(maxBytesPastPage)
		}
		return fmt.Sprintf("[Cut, with %s left. Ask for less, or repeat the call with byte_offset %d.]", size, next)
	}
	if p.skip > 0 && p.skip >= p.total {
		return fmt.Sprintf("[The result has only %d bytes.]", p.total)
	}
	return ""
}
