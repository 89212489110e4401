// Package instructions reads the files that agents load as standing orders:
// CLAUDE.md, AGENTS.md, GEMINI.md and what they import. It knows who loads each,
// which rules they hold, and which of those are repeated or out of date.
package instructions

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/policy"
)

// maxFile is the limit on a file whose text is read.
const maxFile = 4 << 20

const bom = "\ufeff"

// File is one instruction file, under however many names.
type File struct {
	// Path is relative to the project's root, if the file lies inside. Links has its other names.
	Path  string   `json:"path"`
	Links []string `json:"links,omitempty"`
	Bytes int      `json:"bytes"`
	// Readers has an entry for each agent and scope in which the file is loaded.
	Readers []Reader `json:"readers"`
	// Unread says why there is no Text: the file is private, say, or outside the project.
	Unread string `json:"unread,omitempty"`
	Text   string `json:"-"`
	// Real is the absolute path, with links resolved.
	Real string `json:"-"`

	// recoded means that Text is not the bytes that are saved, as for UTF-16.
	recoded bool
}

// Reader is an agent that loads a file.
type Reader struct {
	Agent string `json:"agent"`
	// Scope is "" if every session loads the file. Otherwise it is the folder, with a
	// slash at its end, in which the agent must work, or the rule file whose paths must match.
	Scope string `json:"scope,omitempty"`
	// Via is the file that imports it; "" if the agent looks for it by name.
	Via string `json:"via,omitempty"`
	// Bytes is how much of it the agent is sent.
	Bytes int `json:"bytes"`
}

// Agents returns the names of those that load the file.
func (f *File) Agents() []string {
	var names []string
	for _, r := range f.Readers {
		if !slices.Contains(names, r.Agent) {
			names = append(names, r.Agent)
		}
	}
	return names
}

// Caveats says what of the file is not audited, or not sent.
func (f *File) Caveats() (notes []string) {
	if f.Unread != "" {
		notes = append(notes, f.Path+" is loaded, but only its size was taken: "+f.Unread+".")
	}
	if f.Bytes > CodexLimit && slices.Contains(f.Agents(), "codex") {
		notes = append(notes, "By default Codex loads only the first 32 KB of "+f.Path+".")
	}
	return notes
}

// Always returns how many of the file's bytes every session of the agent is sent.
func (f *File) Always(agent string) int {
	for _, r := range f.Readers {
		if r.Agent == agent && r.Scope == "" {
			return r.Bytes
		}
	}
	return 0
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func (p Place) compare(q Place) int { return cmp.Or(cmp.Compare(p.File, q.File), p.Line-q.Line) }

// Import is a file that another names with "@".
type Import struct {
	Place
	Target string
}

// Set is a project's instruction files.
type Set struct {
	Root  string
	Files []*File
	// Dangling has the imports that lead nowhere.
	Dangling []Import

	project *policy.Project
	rules   []*Rule
}

// Always returns how many bytes of instructions every session of the agent is sent.
func (s *Set) Always(agent string) (bytes int) {
	for _, f := range s.Files {
		bytes += f.Always(agent)
	}
	return bytes
}

// Load reads the instructions in the project's root and what they import. Those
// of subfolders are found among files, the project's relative paths, which may be nil.
func Load(project *policy.Project, files []string) *Set {
	s := &Set{Root: project.Root, project: project}
	agents, names, folders := clients(s.Root), map[string]bool{}, map[string]bool{"": true}
	for _, c := range agents {
		for _, name := range slices.Concat(c.choices...) {
			names[name] = true
		}
	}
	for _, file := range files {
		if folder, name := path.Split(file); names[name] && !isFixture(folder) {
			folders[strings.TrimSuffix(folder, ".claude/")] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for _, c := range agents {
			for _, name := range c.entries(s.Root, folder) {
				s.add(c, disk.Abs(s.Root, name), Reader{Agent: c.name, Scope: folder}, 0)
			}
		}
	}
	for _, name := range ruleFiles(s.Root) {
		r := Reader{Agent: agents[0].name}
		if f := s.file(disk.Abs(s.Root, name)); f != nil && pathsKey.MatchString(frontMatter.FindString(f.Text)) {
			r.Scope = name
		}
		s.add(agents[0], disk.Abs(s.Root, name), r, 0)
	}
	return s
}

var pathsKey = regexp.MustCompile(`(?m)^paths:`)

func isFixture(folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(part string) bool {
		return part == "testdata" || part == "fixtures" || part == "__fixtures__"
	})
}

// add records that a client loads a file, and follows its imports.
func (s *Set) add(c client, name string, r Reader, hops int) {
	f := s.file(name)
	if f == nil {
		return
	}
	if i := slices.IndexFunc(f.Readers, func(o Reader) bool { return o.Agent == r.Agent && (o.Scope == r.Scope || o.Scope == "") }); i >= 0 {
		if r.Via == "" && f.Readers[i].Scope == r.Scope {
			f.Readers[i].Via = ""
		}
		return
	}
	if r.Bytes = f.Bytes; c.dropsComments && strings.Contains(f.Text, "<!--") {
		r.Bytes -= parse(f.Text).commentBytes()
	} else if c.name == "codex" {
		r.Bytes = min(r.Bytes, CodexLimit)
	}
	if f.Readers = append(f.Readers, r); hops == c.hops {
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
		if dangling := (Import{Place{f.Path, m.line}, m.word}); disk.Exists(disk.OS{}, target) {
			s.add(c, disk.Clean(target), Reader{Agent: r.Agent, Scope: r.Scope, Via: f.Path}, hops+1)
		} else if inside && meantAsFile(m.word) && !slices.Contains(s.Dangling, dangling) {
			s.Dangling = append(s.Dangling, dangling)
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
		i, s.Files = len(s.Files), append(s.Files, s.read(at, int(info.Size())))
	}
	f := s.Files[i]
	if link := s.project.Short(at.Written); link != f.Path && !slices.Contains(f.Links, link) {
		f.Links = append(f.Links, link)
	}
	return f
}

// read takes only the size of what a repository has no business having us quote.
func (s *Set) read(at policy.Location, size int) *File {
	f := &File{Path: s.project.Short(at.Real), Real: at.Real, Bytes: size}
	rel, inside := disk.Rel(s.Root, at.Real)
	_, private := s.project.Private(at)
	_, byDefault := policy.Rules{{Text: policy.DefaultPrivate()}}.Covers(policy.Query{Path: rel})
	switch {
	case private || byDefault:
		f.Unread = "private"
	case !inside:
		f.Unread = "outside the project"
	default:
		saved, err := disk.Read(disk.OS{}, f.Real, maxFile)
		if err == nil {
			f.Text, err = disk.Decode(string(saved))
		}
		if f.recoded = f.Text != strings.TrimPrefix(string(saved), bom); err != nil || strings.Contains(f.Text, "\x00") {
			f.Text, f.Unread = "", cmp.Or(err, errNotText).Error()
		}
	}
	return f
}

var errNotText = errors.New("not text")
