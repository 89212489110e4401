package firewall

import (
	"bytes"
	"io"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/policy/shell"
)

const (
	// maxSkipped is how far into a file a look is followed.
	maxSkipped = 16 << 20
	// minifiedProbe is how much of a file shows whether it is minified.
	minifiedProbe = 64 << 10
)

type partSize struct{ lines, bytes int }

// measure returns the size of a look, up to a little past what is allowed. It
// fails if the file cannot be read; a look that starts too far in is empty.
func measure(files disk.FS, file string, look shell.OutputPart, c policy.Config) (s partSize, ok bool) {
	f, closer, err := files.Open(file)
	if err != nil {
		return s, false
	}
	defer closer.Close()
	if look.Count == 0 && look.Skip == 0 && look.Width == 0 && f.Size() > int64(c.LookBytes) {
		return partSize{c.LookLines + 1, int(f.Size())}, true
	}
	if look.Tail {
		return measureTail(f, look, c), true
	}
	const chunkSize = 4 << 10
	parts := text.Lines(io.LimitReader(f, maxSkipped), chunkSize)
	needsMore := func() bool {
		withinLimits := s.lines <= c.LookLines && s.bytes <= c.LookBytes
		return withinLimits && (look.Count == 0 || s.lines < look.Count)
	}
	for n, width := 0, 0; needsMore() && parts.Scan(); {
		part := parts.Bytes()
		if n >= look.Skip && (look.Width == 0 || width < look.Width) {
			s.bytes += capped(len(part), look.Width-width)
		}
		width += len(part)
		if text.EndsLine(part) || len(part) < chunkSize {
			n++
			width = 0
			if n > look.Skip {
				s.lines++
			}
		}
	}
	return s, true
}

// capped returns n, cut to the limit if that is positive.
func capped(n, limit int) int {
	if limit > 0 {
		return min(n, limit)
	}
	return n
}

func measureTail(f *io.SectionReader, look shell.OutputPart, c policy.Config) (s partSize) {
	end := disk.ReadTail(f, c.LookBytes+2)
	for len(end) > 0 && s.lines < look.Count {
		start := bytes.LastIndexByte(end[:len(end)-1], '\n') + 1
		s.lines++
		s.bytes += capped(len(end)-start, look.Width)
		end = end[:start]
	}
	if s.bytes > c.LookBytes {
		s.lines = look.Count
	}
	return s
}

// hasLongLine reports whether a single line near the file's start is over the limit.
func hasLongLine(files disk.FS, file string, limit int) bool {
	f, closer, err := files.Open(file)
	if err != nil {
		return false
	}
	defer closer.Close()
	parts := text.Lines(io.LimitReader(f, int64(minifiedProbe+limit)), 4<<10)
	for width := 0; f.Size() > int64(limit) && parts.Scan(); {
		width += len(parts.Bytes())
		if width > limit {
			return true
		} else if text.EndsLine(parts.Bytes()) {
			width = 0
		}
	}
	return false
}
