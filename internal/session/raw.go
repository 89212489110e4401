package session

import (
	"errors"
	"io"
	"sync"

	"enforce/internal/text"
)

type rawBuffer [128 << 10]byte

var rawBuffers sync.Pool

// MayContain gives the session's logs as they are stored to found, piece by piece, until that
// returns true. Each piece repeats overlap bytes of the last. A log that cannot be read so may hold anything.
func (s *Session) MayContain(overlap int, found func(piece string) bool) bool {
	if _, files := s.Agent.Source.(fileSource); !files {
		return true
	}
	buffer, ok := rawBuffers.Get().(*rawBuffer)
	if !ok {
		buffer = new(rawBuffer)
	}
	defer rawBuffers.Put(buffer)
	for _, log := range s.Logs {
		err := withContent(log.Path, func(r io.Reader) error {
			for kept := 0; ; kept = copy(buffer[:], buffer[len(buffer)-overlap:]) {
				n, err := io.ReadFull(r, buffer[kept:])
				if found(text.View(buffer[:kept+n])) {
					return nil
				} else if err != nil {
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
