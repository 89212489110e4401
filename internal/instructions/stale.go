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

// staleFinder looks for what rules name. It reports nothing unless it is sure that a word is meant as something in this project.
type staleFinder struct {
	root    string
	files   ProjectFiles
	present pathIndex
	deleted func() pathIndex
	byName  map[string][]string
	tasks   map[string][]manifestTasks
	found   []StaleReference
}

// Stale finds the paths, tasks and imports that are named and not there.
func (s *Set) Stale(ctx context.Context, tree ProjectFiles) []StaleReference {
	if len(s.Files) == 0 {
		return nil
	}
	finder := &staleFinder{root: s.Root, files: tree, present: newPathIndex(tree.AllPaths()), tasks: map[string][]manifestTasks{}}
	finder.deleted = sync.OnceValue(func() pathIndex {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		log := vcs.Git(ctx, s.Root, "", "log", "--diff-filter=D", "--no-renames", "--relative", "--name-only", "-z", "--format=")
		return newPathIndex(vcs.Names(log))
	})
	for _, d := range s.DanglingImports {
		if !strings.Contains(d.Target, ".local.") {
			finder.found = append(finder.found, StaleReference{
				Place: d.Place, Kind: "import", Name: "@" + d.Target, Why: "there is no such file",
				paths: []string{path.Join(path.Dir(d.File), d.Target)},
			})
		}
	}
	for _, r := range s.Rules() {
		finder.checkRule(r)
	}
	var asked []string
	for _, f := range finder.found {
		for _, name := range f.paths {
			asked = append(asked, name, name+"/")
		}
	}
	// What git ignores is made by a build, or by each developer.
	ignored := vcs.Ignored(ctx, s.Root, asked, "--no-index")
	finder.found = slices.DeleteFunc(finder.found, func(f StaleReference) bool {
		return slices.ContainsFunc(f.paths, func(name string) bool { return ignored[name] || ignored[name+"/"] })
	})
	slices.SortStableFunc(finder.found, func(a, b StaleReference) int { return a.compare(b.Place) })
	return slices.CompactFunc(finder.found, func(a, b StaleReference) bool { return a.Place == b.Place && a.Name == b.Name })
}

var (
	// absenceWord marks a sentence that knows the thing is not there, or is elsewhere.
	absenceWord = pattern.Lazy(`\b(removed|deleted|dropped|retired|gone|no longer|used to|formerly|previously|renamed|moved|` +
		`replace[ds]|was|were|there is no|no §|not exist|(re)?creat\w+|reintroduce|` +
		`if (it |they |there |§ )?(is |are )?(exists?|present|available)|optional(ly)?|upstream|sibling|` +
		`(that|other|another|separate|their|its own|§) (repo|repository|project|module|checkout))\b|\bno §|§ (repo|repository)\b`)
	// exampleWord marks one in which a path may be an example, or yet to be made.
	exampleWord = pattern.Lazy(`\b(examples?|such as|like|new|add(s|ing)?|generates?|generated (in|into|to|at|by)|writes?|written|` +
		`outputs?|produces?|emits?|saved?|saves|put|place|go(es)? in|will|would|` +
		`branch(es)?|named?|copy|cop(ies|ied)|routes?|endpoints?)\b`)
	pathShape       = pattern.Lazy(`^[\pL\pN_.][\pL\pN_./+-]*$`)
	pathSuffix      = pattern.Lazy(`(:[\w:.,-]*|#.*|/\.\.\.|/\*\*?(/\*)?(\.\w+)?)$`)
	placeholderName = pattern.Lazy(`(?i)(^|[/_.-])(foo|bar|baz|x{1,3}|xyz|n{3,}|y{4}|my|your|some|` +
		`name|example|path/to|file(name)?)($|[/_.-])|\.\.\.|` +
		`(?-i:[a-z]Name|My[A-Z]|(^|[/_.-])(YEAR|DATE|ID|SLUG|LANG|LOCALE|MODULE|PACKAGE|FEATURE|COMPONENT|v?X\.Y(\.Z)?)($|[/_.-]))`)
)

const (
	extensions = ".go .py .js .jsx .mjs .cjs .ts .tsx .rs .rb .java .kt .c .h .cc .cpp .cs .php .swift " +
		".vue .sh .sql .md .rst .txt .json .yaml .yml .toml .css .html .proto"
	usualFolders = "src lib app apps packages scripts docs test tests tools config internal .github"
)

