package privatelines

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
	"enforce/internal/text"
	"enforce/policy/shell"
)

const (
	// minLine is the shortest line that is recognised by its content.
	minLine = 6
	maxFile = 256 << 10
	// outsideEntries is how many folder entries are examined under a search outside the project, which may be of the whole disk.
	outsideEntries = 20000
)

// knownLines is the lines that are known without their file's name.
type knownLines struct {
	privateFiles func() []string
	// looks are those of the call, and alsoShown the text of the other files that it shows by name.
	looks     []shell.OutputPart
	alsoShown []string
	learnt    map[string]bool
	// lines has the known lines by how they end.
	lines map[[minLine]byte][]knownLine
	all   []knownLine
	// parts means that output may hold only a part of a line.
	parts bool
	// within has the places in all of the lines that have some bytes anywhere in them. It is filled when first needed.
	within map[[minLine]byte][]int
}

// knownLine is one of a private file's, without the white space around it.
type knownLine struct {
	text, file string
	indented   bool
}

// learn reads the private files under dir. Most lines of settings stand in other files too, so it keeps only those with a secret.
// Of a file that the user has made private it also keeps those that are no settings, or if the call searched it, all.
func (f *Filter) learn(dir string, searched bool) {
	if f.privateFiles == nil || f.learnt[dir] {
		return
	}
	if f.learnt == nil {
		f.learnt, f.lines = map[string]bool{}, map[[minLine]byte][]knownLine{}
		f.alsoShown = f.readShown()
	}
	f.learnt[dir] = true
	for _, file := range f.privateUnder(dir) {
		if !f.learnt[file] {
			f.learnt[file] = true
			f.read(file, searched)
		}
	}
}

func (f *Filter) readShown() (texts []string) {
	for _, look := range f.looks {
		if look.Kind == shell.File && !f.project.NamedPrivate(look.Path) {
			shown, _ := disk.ReadText(f.disk, look.Path, maxFile) // what cannot be read was not shown
			texts = append(texts, shown)
		}
	}
	return texts
}

func (f *Filter) privateUnder(dir string) (files []string) {
	resolved := disk.Real(f.disk, dir)
	_, inProject := disk.Rel(f.project.Root, resolved)
	for _, file := range f.privateFiles() {
		if _, inside := disk.Rel(resolved, file); inside {
			files = append(files, file)
		}
	}
	if inProject && !f.project.NoisyFolder(f.project.LocateWithoutDisk(resolved)) {
		return files
	}
	for queue, left := []string{resolved}, outsideEntries; len(queue) > 0 && left > 0; queue = queue[1:] {
		entries, _ := f.disk.ReadDir(queue[0]) // what cannot be listed was not searched
		left -= 10 + len(entries)
		for _, entry := range entries {
			switch file := disk.Abs(queue[0], entry.Name()); {
			case entry.IsDir() && !text.Listed(".git node_modules", path.Base(file)):
				queue = append(queue, file)
			case !entry.IsDir() && f.project.NamedPrivate(file):
				files = append(files, file)
			}
		}
	}
	return files
}

func (f *Filter) read(file string, searched bool) {
	at := f.project.Locate(file)
	rule, private := f.project.Private(at)
	if !private {
		return
	}
	examined, _ := f.project.Examine(at)
	whole, _ := disk.ReadText(f.disk, file, maxFile) // the values of a larger one are masked all the same
	for written := range strings.Lines(whole) {
		l := knownLine{strings.TrimSpace(written), file, written[0] == ' '}
		if len(l.text) < minLine {
			continue
		}
		isUsers := !rule.Suspicion() && (searched || !isSetting(l.text))
		isShown := slices.ContainsFunc(f.alsoShown, func(shown string) bool { return strings.Contains(shown, l.text) })
		mayBeSecret := hasValue(l.text, examined.Values) || searched && isSetting(l.text) && secret.InFile(file, l.text).Weak
		isHeading := f.patch != nil && f.patch.ranged && strings.HasPrefix(l.text, "## ") // which git takes for a file's name
		if (isUsers || mayBeSecret || isHeading) && !isShown {
			f.lines[ending(l.text)] = append(f.lines[ending(l.text)], l)
			f.all = append(f.all, l)
		}
	}
}

func hasValue(line string, values []secret.Value) bool {
	return slices.ContainsFunc(values, func(v secret.Value) bool { return !v.Doubtful && strings.Contains(line, v.Text) })
}

// isSetting reports a line such as PORT=3000 or "kind: Secret".
func isSetting(line string) bool {
	sign := strings.IndexAny(line, "=:")
	return sign > 0 && !strings.ContainsAny(strings.Trim(strings.TrimPrefix(line[:sign], "export "), "- "), " ,")
}

func ending(s string) (end [minLine]byte) {
	copy(end[:], s[len(s)-minLine:])
	return end
}
