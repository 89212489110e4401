package text

import (
	"bufio"
	"bytes"
	"io"
)

// Lines returns a scanner of lines with their ends. One of more than size bytes comes in parts of that size.
func Lines(r io.Reader, size int) *bufio.Scanner {
	s := bufio.NewScanner(r)
	s.Buffer(make([]byte, size), size)
	s.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		n := bytes.IndexByte(data, '\n') + 1
		if n == 0 && (atEnd || len(data) == size) {
			n = len(data)
		}
		if n == 0 {
			return 0, nil, nil
		}
		return n, data[:n], nil
	})
	return s
}

// EndsLine reports whether a part that [Lines] gave has its line's end.
func EndsLine(part []byte) bool { return part[len(part)-1] == '\n' }
