package transcript

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/valyala/fastjson"
)

// Grows reports whether the log is JSON lines that are only ever appended to, so that it can be given to [Decoder.Feed].
func (d *Decoder) Grows() bool { return !d.IsDocument && d.PlainLine == nil }

// Feed decodes the whole lines in r, which starts at the decoder's Offset. More may follow later.
func (d *Decoder) Feed(r io.Reader) error {
	lines := bufio.NewReaderSize(r, 64<<10)
	defer func() { d.parser = nil }() // it is as large as the longest line
	for {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			if fastjson.Validate(line) == nil && strings.HasPrefix(line, "{") { // it lacks only its end
				d.Line(line)
				d.Offset += len(line)
			}
			return nil
		} else if err != nil || !d.Line(line) {
			return err
		}
	}
}
