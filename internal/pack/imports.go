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

// scanResult is what a scan of a file's content found.
type scanResult struct {
	lines     int
	generated bool
	// compiled means that it was made from a source that may not be here.
	compiled bool
	// isEntryPoint means that a program starts in it, or that a manifest names it as the entry point.
	isEntryPoint bool
	// folderDescription describes its folder.
	folderDescription string
	// declares has its top-level names, in Go.
	declares []string
	imports  []importSpec
}

// importSpec is an import as it is written, with the names that are taken from it.
type importSpec struct {
	from  string
	names []string
}

// maxScanned is the limit on the files that one ranking reads.
const maxScanned = 20000

// limitToScan returns at most maxScanned of the files: the recently changed, then those nearest the root.
func (r *Repo) limitToScan(files []*repoFile) []*repoFile {
	if len(files) <= maxScanned {
		return files
	}
	r.unscanned = max(r.unscanned, len(files)-maxScanned)
	slices.SortStableFunc(files, func(a, b *repoFile) int {
		return cmp.Or(b.commits-a.commits, strings.Count(a.path, "/")-strings.Count(b.path, "/"))
	})
	return files[:maxScanned]
}

func (r *Repo) filesWhere(keep func(*repoFile) bool) []*repoFile {
	return slices.DeleteFunc(slices.Clone(r.files), func(f *repoFile) bool { return !keep(f) })
}

// countImports reads the source files, those in the folder before any other, and counts the users of each.
func (r *Repo) countImports(folder string) {
	files := r.filesWhere(func(f *repoFile) bool { return f.kind == code })
	if len(files) > maxScanned && folder != "" {
		r.unscanned = len(files)
		files = r.filesWhere(func(f *repoFile) bool { return f.kind == code && strings.HasPrefix(f.path, folder) })
		r.unscanned -= min(len(files), maxScanned)
	}
	files = r.limitToScan(files)
	parallel.For(len(files), func(i int) { files[i].scan(r.read(files[i].path)) })
	golang := r.goResolver(files)
	script := r.javaScriptResolver()
	python := r.pythonResolver()
	for _, f := range files {
		if f.folderDescription != "" {
			r.descriptions[folderOf(f.path)] = f.folderDescription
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
		used := map[*repoFile][]string{}
		for _, n := range f.imports {
			resolve(f, n, func(target *repoFile, names ...string) { used[target] = append(used[target], names...) })
		}
		delete(used, f)
		for target, names := range used {
			target.users++
			if target.nameUses == nil {
				target.nameUses = map[string]int{}
			}
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				target.nameUses[name]++
			}
		}
	}
}

// importResolver calls use for each file that an import leads to.
type importResolver func(importer *repoFile, n importSpec, use func(target *repoFile, names ...string))

func (f *repoFile) scan(content string) {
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
		f.scanJavaScript(content)
	case "C", "C++":
		for line := range strings.Lines(content) {
			if rest, ok := strings.CutPrefix(line, `#include "`); ok {
				name, _, _ := strings.Cut(rest, `"`)
				f.imports = append(f.imports, importSpec{from: strings.Clone(name)})
			}
		}
	}
}

func (r *Repo) resolveInclude(importer *repoFile, n importSpec, use func(*repoFile, ...string)) {
	if f := r.firstExisting(path.Join(path.Dir(importer.path), n.from), n.from, "include/"+n.from, "src/"+n.from); f != nil {
		use(f)
	}
}

// firstExisting returns the first of the paths that is a file of the repository.
func (r *Repo) firstExisting(paths ...string) *repoFile {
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
