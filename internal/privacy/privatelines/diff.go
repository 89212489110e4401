package privatelines

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy/shell"
)

// diffPosition is where in a run of unified diffs the output has got to.
type diffPosition struct {
	// dir is where the command ran, and words means that changes are marked within lines.
	dir   string
	words bool
	// margin is the width of what stands before each line, such as a graph.
	margin int
	// file is the private one whose diff has begun, and from the one that the last "---" line named.
	file, from string
	// old and new count the lines that its hunk still has. Without counted, no hunk's heading has said.
	old, new int
	counted  bool
	// ranged means that output may be a range-diff, and ranges has the private file that each of its two patches has got to.
	ranged bool
	ranges [2]string
}

// ForScript is [ForSearch] for a command line. It also covers the diffs that it prints.
func ForScript(in Sources, script *shell.Script) *Filter {
	f := ForSearch(in, script.ShownFiles)
	diffs, cut := false, false
	for _, look := range slices.Concat(script.ShownPrograms, script.ShownFiles) {
		if look.Kind == shell.Program && text.Listed("git gh diff", look.Command.Name) || text.HasAnySuffix(look.Path, ".patch", ".diff") {
			diffs, cut = true, cut || look.Tail || look.Skip > 0 || look.LinesSelected
		}
	}
	if !diffs {
		return f
	}
	f = cmp.Or(f, newFilter(in, script.ShownFiles))
	f.patch = &diffPosition{dir: cmp.Or(script.Dir, in.Project.Root)}
	f.patch.words = text.ContainsAny(script.MainCommand, " --word-diff", " --color-words")
	for _, look := range script.ShownFiles {
		if file := disk.Clean(look.Path); look.Kind == shell.File && f.wasPrivate(file) {
			f.revisionShown = file
		}
	}
	f.patch.ranged = strings.Contains(script.MainCommand, "range-diff")
	if f.patch.ranged || cut && text.ContainsAny(script.MainCommand, "diff", " show", " -p") { // a line may come without the name of its file
		f.learn(in.Project.Root, false)
	}
	return f
}

// inDiff returns the private file whose hunk has the line, or "". That file may have been deleted since.
func (f *Filter) inDiff(line string) string {
	p := f.patch
	if p.ranged {
		if file := f.inRangeDiff(line); file != "" {
			return file
		}
	}
	if at, begins := p.fileHeading(line); begins {
		*p = diffPosition{dir: p.dir, words: p.words, ranged: p.ranged, margin: at}
		return ""
	}
	line = strings.TrimRight(line[min(p.margin, len(line)):], "\r\n")
	switch {
	case p.file != "" && strings.HasPrefix(line, "@@"):
		p.begin(line)
		return p.file // git ends it with an earlier line of the file
	case p.old+p.new > 0 && p.continues(line):
		return p.file
	case strings.HasPrefix(line, "--- "):
		p.file, p.from = "", f.patched(line)
	case strings.HasPrefix(line, "+++ "):
		p.file, p.from, p.counted = cmp.Or(f.patched(line), p.from), "", false
	case !p.counted && p.looksLikeHunk(line):
		return p.file
	case !strings.HasPrefix(line, `\`):
		p.file = ""
	}
	p.old, p.new = 0, 0
	return ""
}

// fileHeading reports a line that begins the diff of a file, and the width of the margin before it.
func (p *diffPosition) fileHeading(line string) (margin int, begins bool) {
	margin = strings.Index(line[:min(len(line), 100)], "diff --")
	if margin < 0 || strings.Trim(line[:margin], "|/\\_* \t0123456789") != "" {
		return 0, false
	}
	inHunk := p.old+p.new > 0 && !p.words
	return margin, margin == 0 || !inHunk
}

// looksLikeHunk is for lines that no heading has counted: those of a merge, or those that a grep has left.
func (p *diffPosition) looksLikeHunk(line string) bool {
	return text.HasAnyPrefix(line, "+", "-", " +", " -") || p.file != "" && strings.HasPrefix(line, "  ")
}

// begin reads a heading such as "@@ -3,7 +3,8 @@".
func (p *diffPosition) begin(heading string) {
	words := strings.Fields(heading)
	p.counted = len(words) > 3 && words[0] == "@@"
	if !p.counted {
		return
	}
	for i, count := range [...]*int{&p.old, &p.new} {
		_, lines, _ := strings.Cut(words[1+i], ",")
		*count, _ = strconv.Atoi(cmp.Or(lines, "1")) // what is no number begins no hunk
	}
}

// continues counts a line of the hunk, or reports that it is none.
func (p *diffPosition) continues(line string) bool {
	switch mark := (line + " ")[0]; {
	case p.words: // a line may stand for one of each side, so the hunk can end early
		p.old--
		return !strings.HasPrefix(line, "commit ")
	case mark == ' ':
		p.old, p.new = p.old-1, p.new-1
	case mark == '-':
		p.old--
	case mark == '+':
		p.new--
	default:
		return mark == '\\'
	}
	return true
}

// patched returns the private file that a "---" or "+++" line names, or "".
func (f *Filter) patched(line string) string {
	name, _, _ := strings.Cut(line[len("+++ "):], "\t")
	name = unquoted(name)
	if prefix, rest, _ := strings.Cut(name, "/"); len(prefix) == 1 { // as git's are, unless it is told to use none
		return cmp.Or(f.inPatch(rest), f.inPatch(name))
	}
	return f.inPatch(name)
}

// inPatch returns the private file that has a name, from the root or from where the command ran, or "".
func (f *Filter) inPatch(name string) string {
	for _, dir := range [...]string{f.project.Root, f.patch.dir} {
		if file := disk.Clean(disk.Abs(dir, name)); f.project.NamedPrivate(file) || f.wasPrivate(file) {
			return strings.Clone(file)
		}
	}
	return ""
}

// unquoted reads a name as git writes one with unusual characters.
func unquoted(name string) string {
	if strings.HasPrefix(name, `"`) {
		if plain, err := strconv.Unquote(name); err == nil {
			return plain
		}
	}
	return name
}
