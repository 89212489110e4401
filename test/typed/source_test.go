// Package typed_test holds the source to the rule that text is stored and shown only as privacy.Text.
package typed_test

import (
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

const privacyPath = "enforce/internal/privacy"

// checkedModule is the module's packages, less their tests, with their types worked out.
type checkedModule struct {
	types.Info
	positions *token.FileSet
	packages  map[string]*types.Package
	files     map[string][]*ast.File
	// elsewhere has the files that are built only for other systems.
	elsewhere []string
	others    types.Importer
}

// Import implements [types.Importer].
func (s *checkedModule) Import(path string) (*types.Package, error) {
	if own := s.packages[path]; own != nil {
		return own, nil
	}
	return s.others.Import(path)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T) *checkedModule {
	must(t, hooktest.DependOnSources())
	listing, err := hooktest.Go(t.Context(), "list", "-export", "-deps", "-json", "enforce/cmd/...")
	must(t, err)
	s := &checkedModule{positions: token.NewFileSet(), packages: map[string]*types.Package{}, files: map[string][]*ast.File{}}
	s.Types = map[ast.Expr]types.TypeAndValue{}
	s.Uses = map[*ast.Ident]types.Object{}
	s.Instances = map[*ast.Ident]types.Instance{}
	compiled := map[string]string{}
	s.others = importer.ForCompiler(s.positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); { // each comes after those that it imports
		var p listedPackage
		must(t, packages.Decode(&p))
		compiled[p.ImportPath] = p.Export
		if strings.HasPrefix(p.ImportPath, "enforce/") {
			must(t, s.check(p))
		}
	}
	return s
}

// listedPackage is a package as go list describes it.
type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles, IgnoredGoFiles []string
}

func (s *checkedModule) check(p listedPackage) (err error) {
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(s.positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.files[p.ImportPath] = append(s.files[p.ImportPath], file)
	}
	for _, name := range p.IgnoredGoFiles {
		if !strings.HasSuffix(name, "_test.go") {
			s.elsewhere = append(s.elsewhere, filepath.Join(p.Dir, name))
		}
	}
	s.packages[p.ImportPath], err = (&types.Config{Importer: s}).Check(p.ImportPath, s.positions, s.files[p.ImportPath], &s.Info)
	return err
}

// eachCall gives every call and conversion, with the package and the function that it stands in.
func (s *checkedModule) eachCall(visit func(pkg, function string, call *ast.CallExpr)) {
	for pkg, files := range s.files {
		for _, file := range files {
			for _, declaration := range file.Decls {
				name := ""
				if function, ok := declaration.(*ast.FuncDecl); ok {
					name = function.Name.Name
				}
				for node := range ast.Preorder(declaration) {
					if call, ok := node.(*ast.CallExpr); ok {
						visit(pkg, name, call)
					}
				}
			}
		}
	}
}

// callee returns the function that a call names, or nil if it calls a value.
func (s *checkedModule) callee(call *ast.CallExpr) *types.Func {
	named := call.Fun
	if instance, ok := named.(*ast.IndexExpr); ok {
		named = instance.X
	}
	if selector, ok := named.(*ast.SelectorExpr); ok {
		named = selector.Sel
	}
	name, _ := named.(*ast.Ident)
	if function, ok := s.Uses[name].(*types.Func); ok {
		return function.Origin()
	}
	return nil
}

// typeArguments returns the types that each type parameter of a function is given anywhere.
func (s *checkedModule) typeArguments() map[*types.TypeParam][]types.Type {
	given := map[*types.TypeParam][]types.Type{}
	for name, instance := range s.Instances {
		if function, ok := s.Uses[name].(*types.Func); ok {
			parameters := function.Origin().Signature().TypeParams()
			for i := range parameters.Len() {
				given[parameters.At(i)] = append(given[parameters.At(i)], instance.TypeArgs.At(i))
			}
		}
	}
	return given
}

func isText(t types.Type) bool { return types.Unalias(t).String() == privacyPath+".Text" }

// isEnum reports a named type of which its package declares a constant.
func isEnum(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if constant, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(constant.Type(), named) {
			return true
		}
	}
	return false
}
