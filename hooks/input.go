package hooks

import (
	"errors"
	"fmt"
	"io"

	"enforce/internal/text"
)

// readEvent goes from a small buffer to one for most outputs to the largest, whose unused pages cost nothing.
func readEvent(stdin io.Reader) (string, error) {
	var buf []byte
	for _, size := range [...]int{4 << 10, 128 << 10, MaxInput + 1} {
		bigger := make([]byte, size)
		have := copy(bigger, buf)
		n, err := io.ReadFull(stdin, bigger[have:])
		buf = bigger[:have+n]
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return text.View(buf), nil
		}
		if err != nil {
			return "", fmt.Errorf("read the event: %w", err)
		}
	}
	return "", fmt.Errorf("the event is over the limit of %d MB", MaxInput>>20)
}
