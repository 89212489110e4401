package transcript

import (
	"bufio"
	"errors"
	"io"
)

// Grows reports whether the log is one that is only ever appended to, so that it can be given to [Decoder.Feed].
func (d *Decoder) Grows() bool { return !d.document }

// Feed decodes the whole lines in r, which starts at the decoder's Offset. More may follow later.
func (d *Decoder) Feed(r io.Reader) error {
	lines := bufio.NewReaderSize(r, 64<<10)
	defer func() { d.parser = nil }() // it is as large as the longest line
	for {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil || !d.Line(line) {
			return err
		}
	}
}
