package pack

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// scanGo notes the names that a file declares and those that it uses. Go imports
// whole packages, so only the names tell which file is meant. A need from "" is on the file's own package.
func (f *file) scanGo(content string) {
	tree, err := parser.ParseFile(token.NewFileSet(), "", content, parser.ParseComments)
	if err != nil {
		return
	}
	f.generated = ast.IsGenerated(tree)
	if about := firstSentence(tree.Doc.Text()); strings.HasPrefix(about, "Package ") || strings.HasPrefix(about, "Command ") {
		f.about = about
	}
	declared, unresolved := tree.Scope.Objects, tree.Unresolved
	f.declares = slices.Collect(maps.Keys(declared))
	f.entry = tree.Name.Name == "main" && declared["main"] != nil && !strings.Contains(content, "//go:build ignore")
	imports, taken, free := map[string]string{}, map[string][]string{}, map[*ast.Ident]bool{}
	for _, spec := range tree.Imports {
		from := strings.Trim(spec.Path.Value, "\"`")
		if spec.Name != nil {
			imports[spec.Name.Name] = from
		} else {
			imports[path.Base(majorVersion.ReplaceAllString(from, ""))] = from
		}
	}
	for _, id := range unresolved {
		if free[id] = true; imports[id.Name] == "" {
			taken[""] = append(taken[""], id.Name)
		}
	}
	ast.Inspect(tree, func(n ast.Node) bool {
		if s, ok := n.(*ast.SelectorExpr); ok {
			if id, ok := s.X.(*ast.Ident); ok && free[id] && imports[id.Name] != "" {
				taken[imports[id.Name]] = append(taken[imports[id.Name]], s.Sel.Name)
			}
		}
		return true
	})
	for from, names := range taken {
		slices.Sort(names)
		f.needs = append(f.needs, need{from, slices.Clone(slices.Compact(names))})
	}
}

var (
	majorVersion = regexp.MustCompile(`[/.]v\d+$`)
	moduleLine   = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

func (r *Repo) goResolver(scanned []*file) resolver {
	modules, folders, declarers := map[string]string{}, map[string]string{}, map[[2]string][]*file{}
	for _, f := range r.where(func(f *file) bool { return path.Base(f.path) == "go.mod" }) {
		if match := moduleLine.FindStringSubmatch(r.read(f.path)); match != nil {
			modules[folderOf(f.path)] = match[1]
		}
	}
	for _, f := range scanned {
		folder := folderOf(f.path)
		for _, name := range f.declares {
			declarers[[2]string{folder, name}] = append(declarers[[2]string{folder, name}], f)
		}
		top := folder
		for modules[top] == "" && top != "" {
			top = folderOf(top)
		}
		// The standard library's packages are imported without its module's name.
		folders[strings.TrimPrefix(path.Join(modules[top], folder[len(top):]), "std/")] = folder
	}
	return func(importer *file, n need, use func(*file, ...string)) {
		folder, ok := folders[n.from]
		if n.from == "" {
			folder, ok = folderOf(importer.path), true
		}
		for _, name := range n.names {
			// A name that several files declare is a platform's variant, and says little about any of them.
			if files := declarers[[2]string{folder, name}]; ok && len(files) == 1 {
				use(files[0], name)
			}
		}
	}
}
