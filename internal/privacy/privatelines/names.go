package privatelines

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// prefixLookup is a start of a line, with the private file that it names, or "".
type prefixLookup struct {
	text []byte
	file string
}

// namedInSearch returns the private file that a line of a search's results names, in any of their forms, or "".
func (f *Filter) namedInSearch(output string) string {
	if strings.HasPrefix(output, `{"type":"match"`) || strings.HasPrefix(output, `{"type":"context"`) { // rg --json
		return f.privateFile(gjson.Get(output, "data.path.text").Str)
	}
	if file := cmp.Or(f.named(output), f.namedWithinError(output)); file != "" || !f.revisions {
		return file
	}
	_, afterRevision, _ := strings.Cut(output, ":")
	return f.named(afterRevision)
}

// named looks for "FILE:" or, on a line of context, "FILE-".
func (f *Filter) named(output string) string {
	for i, n := 2, 0; i < min(len(output), 1024); i++ { // past a drive's colon
		if output[i] != ':' && output[i] != '-' {
			continue
		}
		if n == len(f.tried) {
			f.tried = append(f.tried, prefixLookup{})
		}
		try := &f.tried[n]
		n++
		if string(try.text) != output[:i] {
			try.text, try.file = append(try.text[:0], output[:i]...), strings.Clone(f.privateFile(output[:i]))
		}
		if output[i] == ':' || try.file != "" && !f.longerName(output, i) {
			return try.file
		}
	}
	return ""
}

// namedWithinError is for a client that merges a command's two outputs as they
// arrive, so that a line can begin anywhere in an error that was still being written.
func (f *Filter) namedWithinError(output string) string {
	program, rest, ok := strings.Cut(output[:min(len(output), 1024)], ": ")
	if !ok || !text.Listed("grep egrep fgrep rg ag ack git find xargs", path.Base(program)) ||
		text.HasAnySuffix(strings.TrimSpace(output), ": No such file or directory", ": Permission denied", ": Is a directory",
			": binary file matches", "(os error 2)", "(os error 13)") {
		return ""
	}
	for i := range len(rest) {
		if file := f.named(rest[i:]); file != "" {
			return file
		}
	}
	return ""
}

// namesOtherFile reports a line that is only the same as a private one, such as a template's.
func (f *Filter) namesOtherFile(output string) bool {
	name, _, ok := strings.Cut(output, ":")
	if !ok || len(f.dirs) == 0 {
		return false
	}
	path := disk.Abs(f.dirs[0], name)
	_, private := f.project.Private(f.project.Locate(path))
	return !private && disk.Exists(f.disk, path)
}

// longerName reports whether the dash at i is part of another file's name, as in ".env-notes.md:1:".
func (f *Filter) longerName(output string, i int) bool {
	n := strings.IndexByte(output[i:], ':')
	return n > 0 && disk.Exists(f.disk, disk.Abs(f.dirs[0], output[:i+n]))
}

func (f *Filter) privateFile(name string) string {
	for _, dir := range f.dirs {
		path := disk.Abs(dir, unquoted(name))
		// The disk is asked only about a name that looks private, or that lies in another checkout.
		at := f.project.LocateWithoutDisk(path)
		if _, inside := disk.Rel(f.project.Root, at.Written); !inside {
			at = f.project.Locate(path)
		}
		if _, ok := f.project.Private(at); ok || f.revisions && f.wasPrivate(at.Written) {
			// A file in an old revision may be gone today.
			if info, err := f.disk.Stat(path); err == nil && !info.IsDir() || err != nil && f.revisions && !strings.Contains(name, " ") {
				return at.Written
			}
		}
	}
	return ""
}
