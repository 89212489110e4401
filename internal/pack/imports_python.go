package pack

import (
	"path"
	"strings"

	"enforce/internal/pattern"
	"enforce/internal/text"
)

var (
	pythonFrom    = pattern.Lazy(`^from\s+([\w.]+)\s+import\s*(?:\(([^)]*)\)|(.*))`)
	pythonComment = pattern.Lazy(`#.*`)
	docstring     = pattern.Lazy(`(?s)\A(?:\s*#[^\n]*\n)*\s*r?"""(.*?)"""`)
)

func (f *repoFile) scanPython(content string) {
	f.isEntryPoint = path.Base(f.path) == "__main__.py" || path.Base(f.path) == "manage.py"
	if path.Base(f.path) == "__init__.py" {
		if match := docstring().FindStringSubmatch(content); match != nil {
			if about := firstSentence(match[1]); !text.ContainsAny(about, "~~~", "===", "---", "__") {
				f.folderDescription = about
			}
		}
	}
	offset := 0
	quoted := false
	for line := range strings.Lines(content) {
		statement := strings.TrimLeft(line, " \t")
		offset += len(line)
		switch {
		case strings.Count(line, `"""`)%2 == 1:
			quoted = !quoted
		case quoted:
		case strings.HasPrefix(statement, "from "):
			if match := pythonFrom().FindStringSubmatch(content[offset-len(statement) : min(len(content), offset+2000)]); match != nil {
				names := importedNames(pythonComment().ReplaceAllString(match[2]+match[3], ""))
				f.imports = append(f.imports, importSpec{strings.Clone(match[1]), names})
			}
		case strings.HasPrefix(statement, "import "):
			for item := range strings.SplitSeq(pythonComment().ReplaceAllString(statement[len("import "):], ""), ",") {
				module, _, _ := strings.Cut(strings.TrimSpace(item), " ")
				f.imports = append(f.imports, importSpec{from: strings.Clone(module)})
			}
		}
	}
}

// projectDescription finds the line that describes a project in its pyproject.toml.
var projectDescription = pattern.Lazy(`(?m)^\[(?:project|tool\.poetry)\]\s*\n(?:(?:[^\[\n].*)?\n)*?` +
	`description\s*=\s*(?:"([^"\n]+)"|'([^'\n]+)')`)

func (r *Repo) pythonResolver() importResolver {
	for _, f := range r.filesWhere(func(f *repoFile) bool { return path.Base(f.path) == "pyproject.toml" }) {
		if match := projectDescription().FindStringSubmatch(r.read(f.path)); match != nil {
			r.descriptions[folderOf(f.path)] = match[1] + match[2]
		}
	}
	module := func(name string) *repoFile { return r.firstExisting(name+".py", path.Join(name, "__init__.py")) }
	return func(importer *repoFile, n importSpec, use func(*repoFile, ...string)) {
		name := strings.TrimLeft(n.from, ".")
		dots := len(n.from) - len(name)
		rel := strings.ReplaceAll(name, ".", "/")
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
			whole := module(place)
			found := false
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
