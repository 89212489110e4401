package mcp

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// The limits on a result's output, and on the notes or the error that go with it.
const (
	pageSize  = 12000
	notesSize = 1000
	// farBeyond is how much is counted after a page, of a command that may be stopped.
	farBeyond = 1 << 20
)

// page is a writer that keeps one stretch of its input, and counts the rest.
type page struct {
	skip, size int
	kept       []byte
	total      int
	// enough, if set, is called once the input has gone far beyond the page.
	enough func()
}

func (p *page) Write(data []byte) (int, error) {
	from := min(max(p.skip-p.total, 0), len(data))
	// One byte more shows whether the page ends inside a character.
	p.kept = append(p.kept, data[from:min(from+p.size+1-len(p.kept), len(data))]...)
	p.total += len(data)
	if p.enough != nil && p.total > p.skip+p.size+farBeyond {
		p.enough()
	}
	return len(data), nil
}

// length returns how much is shown. A full page ends with a line, unless that wastes half of it.
func (p *page) length() int {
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

func (p *page) text() string { return strings.ToValidUTF8(string(p.kept[:p.length()]), "?") }

// rest returns where the next page starts, and how many bytes there are from there.
func (p *page) rest() (offset, bytes int) {
	offset = p.skip + p.length()
	return offset, max(p.total-offset, 0)
}
