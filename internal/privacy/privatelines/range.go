package privatelines

import (
	"cmp"
	"slices"
	"strings"

	"enforce/internal/disk"
)

// maxHeading is the length at which git cuts a hunk's heading.
const maxHeading = 80

// inRangeDiff returns the private file whose part of a `git range-diff` has the line, or "".
// That is a diff of two patches, indented, in which "## NAME ##" begins each file.
func (f *Filter) inRangeDiff(line string) string {
	sides := &f.patch.ranges
	body, indented := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "    ")
	if !indented || body == "" {
		*sides = [2]string{}
		return ""
	}
	if heading, ok := strings.CutPrefix(body, "@@ "); ok { // it names the file, and may quote it
		name, _, whole := strings.Cut(heading, ": ")
		file := f.section(name)
		if file == "" && !whole && len(name) >= maxHeading {
			file = f.beginning(name)
		}
		*sides = [2]string{file, file}
		return file
	}
	name, begins := strings.CutPrefix(body[1:], " ## ")
	name, ends := strings.CutSuffix(name, " ##")
	file := ""
	for i, mark := range []byte("-+") {
		if body[0] != ' ' && body[0] != mark {
			continue
		}
		if begins && ends {
			sides[i] = f.section(name)
		}
		file = cmp.Or(file, sides[i])
	}
	return file
}

// section returns the private file that a heading names. Git also takes a line such as "## Database ##" in a file for one.
func (f *Filter) section(heading string) string {
	names, _, _ := strings.Cut(heading, " (")
	for name := range strings.SplitSeq(names, " => ") {
		if file := f.inPatch(name); file != "" {
			return file
		}
	}
	return f.quoted("## " + heading + " ##")
}

// beginning returns a private file whose name begins so: the one that was last named in full, or else one that is there today.
func (f *Filter) beginning(name string) string {
	start := disk.Abs(f.project.Root, name)
	begins := func(file string) bool { return strings.HasPrefix(file, start) }
	if i := slices.IndexFunc(f.patch.ranges[:], begins); i >= 0 {
		return f.patch.ranges[i]
	}
	if f.privateFiles == nil {
		return ""
	}
	files := f.privateFiles()
	if i := slices.IndexFunc(files, begins); i >= 0 {
		return files[i]
	}
	return ""
}
