package private

import (
	"cmp"
	"strings"
)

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
		name, _, _ := strings.Cut(heading, ": ")
		file := f.section(name)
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
