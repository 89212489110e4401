package instructions

import (
	"context"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"enforce/internal/disk"
	"enforce/internal/pattern"
	"enforce/internal/text"
	"enforce/internal/vcs"
)

// ProjectFiles is a project's files, by their paths from its root.
type ProjectFiles interface {
	AllPaths() []string
	// Hides reports whether a path is private or noise, and so may be made or supplied later.
	Hides(name string) bool
}

// StaleReference is something that a rule names and the project does not have.
type StaleReference struct {
	Place
	// Kind is "path", "command" or "import".
	Kind string `json:"kind"`
	Name string `json:"name"`
	Why  string `json:"why"`
	// Rule is nil for an import.
	Rule *Rule `json:"-"`

	// paths are where a path would be, from the root.
	paths []string
}

// survey looks for what rules name. It keeps quiet unless it is sure that a word is meant as something in this project.
type survey struct {
	root    string
	tree    ProjectFiles
	present index
	deleted func() index
	byName  map[string][]string
	tasks   map[string][]declared
	found   []StaleReference
}

// Stale finds the paths, tasks and imports that are named and not there.
func (s *Set) Stale(ctx context.Context, tree ProjectFiles) []StaleReference {
	if len(s.Files) == 0 {
		return nil
	}
	v := &survey{root: s.Root, tree: tree, present: indexOf(tree.AllPaths()), tasks: map[string][]declared{}}
	v.deleted = sync.OnceValue(func() index {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		return indexOf(vcs.Names(vcs.Git(ctx, s.Root, "", "log", "--diff-filter=D", "--no-renames", "--relative", "--name-only", "-z", "--format=")))
	})
	for _, d := range s.DanglingImports {
		if !strings.Contains(d.Target, ".local.") {
			v.found = append(v.found, StaleReference{Place: d.Place, Kind: "import", Name: "@" + d.Target, Why: "there is no such file", paths: []string{path.Join(path.Dir(d.File), d.Target)}})
		}
	}
	for _, r := range s.Rules() {
		v.rule(r)
	}
	var asked []string
	for _, f := range v.found {
		for _, name := range f.paths {
			asked = append(asked, name, name+"/")
		}
	}
	// What git ignores is made by a build, or by each developer.
	ignored := vcs.Ignored(ctx, s.Root, asked, "--no-index")
	v.found = slices.DeleteFunc(v.found, func(f StaleReference) bool {
		return slices.ContainsFunc(f.paths, func(name string) bool { return ignored[name] || ignored[name+"/"] })
	})
	slices.SortStableFunc(v.found, func(a, b StaleReference) int { return a.compare(b.Place) })
	return slices.CompactFunc(v.found, func(a, b StaleReference) bool { return a.Place == b.Place && a.Name == b.Name })
}

var (
	// absent marks a sentence that knows the thing is not there, or is elsewhere.
	absent = pattern.Lazy(`\b(removed|deleted|dropped|retired|gone|no longer|used to|formerly|previously|renamed|moved|replace[ds]|was|were|there is no|no §|not exist|(re)?creat\w+|reintroduce|if (it |they |there |§ )?(is |are )?(exists?|present|available)|optional(ly)?|upstream|sibling|(that|other|another|separate|their|its own|§) (repo|repository|project|module|checkout))\b|\bno §|§ (repo|repository)\b`)
	// supposed marks one in which a path may be an example, or yet to be made.
	supposed   = pattern.Lazy(`\b(examples?|such as|like|new|add(s|ing)?|generates?|generated (in|into|to|at|by)|writes?|written|outputs?|produces?|emits?|saved?|saves|put|place|go(es)? in|will|would|branch(es)?|named?|copy|cop(ies|ied)|routes?|endpoints?)\b`)
	pathShape  = pattern.Lazy(`^[\pL\pN_.][\pL\pN_./+-]*$`)
	pathSuffix = pattern.Lazy(`(:[\w:.,-]*|#.*|/\.\.\.|/\*\*?(/\*)?(\.\w+)?)$`)
	standIn    = pattern.Lazy(`(?i)(^|[/_.-])(foo|bar|baz|x{1,3}|xyz|n{3,}|y{4}|my|your|some|name|example|path/to|file(name)?)($|[/_.-])|\.\.\.|(?-i:[a-z]Name|My[A-Z]|(^|[/_.-])(YEAR|DATE|ID|SLUG|LANG|LOCALE|MODULE|PACKAGE|FEATURE|COMPONENT|v?X\.Y(\.Z)?)($|[/_.-]))`)
)

