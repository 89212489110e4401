package pack

import (
	"path"
	"strings"

	"enforce/internal/pattern"
	"enforce/internal/text"
)

var (
	pythonFrom = pattern.Lazy(`^from\s+([\w.]+)\s+import\s*(?:\(([^)]*)\)|(.*))`)
	pythonNote = pattern.Lazy(`#.*`)
	docstring  = pattern.Lazy(`(?s)\A(?:\s*#[^\n]*\n)*\s*r?"""(.*?)"""`)
)

func (f *file) scanPython(content string) {
	f.entry = path.Base(f.path) == "__main__.py" || path.Base(f.path) == "manage.py"
	if path.Base(f.path) == "__init__.py" {
		if match := docstring().FindStringSubmatch(content); match != nil {
			if about := firstSentence(match[1]); !text.ContainsAny(about, "~~~", "===", "---", "__") {
				f.about = about
			}
		}
	}
	offset, quoted := 0, false
	for line := range strings.Lines(content) {
		statement := strings.TrimLeft(line, " \t")
		offset += len(line)
		switch {
		case strings.Count(line, `"""`)%2 == 1:
			quoted = !quoted
		case quoted:
		case strings.HasPrefix(statement, "from "):
			if match := pythonFrom().FindStringSubmatch(content[offset-len(statement) : min(len(content), offset+2000)]); match != nil {
				f.needs = append(f.needs, need{strings.Clone(match[1]), importedNames(pythonNote().ReplaceAllString(match[2]+match[3], ""))})
			}
		case strings.HasPrefix(statement, "import "):
			for item := range strings.SplitSeq(pythonNote().ReplaceAllString(statement[len("import "):], ""), ",") {
				module, _, _ := strings.Cut(strings.TrimSpace(item), " ")
				f.needs = append(f.needs, need{from: strings.Clone(module)})
			}
		}
	}
}

// projectDescription finds the line that describes a project in its pyproject.toml.
var projectDescription = pattern.Lazy(`(?m)^\[(?:project|tool\.poetry)\]\s*\n(?:(?:[^\[\n].*)?\n)*?description\s*=\s*(?:"([^"\n]+)"|'([^'\n]+)')`)

func (r *Repo) pythonResolver() resolver {
	for _, f := range r.where(func(f *file) bool { return path.Base(f.path) == "pyproject.toml" }) {
		if match := projectDescription().FindStringSubmatch(r.read(f.path)); match != nil {
			r.about[folderOf(f.path)] = match[1] + match[2]
		}
	}
	module := func(name string) *file { return r.first(name+".py", path.Join(name, "__init__.py")) }
	return func(importer *file, n need, use func(*file, ...string)) {
		name := strings.TrimLeft(n.from, ".")
		dots, rel := len(n.from)-len(name), strings.ReplaceAll(name, ".", "/")
		var places []string
		if dots > 0 {
			places = []string{path.Join(path.Dir(importer.path), strings.Repeat("../", dots-1), rel)}
		} else {
			// Any folder above that is not itself a package may be on the search path.
			for folder := importer.path; folder != ""; {
				folder = folderOf(folder)
				if r.byPath[folder+"__init__.py"] == nil {
					places = append(places, folder+rel, folder+"src/"+rel)
				}
			}
			if top, inside, _ := strings.Cut(rel, "/"); top == path.Base(r.Root) {
				places = append(places, path.Clean(inside))
			}
		}
		for _, place := range places {
			whole, found := module(place), false
			for _, name := range n.names {
				if part := module(path.Join(place, name)); part != nil {
					use(part)
					found = true
				} else if whole != nil {
					use(whole, name)
				}
			}
			if whole != nil && n.names == nil {
				use(whole)
			}
			if found || whole != nil {
				return
			}
		}
	}
}
