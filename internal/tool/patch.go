package tool

import (
	"strconv"
	"strings"

	"enforce/internal/disk"
)

// Hunk collects the lines of one hunk of a diff.
type Hunk struct{ old, new strings.Builder }

// Add takes a line with its mark and without its end.
func (h *Hunk) Add(line string) {
	if line == "" { // an empty line of context that lost its space
		line = " "
	}
	if line[0] == ' ' || line[0] == '-' {
		h.old.WriteString(line[1:])
		h.old.WriteByte('\n')
	}
	if line[0] == ' ' || line[0] == '+' {
		h.new.WriteString(line[1:])
		h.new.WriteByte('\n')
	}
}

// Edit returns the hunk as an edit at the given line.
func (h *Hunk) Edit(line int) Edit { return Edit{Old: h.old.String(), New: h.new.String(), Line: line} }

// Hunks reads one file's unified diff, or the like with "@@" lines that give no position.
func Hunks(diff string) []Edit {
	var edits []Edit
	var hunk Hunk
	start := 0
	flush := func() {
		if edit := hunk.Edit(start); edit.Old != edit.New {
			edits = append(edits, edit)
		}
		hunk = Hunk{}
		start = 0
	}
	if at := strings.Index(diff, "\n@@"); at >= 0 && (strings.HasPrefix(diff, "--- ") || strings.HasPrefix(diff, "Index: ")) {
		diff = diff[at+1:]
	}
	for line := range strings.Lines(diff) {
		line = strings.TrimSuffix(line, "\n")
		if !strings.HasPrefix(line, "@@") {
			hunk.Add(line)
			continue
		}
		flush()
		if _, position, ok := strings.Cut(line, " +"); ok && strings.HasPrefix(line, "@@ -") {
			start, _ = strconv.Atoi(position[:len(position)-len(strings.TrimLeft(position, "0123456789"))])
		}
	}
	flush()
	return edits
}

// PatchedFile is one file of an apply_patch text.
type PatchedFile struct {
	Path, MovedTo    string
	Created, Deleted bool
	Edits            []Edit
}

// Patch reads the "*** Begin Patch" format, whose paths are relative to dir.
func Patch(patch, dir string) []PatchedFile {
	var files []PatchedFile
	for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
		header, body, _ := strings.Cut(section, "\n")
		verb, name, _ := strings.Cut(strings.TrimSpace(header), ": ")
		file := disk.Clean(disk.Abs(dir, name))
		switch {
		case verb == "Add File":
			var hunk Hunk
			for line := range strings.Lines(body) {
				hunk.Add(strings.TrimSuffix(line, "\n"))
			}
			files = append(files, PatchedFile{Path: file, Created: true, Edits: []Edit{{New: hunk.new.String(), Whole: true}}})
		case verb == "Delete File":
			files = append(files, PatchedFile{Path: file, Deleted: true})
		case verb == "Update File":
			files = append(files, PatchedFile{Path: file, Edits: Hunks(body)})
		case verb == "Move to" && len(files) > 0:
			files[len(files)-1].MovedTo = file
			files[len(files)-1].Edits = Hunks(body)
		}
	}
	return files
}
