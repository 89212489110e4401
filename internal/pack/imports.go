package pack

import (
	"cmp"
	"go/doc"
	"path"
	"slices"
	"strings"

	"enforce/internal/parallel"
	"enforce/internal/pattern"
	"enforce/internal/text"
)

// source is what reading a file told of it.
type source struct {
	lines     int
	generated bool
	// compiled means that it was made from a source that may not be here.
	compiled bool
	// entry means that a program starts in it, or that a manifest names it as the way in.
	entry bool
	// about describes its folder.
	about string
	// declares has its top-level names, in Go.
	declares []string
	needs    []need
}

// need is an import as it is written, with the names that are taken from it.
type need struct {
	from  string
	names []string
}

// maxScanned is the limit on the files that one question reads.
const maxScanned = 20000

// nearest returns at most maxScanned of the files: the recently changed, then those nearest the root.
func (r *Repo) nearest(files []*file) []*file {
	if len(files) <= maxScanned {
		return files
	}
	r.unscanned = max(r.unscanned, len(files)-maxScanned)
	slices.SortStableFunc(files, func(a, b *file) int {
		return cmp.Or(b.commits-a.commits, strings.Count(a.path, "/")-strings.Count(b.path, "/"))
	})
	return files[:maxScanned]
}

func (r *Repo) where(keep func(*file) bool) []*file {
	return slices.DeleteFunc(slices.Clone(r.files), func(f *file) bool { return !keep(f) })
}

// countImports reads the source files, those in the folder before any other, and credits each with its users.
func (r *Repo) countImports(folder string) {
	files := r.where(func(f *file) bool { return f.kind == code })
	if len(files) > maxScanned && folder != "" {
		r.unscanned = len(files)
		files = r.where(func(f *file) bool { return f.kind == code && strings.HasPrefix(f.path, folder) })
		r.unscanned -= min(len(files), maxScanned)
	}
	files = r.nearest(files)
	parallel.For(len(files), func(i int) { files[i].scan(r.read(files[i].path)) })
	golang, script, python := r.goResolver(files), r.scriptResolver(), r.pythonResolver()
	for _, f := range files {
		if f.about != "" {
			r.about[folderOf(f.path)] = f.about
		}
		resolve := script
		switch language(f.path) {
		case "Go":
			resolve = golang
		case "Python":
			resolve = python
		case "C", "C++":
			resolve = r.resolveInclude
		}
		used := map[*file][]string{}
		for _, n := range f.needs {
			resolve(f, n, func(target *file, names ...string) { used[target] = append(used[target], names...) })
		}
		delete(used, f)
		for target, names := range used {
			target.users++
			if target.wanted == nil {
				target.wanted = map[string]int{}
			}
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				target.wanted[name]++
			}
		}
	}
}

// resolver tells use of each file that an import leads to.
type resolver func(importer *file, n need, use func(target *file, names ...string))

func (f *file) scan(content string) {
	f.lines = strings.Count(content, "\n")
	if content != "" && !strings.HasSuffix(content, "\n") {
		f.lines++
	}
	head := content[:min(len(content), 600)]
	f.generated = text.ContainsAny(head, "DO NOT EDIT", "@generated") || len(content) > 400*f.lines
	if f.generated {
		return
	}
	switch language(f.path) {
	case "Go":
		f.scanGo(content)
	case "Python":
		f.scanPython(content)
	case "JavaScript", "TypeScript", "Vue", "Svelte", "Astro":
		f.scanScript(content)
	case "C", "C++":
		for line := range strings.Lines(content) {
			if rest, ok := strings.CutPrefix(line, `#include "`); ok {
				name, _, _ := strings.Cut(rest, `"`)
				f.needs = append(f.needs, need{from: strings.Clone(name)})
			}
		}
	}
}

func (r *Repo) resolveInclude(importer *file, n need, use func(*file, ...string)) {
	if f := r.first(path.Join(path.Dir(importer.path), n.from), n.from, "include/"+n.from, "src/"+n.from); f != nil {
		use(f)
	}
}

// first returns the first of the paths that is a file of the repository.
func (r *Repo) first(paths ...string) *file {
	for _, name := range paths {
		if f := r.byPath[name]; f != nil {
			return f
		}
	}
	return nil
}

// folderOf returns "" for a file in the root, and otherwise its folder with a slash.
func folderOf(name string) string {
	folder, _ := path.Split(strings.TrimSuffix(name, "/"))
	return folder
}

var identifier = pattern.Lazy(`^[A-Za-z_$][\w$]*`)

// importedNames reads a list such as "a, b as c, type D".
func importedNames(list string) []string {
	var names []string
	for item := range strings.SplitSeq(list, ",") {
		if name := identifier().FindString(strings.TrimPrefix(strings.TrimSpace(item), "type ")); name != "" && name != "default" {
			names = append(names, strings.Clone(name))
		}
	}
	return names
}

func firstSentence(comment string) string { return new(doc.Package).Synopsis(comment) }
