// Package transcript reads the logs that agents keep of their sessions.
package transcript

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"
	"unsafe"

	"enforce/internal/disk"
)

// maxLine is the longest line that [Ends] yields. Longer ones hold images or whole files.
const maxLine = 1 << 20

// Ends yields the whole lines in the first head and last tail bytes of a file,
// so its cost does not depend on the file's size. A line is valid only until
// the next. A file that cannot be read has no lines: transcripts appear late.
func Ends(files disk.FS, path string, head, tail int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		file, closer, err := files.Open(path)
		if err != nil {
			return
		}
		defer closer.Close()
		size := file.Size()
		r := bufio.NewReaderSize(file, int(min(size+1, maxLine)))
		if size > head+tail {
			r.Reset(io.NewSectionReader(file, 0, head))
			if !lines(r, false, false, yield) {
				return
			}
			r.Reset(io.NewSectionReader(file, size-tail, tail))
		}
		lines(r, size > head+tail, true, yield)
	}
}

func lines(r *bufio.Reader, midLine, atEnd bool, yield func(string) bool) bool {
	for {
		line, err := r.ReadSlice('\n')
		if !midLine && len(line) > 0 && (err == nil || atEnd && errors.Is(err, io.EOF)) && !yield(unsafe.String(&line[0], len(line))) {
			return false
		}
		if midLine = errors.Is(err, bufio.ErrBufferFull); err != nil && !midLine {
			return true
		}
	}
}

// Backward yields the lines in the last tail bytes of a file, last first. It
// reads no more than the caller asks for, which is usually a few kilobytes.
func Backward(files disk.FS, path string, tail int64) iter.Seq[string] {
	return func(yield func(string) bool) {
		file, closer, err := files.Open(path)
		if err != nil {
			return
		}
		defer closer.Close()
		end := file.Size() // of the lines still to yield
		for size := int64(8 << 10); end > 0 && file.Size()-end < tail && size < 2*tail; size *= 2 {
			block := make([]byte, min(size, end))
			start := end - int64(len(block))
			if _, err := file.ReadAt(block, start); err != nil && !errors.Is(err, io.EOF) {
				return
			}
			for rest := unsafe.String(&block[0], len(block)); rest != ""; {
				i := strings.LastIndexByte(rest[:len(rest)-1], '\n') + 1
				if i == 0 && start > 0 { // it began in an earlier block
					break
				}
				if !yield(rest[i:]) {
					return
				}
				rest, end = rest[:i], start+int64(i)
			}
		}
	}
}
