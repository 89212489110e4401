package transcript

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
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
		if size <= head+tail {
			wholeLines(file, false, true, yield)
		} else if wholeLines(io.NewSectionReader(file, 0, head), false, false, yield) {
			wholeLines(io.NewSectionReader(file, size-tail, tail), true, true, yield)
		}
	}
}

// wholeLines yields those in r, which may start in the middle of one. It reports whether more are wanted.
func wholeLines(r *io.SectionReader, midLine, atEnd bool, yield func(string) bool) bool {
	parts := text.Lines(r, int(min(r.Size()+1, maxLine)))
	for parts.Scan() {
		line := parts.Bytes()
		isLast := atEnd && len(line) < maxLine // which needs no line end
		isWhole := !midLine && (text.EndsLine(line) || isLast)
		if isWhole && !yield(text.View(line)) {
			return false
		}
		midLine = !text.EndsLine(line)
	}
	return true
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
			for rest := text.View(block); rest != ""; {
				i := strings.LastIndexByte(rest[:len(rest)-1], '\n') + 1
				if i == 0 && start > 0 { // it began in an earlier block
					break
				}
				if !yield(rest[i:]) {
					return
				}
				rest = rest[:i]
				end = start + int64(i)
			}
		}
	}
}

// Logs lists the files with one of the endings in a folder and those below it. A folder that
// may not be listed is given as a file inside it, so that whoever opens that learns why.
func Logs(files disk.FS, dir string, endings ...string) []string {
	var logs []string
	entries, err := files.ReadDir(dir) // an agent that was never run has no folder
	if errors.Is(err, fs.ErrPermission) {
		return []string{dir + "/*" + endings[0]}
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case text.HasAnySuffix(name, endings...):
			logs = append(logs, dir+"/"+name)
		// A link to a folder is followed unless the path is so deep that it must lead in a circle.
		case entry.IsDir() && name != "tool-results", entry.Type()&fs.ModeSymlink != 0 && strings.Count(dir, "/") < 16:
			logs = append(logs, Logs(files, dir+"/"+name, endings...)...)
		}
	}
	return logs
}

// LogsOfProjects is [Logs] for an agent that has a folder for each project, and its logs in a subfolder of that.
func LogsOfProjects(dir, subfolder string, endings ...string) []string {
	var logs []string
	projects, _ := disk.OS{}.ReadDir(dir) // an agent that was never run has no folder
	for _, project := range projects {
		logs = append(logs, Logs(disk.OS{}, dir+"/"+project.Name()+"/"+subfolder, endings...)...)
	}
	return logs
}

// Folder returns the one that a variable of the environment names, or else the usual one under the home folder.
func Folder(named, home, usual string) string {
	if rest, ok := strings.CutPrefix(named, "~/"); ok || named == "" {
		return disk.Clean(disk.Abs(home, cmp.Or(rest, usual)))
	}
	return named
}
