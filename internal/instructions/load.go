package instructions

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/pattern"
	"enforce/policy"
)

// maxFile is the limit on a file whose text is read.
const maxFile = 4 << 20

const bom = "\ufeff"

// Load reads the instructions in the project's root and what they import. Those
// of subfolders are found among files, the project's relative paths, which may be nil.
func Load(project *policy.Project, files []string) *Set {
	s := &Set{Root: project.Root, project: project}
	loaders := clients(s.Root)
	names := map[string]bool{}
	for _, c := range loaders {
		for _, name := range slices.Concat(c.choices...) {
			names[name] = true
		}
	}
	folders := map[string]bool{"": true}
	for _, file := range files {
		if folder, name := path.Split(file); names[name] && !isFixture(folder) {
			folders[governedFolder(folder)] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for _, c := range loaders {
			for _, name := range c.entries(s.Root, folder) {
				s.add(c, disk.Abs(s.Root, name), Reader{Agent: c.name, Scope: folder}, 0)
			}
		}
	}
	for _, c := range loaders {
		for _, name := range c.ruleFiles(s.Root) {
			r := Reader{Agent: c.name}
			if f := s.file(disk.Abs(s.Root, name)); f != nil && pathsKey().MatchString(frontMatter().FindString(f.Text)) {
				r.Scope = name
			}
			s.add(c, disk.Abs(s.Root, name), r, 0)
		}
	}
	return s
}

var pathsKey = pattern.Lazy(`(?m)^paths:`)

func isFixture(folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool {
		return part == "testdata" || part == "fixtures" || part == "__fixtures__"
	})
}

// add records that a client loads a file, and follows its imports.
func (s *Set) add(c clientLoader, name string, r Reader, hops int) {
	f := s.file(name)
	if f == nil {
		return
	}
	isCoveredBy := func(o Reader) bool { return o.Agent == r.Agent && (o.Scope == r.Scope || o.Scope == "") }
	if i := slices.IndexFunc(f.Readers, isCoveredBy); i >= 0 {
		if r.Via == "" && f.Readers[i].Scope == r.Scope {
			f.Readers[i].Via = ""
		}
		return
	}
	r.Bytes = f.Bytes
	if c.DropsComments && strings.Contains(f.Text, "<!--") {
		r.Bytes -= parse(f.Text).commentBytes()
	} else if c.MaxBytes > 0 {
		r.Bytes = min(r.Bytes, c.MaxBytes)
	}
	f.Readers = append(f.Readers, r)
	if hops == c.ImportDepth {
		return
	}
	for _, m := range c.imports(f.Text) {
		target := disk.Abs(path.Dir(f.Real), m.word)
		if rest, ok := strings.CutPrefix(m.word, "~/"); ok {
			target = disk.Abs(s.project.User.Home, rest)
		}
		// A link's imports may be written from either of its folders.
		if other := disk.Abs(path.Dir(name), m.word); !disk.Exists(disk.OS{}, target) && disk.Exists(disk.OS{}, other) {
			target = other
		}
		_, inside := disk.Rel(s.Root, disk.Clean(target))
		dangling := Import{Place{f.Path, m.line}, m.word}
		if disk.Exists(disk.OS{}, target) {
			s.add(c, disk.Clean(target), Reader{Agent: r.Agent, Scope: r.Scope, Via: f.Path}, hops+1)
		} else if inside && meantAsFile(m.word) && !slices.Contains(s.DanglingImports, dangling) {
			s.DanglingImports = append(s.DanglingImports, dangling)
		}
	}
}

// file returns the set's entry for a path, which it reads if it is new. It is nil for all but a regular file.
func (s *Set) file(name string) *File {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	at := s.project.Locate(name)
	i := slices.IndexFunc(s.Files, func(f *File) bool { return f.Real == at.Real })
	if i < 0 {
		i = len(s.Files)
		s.Files = append(s.Files, s.read(at, int(info.Size())))
	}
	f := s.Files[i]
	if link := s.project.Short(at.Written); link != f.Path && !slices.Contains(f.Links, link) {
		f.Links = append(f.Links, link)
	}
	return f
}

// read takes only the size of a file that is private or outside the project, so that no repository can get it quoted.
func (s *Set) read(at policy.Location, size int) *File {
	f := &File{Path: s.project.Short(at.Real), Real: at.Real, Bytes: size}
	_, inside := disk.Rel(s.Root, at.Real)
	switch {
	case s.project.Sensitive(at):
		f.Unread = "private"
	case !inside:
		f.Unread = "outside the project"
	default:
		saved, err := disk.Read(disk.OS{}, f.Real, maxFile)
		if err == nil {
			f.Text, err = disk.Decode(string(saved))
		}
		f.recoded = f.Text != strings.TrimPrefix(string(saved), bom)
		if err != nil || strings.Contains(f.Text, "\x00") {
			f.Text = ""
			f.Unread = cmp.Or(err, errNotText).Error()
		}
	}
	return f
}

var errNotText = errors.New("not text")
