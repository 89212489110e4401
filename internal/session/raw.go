package session

import (
	"errors"
	"io"
	"sync"

	"enforce/internal/text"
)

type rawBuffer [128 << 10]byte

var rawBuffers sync.Pool

// MayContain passes the raw bytes of the session's logs to found, piece by piece, and reports whether that returned true.
// Each piece repeats overlap bytes of the one before. A log that is no file, or cannot be read, may contain anything.
func (s *Session) MayContain(overlap int, found func(piece string) bool) bool {

	buffer, ok := rawBuffers.Get().(*rawBuffer)
	if !ok {
		buffer = new(rawBuffer)
	}
	defer rawBuffers.Put(buffer)
	for _, log := range s.Logs {
		if _, isFile := log.source.(*fileSource); !isFile {
			return true
		}
		err := withContent(log.Path, func(r io.Reader) error {
			for kept := 0; ; kept = copy(buffer[:], buffer[len(buffer)-overlap:]) {
				n, err := io.ReadFull(r, buffer[kept:])
				if found(text.View(buffer[:kept+n])) {
					return nil
				}
				if err != nil {
					return err
				}
			}
		})
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return true
		}
	}
	return false
}
