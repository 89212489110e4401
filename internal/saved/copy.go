package saved

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"enforce/internal/privacy"
	"enforce/internal/privacy/keyformat"
	"enforce/internal/privacy/privatelines"
	"enforce/internal/text"
)

const (
	firstChunk = 32 << 10
	chunkSize  = 256 << 10
)

// Copy writes output to w without colour, secrets and private lines, and gives
// each line to visit, in constant memory. A very long line comes in parts, of
// which only the last ends in a line feed. It reads to the end even if w fails,
// so that the command is not held up. The filter may be nil.
func Copy(w io.Writer, r io.Reader, filter *privatelines.Filter, scrubber *privacy.Scrubber, visit func(line string)) error {
	// Scrubbing, writing and visiting take about as long as each other, so they run side by side.
	type chunk struct {
		text   string
		buffer []byte
	}
	chunks, written := make(chan chunk, 2), make(chan chunk, 2)
	free := make(chan []byte, 8)
	var readErr, writeErr error
	go func() {
		defer close(chunks)
		readErr = split(r, free, func(buffer []byte) {
			chunks <- chunk{scrubber.ScrubOutput(filter.Blank(text.View(buffer))).String(), buffer}
		})
	}()
	go func() {
		defer close(written)
		for c := range chunks {
			if writeErr == nil {
				_, writeErr = io.WriteString(w, c.text)
			}
			written <- c
		}
	}()
	for c := range written {
		for line := range strings.Lines(c.text) {
			visit(line)
		}
		select {
		case free <- c.buffer:
		default:
		}
	}
	return errors.Join(readErr, writeErr)
}

// split hands over the input in buffers that each end where no secret can be cut in two.
func split(r io.Reader, free <-chan []byte, yield func([]byte)) error {
	buffer := make([]byte, 0, firstChunk)
	for {
		n, err := r.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		if err != nil {
			yield(buffer)
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		// Whole lines are passed on as they come, so that a slow command's output can be followed.
		end := safeEnd(buffer, len(buffer) == cap(buffer))
		if end == 0 && len(buffer) < cap(buffer) {
			continue
		}
		var next []byte
		select {
		case next = <-free:
		default:
		}
		if size := min(chunkSize, max(2*len(buffer), firstChunk)); cap(next) < size {
			next = make([]byte, 0, size)
		}
		next = append(next[:0], buffer[end:]...)
		yield(buffer[:end])
		buffer = next
	}
}

// safeEnd returns how much of the buffer can be passed on. It is never 0 for one that is full and cannot grow.
func safeEnd(buffer []byte, full bool) int {
	end := bytes.LastIndexByte(buffer, '\n') + 1
	recent := max(end-keyformat.MaxKeyLength, 0)
	if i := bytes.Index(buffer[recent:end], []byte("-----BEGIN")); i >= 0 {
		i = recent + bytes.LastIndex(buffer[recent:end], []byte("-----BEGIN"))
		if !bytes.Contains(buffer[i:end], []byte("-----END")) {
			end = bytes.LastIndexByte(buffer[:i], '\n') + 1
		}
	}
	if end > 0 || !full || len(buffer) < chunkSize {
		return end
	}
	end = bytes.LastIndexAny(buffer, ",; \r") + 1
	if end > len(buffer)/2 {
		return end
	}
	return len(buffer)
}
