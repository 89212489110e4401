package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/valyala/fastjson"

	"enforce/internal/text"
)

// MaxLine is the longest line that [Decoder.Read] accepts.
const MaxLine = 512 << 20

// Detail is how much of a log is wanted.
type Detail int

// The levels of detail.
const (
	Usage      Detail = iota // requests and compactions, at close to the speed of reading
	Speech                   // all but the calls
	Writes                   // prompts, and the calls that can write a file, without their output
	Outcomes                 // all but the output of calls that succeeded
	Everything               // all
)

func (d Detail) includes(kind Kind) bool {
	switch d {
	case Usage:
		return kind == Requested || kind == Compacted
	case Speech:
		return kind != Called
	default:
		return true
	}
}

// Format is one agent's way of writing a log.
type Format interface {
	// MayHoldUsage reports, without parsing, whether a line can bear on usage.
	MayHoldUsage(line string) bool
	// Decode emits the records in one line.
	Decode(line *fastjson.Value)
	// Flush emits what was waiting for a later line.
	Flush()
}

// Reader makes the decoder for one of an agent's logs, which calls yield until that returns false.
type Reader func(file string, detail Detail, yield func(*Record) bool) *Decoder

// Decoder turns the lines of one log into records.
type Decoder struct {
	Head Head
	// Malformed counts the lines that were skipped. A last line that is still being written is not one.
	Malformed int
	// Offset counts the bytes of the lines that had an end.
	Offset int

	Format Format
	// IsDocument means that the log is one JSON value.
	IsDocument bool
	// PlainLine, unless nil, takes the lines of a log that is not JSON.
	PlainLine func(line string)
	// isResult, unless nil, knows without parsing some of the lines that hold only the result of a call.
	IsResultLine func(line string) bool
	Detail       Detail
	// Yield takes each record, and returns false to stop.
	Yield func(*Record) bool

	parser  *fastjson.Parser
	record  Record
	stopped bool
	// timeError names the first time that could not be read, as in a copy that another program has written out again.
	timeError error
}

// Line decodes a line, given with its line end, and reports whether more are wanted.
func (d *Decoder) Line(line string) bool {
	ended := strings.HasSuffix(line, "\n")
	if ended {
		d.Offset += len(line)
	}
	if d.PlainLine != nil {
		d.PlainLine(line)
		return !d.stopped
	}
	body := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if body == "" {
		return true
	}
	if body[0] == '{' && body[len(body)-1] == '}' {
		if d.canSkip(body) {
			return true
		}
		if d.parser == nil {
			d.parser = new(fastjson.Parser)
		}
		if value, err := d.parser.Parse(body); err == nil {
			d.Format.Decode(value)
			return !d.stopped
		}
	}
	if ended || d.IsDocument {
		d.Malformed++
	}
	return true
}

// canSkip reports, without parsing it, that a line has nothing of the detail that is wanted.
func (d *Decoder) canSkip(line string) bool {
	switch {
	case d.Head.Dir == "": // the head is still looked for
		return false
	case d.Detail == Usage:
		return !d.Format.MayHoldUsage(line)
	case d.Detail == Speech:
		return d.IsResultLine != nil && d.IsResultLine(line)
	}
	return false
}

// ReadBackward decodes lines that come last first, and so without the log's head, until no more are wanted.
func (d *Decoder) ReadBackward(lines iter.Seq[string]) {
	d.Head.Dir = "/" // it is not looked for
	for line := range lines {
		if !d.Line(line) {
			return
		}
	}
}

// End tells the decoder that there are no more lines.
func (d *Decoder) End() { d.Format.Flush() }

// readBuffers is the memory that reading takes, which is worth keeping from one log to the next.
type readBuffers struct {
	buffer [256 << 10]byte
	parser fastjson.Parser
}

var bufferPool sync.Pool

// Read decodes all that r holds, or until a record is refused.
func (d *Decoder) Read(r io.Reader) error {
	return d.scan(r, len(readBuffers{}.buffer), func() bool { return true })
}

// ReadHead decodes only as much as fills in the Head.
func (d *Decoder) ReadHead(r io.Reader) error {
	return d.scan(r, 8<<10, func() bool { return d.Head.Dir == "" })
}

func (d *Decoder) scan(r io.Reader, chunk int, more func() bool) error {
	w, ok := bufferPool.Get().(*readBuffers)
	if !ok {
		w = new(readBuffers)
	}
	defer bufferPool.Put(w)
	d.parser = &w.parser
	scanner := bufio.NewScanner(r)
	scanner.Buffer(w.buffer[:chunk:chunk], MaxLine)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) { // keeps the line's end
		if d.Offset == 0 {
			if err := encodingFault(text.View(data)); err != nil {
				return 0, nil, err
			}
		}
		n := bytes.IndexByte(data, '\n') + 1
		if d.IsDocument {
			n = 0
		}
		if n == 0 && atEOF {
			n = len(data)
		}
		if n == 0 {
			return 0, nil, nil
		}
		return n, data[:n], nil
	})
	for more() && scanner.Scan() {
		if !d.Line(text.View(scanner.Bytes())) {
			break
		}
	}
	d.End()
	d.parser = nil
	return cmp.Or(scanner.Err(), d.timeError)
}

// encodingFault returns why a log with this start has no line that can be read. No agent writes one so, but a copy may be.
func encodingFault(start string) error {
	first, _, _ := strings.Cut(start, "\n")
	switch {
	case strings.HasPrefix(start, "\xff\xfe"), strings.HasPrefix(start, "\xfe\xff"):
		return errors.New("it is saved as UTF-16; save it as UTF-8")
	case strings.Contains(strings.TrimSpace(first), "\r"):
		return errors.New("its lines end in a carriage return alone; save it with line feeds")
	}
	return nil
}

// Emit yields a record, if the detail asks for its kind.
func (d *Decoder) Emit(r Record) {
	if !d.stopped && d.Detail.includes(r.Kind) {
		d.record = r
		d.stopped = !d.Yield(&d.record)
	}
}

// ParseTime reads a time, and if there is none returns the previous one.
func (d *Decoder) ParseTime(previous *time.Time, s string) time.Time {
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		*previous = t
	} else if s != "" && d.timeError == nil {
		d.timeError = fmt.Errorf("the time %q is not written as 2027-01-31T09:30:00Z", text.Clip(s, 40))
	}
	return *previous
}
