package firewall

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"enforce/internal/disk"
	"enforce/policy"
	"enforce/policy/shell"
)

const (
	// maxSkipped is how far into a file a look is followed.
	maxSkipped = 16 << 20
	// probe is how much of a file shows whether it is minified.
	probe = 64 << 10
)

type size struct{ lines, bytes int }

// measure returns the size of a look, up to a little past what is allowed. It
// fails if the file cannot be read; a look that starts too far in is empty.
func measure(files disk.FS, file string, look shell.Look, c policy.Config) (s size, ok bool) {
	f, closer, err := files.Open(file)
	if err != nil {
		return s, false
	}
	defer closer.Close()
	if look.Count == 0 && look.Skip == 0 && look.Width == 0 && f.Size() > int64(c.LookBytes) {
		return size{c.LookLines + 1, int(f.Size())}, true
	}
	if look.Tail {
		return measureTail(f, look, c)
	}
	r := bufio.NewReader(io.LimitReader(f, maxSkipped))
	for n, width := 0, 0; s.lines <= c.LookLines && s.bytes <= c.LookBytes && (look.Count == 0 || s.lines < look.Count); {
		part, err := r.ReadSlice('\n')
		if n >= look.Skip && (look.Width == 0 || width < look.Width) {
			s.bytes += within(len(part), look.Width-width)
		}
		if width += len(part); !errors.Is(err, bufio.ErrBufferFull) && width > 0 {
			if n++; n > look.Skip {
				s.lines++
			}
			width = 0
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}
	return s, true
}

// within returns n, cut to the limit if that is positive.
func within(n, limit int) int {
	if limit > 0 {
		return min(n, limit)
	}
	return n
}

func measureTail(f *io.SectionReader, look shell.Look, c policy.Config) (s size, ok bool) {
	end := make([]byte, min(f.Size(), int64(c.LookBytes)+2))
	if _, err := f.ReadAt(end, f.Size()-int64(len(end))); err != nil && !errors.Is(err, io.EOF) {
		return s, false
	}
	for len(end) > 0 && s.lines < look.Count {
		start := bytes.LastIndexByte(end[:len(end)-1], '\n') + 1
		s.lines, s.bytes = s.lines+1, s.bytes+within(len(end)-start, look.Width)
		end = end[:start]
	}
	if s.bytes > c.LookBytes {
		s.lines = look.Count
	}
	return s, true
}

// hasLongLine reports whether a single line near the file's start is over the limit.
func hasLongLine(files disk.FS, file string, limit int) bool {
	f, closer, err := files.Open(file)
	if err != nil {
		return false
	}
	defer closer.Close()
	r := bufio.NewReader(io.LimitReader(f, int64(probe+limit)))
	for width := 0; f.Size() > int64(limit); {
		part, err := r.ReadSlice('\n')
		switch width += len(part); {
		case width > limit:
			return true
		case err == nil:
			width = 0
		case !errors.Is(err, bufio.ErrBufferFull):
			return false
		}
	}
	return false
}