func (finder *staleFinder) checkRule(r *Rule) {
	if r.Code {
		finder.checkCodeBlock(r)
		return
	}
	around := emphasis.Replace(strings.ToLower(r.introduction + strings.Join(r.Headings[max(len(r.Headings)-1, 0):], "")))
	for _, s := range r.sentences() {
		leavesProject := slices.ContainsFunc(s.spans, func(code string) bool { return text.HasAnyPrefix(code, "../", "~/") })
		if leavesProject || absenceWord().MatchString(s.words) {
			continue
		}
		unsure := exampleWord().MatchString(s.words+" "+around) || absenceWord().MatchString(around)
		for _, code := range s.spans {
			if strings.Contains(code, " ") {
				finder.checkCommandLine(r, r.Line, code)
			} else {
				finder.checkPath(r, r.Line, code, unsure)
			}
		}
	}
	for _, link := range r.links {
		finder.checkLink(r, link)
	}
}

// checkLink looks for the file that a relative link leads to.
func (finder *staleFinder) checkLink(r *Rule, link string) {
	u, err := url.Parse(link)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return
	}
	name := path.Join(path.Dir(r.File), u.Path)
	isInProject := u.Path != "" && u.Path[0] != '/' && !strings.HasPrefix(name, "../")
	if isInProject && !placeholderName().MatchString(u.Path) {
		finder.reportIfMissing(r, r.Line, u.Path, name, "there is no such file")
	}
}

// checkPath judges a word that may be a path. Where the sentence leaves that unsure, it counts only if git has deleted it.
func (finder *staleFinder) checkPath(r *Rule, line int, word string, unsure bool) {
	written := pathSuffix().ReplaceAllString(word, "")
	name := path.Clean(written)
	isFile := text.Listed(extensions, path.Ext(name))
	isFolder := strings.HasSuffix(written, "/") || strings.HasPrefix(word[len(written):], "/")
	top, _, nested := strings.Cut(name, "/")
	looksLikePath := pathShape().MatchString(written) && (isFile || isFolder || nested)
	if !looksLikePath || name == "." || strings.HasPrefix(name, "..") || finder.exists(r, name) {
		return
	}
	inUsualFolder := text.Listed(usualFolders, top)
	switch {
	case finder.deleted().has(name):
		finder.reportIfMissing(r, line, word, name, "it was deleted or moved")
	case unsure || !nested || placeholderName().MatchString(name):
	case (isFile || isFolder) && (inUsualFolder || finder.isFolder(r, top)), inUsualFolder && path.Ext(name) == "" && finder.isFolder(r, top):
		finder.reportIfMissing(r, line, word, name, "there is no such path")
	}
}

func (finder *staleFinder) isFolder(r *Rule, name string) bool {
	return slices.ContainsFunc(candidatePaths(r, name), func(p string) bool { return disk.IsDir(disk.OS{}, disk.Abs(finder.root, p)) })
}

func candidatePaths(r *Rule, name string) []string {
	return []string{name, path.Join(path.Dir(r.File), name)}
}

// exists is generous: a path may be written from any folder, and TypeScript under the name of its output.
func (finder *staleFinder) exists(r *Rule, name string) bool {
	isTypeScript := path.Ext(name) == ".js" && finder.present.has(strings.TrimSuffix(name, "js")+"ts")
	return finder.present.has(name) || isTypeScript || slices.ContainsFunc(candidatePaths(r, name), func(p string) bool {
		_, err := os.Lstat(disk.Abs(finder.root, p))
		return !disk.Missing(err) || finder.files.Hides(p) || finder.files.Hides(p+"/-") || finder.inSubmodule(p)
	})
}

// inSubmodule reports whether a path lies in a folder that is listed as one entry, which may not be checked out.
func (finder *staleFinder) inSubmodule(name string) bool {
	for name = path.Dir(name); name != "." && name != "/"; name = path.Dir(name) {
		if _, found := slices.BinarySearch(finder.files.AllPaths(), name); found {
			return true
		}
	}
	return false
}

func (finder *staleFinder) reportIfMissing(r *Rule, line int, word, name, why string) {
	if finder.exists(r, name) || finder.exists(r, path.Clean(word)) {
		return
	}
	if finder.byName == nil {
		finder.byName = map[string][]string{}
		for _, other := range finder.files.AllPaths() {
			finder.byName[path.Base(other)] = append(finder.byName[path.Base(other)], other)
		}
	}
	if namesakes := slices.DeleteFunc(slices.Clone(finder.byName[path.Base(name)]), finder.files.Hides); len(namesakes) == 1 {
		why += "; perhaps " + namesakes[0]
	}
	finder.found = append(finder.found, StaleReference{Place{r.File, line}, "path", word, why, r, candidatePaths(r, name)})
}
