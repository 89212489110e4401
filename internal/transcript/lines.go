// Package transcript reads the logs that agents keep of their sessions.
package transcript

import (
	"bufio"
	"errors"
	"io"
	"iter"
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