const (
	extensions   = ".go .py .js .jsx .mjs .cjs .ts .tsx .rs .rb .java .kt .c .h .cc .cpp .cs .php .swift .vue .sh .sql .md .rst .txt .json .yaml .yml .toml .css .html .proto"
	usualFolders = "src lib app apps packages scripts docs test tests tools config internal .github"
)

func (v *survey) rule(r *Rule) {
	if r.Code {
		v.block(r)
		return
	}
	around := emphasis.Replace(strings.ToLower(r.lead + strings.Join(r.Headings[max(len(r.Headings)-1, 0):], "")))
	for _, s := range r.sentences() {
		if absent().MatchString(s.words) || slices.ContainsFunc(s.spans, func(code string) bool { return text.HasAnyPrefix(code, "../", "~/") }) {
			continue
		}
		for _, code := range s.spans {
			if unsure := supposed().MatchString(s.words+" "+around) || absent().MatchString(around); strings.Contains(code, " ") {
				v.command(r, r.Line, code)
			} else {
				v.path(r, r.Line, code, unsure)
			}
		}
	}
	for _, link := range r.links {
		if u, err := url.Parse(link); err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" && !standIn().MatchString(u.Path) {
			if name := path.Join(path.Dir(r.File), u.Path); !text.HasAnyPrefix(name, "../") && u.Path[0] != '/' {
				v.missing(r, r.Line, u.Path, name, "there is no such file")
			}
		}
	}
}

// path judges a word that may be a path. Where the sentence leaves that unsure, only git's memory of it counts.
func (v *survey) path(r *Rule, line int, word string, unsure bool) {
	written := pathSuffix().ReplaceAllString(word, "")
	name := path.Clean(written)
	isFile, isFolder := text.Listed(extensions, path.Ext(name)), strings.HasSuffix(written, "/") || strings.HasPrefix(word[len(written):], "/")
	if !pathShape().MatchString(written) || name == "." || strings.HasPrefix(name, "..") || !isFile && !isFolder && !strings.Contains(name, "/") || v.exists(r, name) {
		return
	}
	top, _, nested := strings.Cut(name, "/")
	switch {
	case v.deleted().has(name):
		v.missing(r, line, word, name, "it was deleted or moved")
	case unsure || !nested || standIn().MatchString(name):
	case (isFile || isFolder) && text.Listed(usualFolders, top), (isFile || isFolder || text.Listed(usualFolders, top) && path.Ext(name) == "") && v.isFolder(r, top):
		v.missing(r, line, word, name, "there is no such path")
	}
}

func (v *survey) isFolder(r *Rule, name string) bool {
	return slices.ContainsFunc(places(r, name), func(p string) bool { return disk.IsDir(disk.OS{}, disk.Abs(v.root, p)) })
}

func places(r *Rule, name string) []string { return []string{name, path.Join(path.Dir(r.File), name)} }

// exists is generous: a path may be written from any folder, and TypeScript under the name of its output.
func (v *survey) exists(r *Rule, name string) bool {
	return v.present.has(name) || path.Ext(name) == ".js" && v.present.has(strings.TrimSuffix(name, "js")+"ts") || slices.ContainsFunc(places(r, name), func(p string) bool {
		_, err := os.Lstat(disk.Abs(v.root, p))
		return !disk.Missing(err) || v.tree.Hides(p) || v.tree.Hides(p+"/-") || v.inSubmodule(p)
	})
}

// inSubmodule reports whether a path lies in a folder that is listed as one entry, which may not be checked out.
func (v *survey) inSubmodule(name string) bool {
	for name = path.Dir(name); name != "." && name != "/"; name = path.Dir(name) {
		if _, found := slices.BinarySearch(v.tree.AllPaths(), name); found {
			return true
		}
	}
	return false
}

func (v *survey) missing(r *Rule, line int, word, name, why string) {
	if v.exists(r, name) || v.exists(r, path.Clean(word)) {
		return
	}
	if v.byName == nil {
		v.byName = map[string][]string{}
		for _, other := range v.tree.AllPaths() {
			v.byName[path.Base(other)] = append(v.byName[path.Base(other)], other)
		}
	}
	if namesakes := slices.DeleteFunc(slices.Clone(v.byName[path.Base(name)]), v.tree.Hides); len(namesakes) == 1 {
		why += "; perhaps " + namesakes[0]
	}
	v.found = append(v.found, StaleReference{Place{r.File, line}, "path", word, why, r, places(r, name)})
}
