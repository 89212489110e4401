package pack

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"enforce/internal/pattern"
)

// scanGo notes the names that a file declares and those that it uses. Go imports
// whole packages, so only the names tell which file is meant. An import from "" stands for the file's own package.
func (f *repoFile) scanGo(content string) {
	// Only the comments above the package clause matter.
	source := []byte(content)
	head, err := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly|parser.ParseComments)
	if err != nil {
		return
	}
	if about := firstSentence(head.Doc.Text()); strings.HasPrefix(about, "Package ") || strings.HasPrefix(about, "Command ") {
		f.folderDescription = about
	}
	f.generated = ast.IsGenerated(head)
	if f.generated {
		return
	}
	tree, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	u := goNameCollector{imports: map[string]string{}, taken: map[string][]string{}, local: map[string]bool{}}
	for _, spec := range tree.Imports {
		from := strings.Trim(spec.Path.Value, "\"`")
		if spec.Name != nil {
			u.imports[spec.Name.Name] = from
		} else {
			u.imports[path.Base(majorVersion().ReplaceAllString(from, ""))] = from
		}
	}
	for _, decl := range tree.Decls {
		f.declares = append(f.declares, declaredBy(decl)...)
		clear(u.local)
		ast.Walk(&u, decl)
	}
	f.isEntryPoint = tree.Name.Name == "main" && slices.Contains(f.declares, "main") && !strings.Contains(content, "//go:build ignore")
	for from, names := range u.taken {
		slices.Sort(names)
		f.imports = append(f.imports, importSpec{from, slices.Clone(slices.Compact(names))})
	}
}

// declaredBy returns the names that a top-level declaration adds to its package.
func declaredBy(decl ast.Decl) []string {
	var names []string
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv == nil {
			names = append(names, decl.Name.Name)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name.Name)
			case *ast.ValueSpec:
				for _, id := range spec.Names {
					names = append(names, id.Name)
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

var (
	majorVersion = pattern.Lazy(`[/.]v\d+$`)
	moduleLine   = pattern.Lazy(`(?m)^module\s+"?([^\s"]+)`)
)

func (r *Repo) goResolver(scanned []*repoFile) importResolver {
	type declaration struct{ folder, name string }
	modules := map[string]string{} // by their folders
	folders := map[string]string{} // by their import paths
	declarers := map[declaration][]*repoFile{}
	for _, f := range r.filesWhere(func(f *repoFile) bool { return path.Base(f.path) == "go.mod" }) {
		if match := moduleLine().FindStringSubmatch(r.read(f.path)); match != nil {
			modules[folderOf(f.path)] = match[1]
		}
	}
	for _, f := range scanned {
		folder := folderOf(f.path)
		for _, name := range f.declares {
			declarers[declaration{folder, name}] = append(declarers[declaration{folder, name}], f)
		}
		top := folder
		for modules[top] == "" && top != "" {
			top = folderOf(top)
		}
		// The standard library's packages are imported without its module's name.
		folders[strings.TrimPrefix(path.Join(modules[top], folder[len(top):]), "std/")] = folder
	}
	return func(importer *repoFile, n importSpec, use func(*repoFile, ...string)) {
		folder, ok := folders[n.from]
		if n.from == "" {
			folder, ok = folderOf(importer.path), true
		}
		for _, name := range n.names {
			// A name that several files declare is a platform's variant, and says little about any of them.
			files := declarers[declaration{folder, name}]
			if ok && len(files) == 1 {
				use(files[0], name)
			}
		}
	}
}
