package pack

import (
	"go/ast"
	"go/token"
)

// goNameCollector collects the names that a file takes from each package, in one walk. A local name hides
// another to the end of its top-level declaration, which is close enough and far cheaper than true scopes.
type goNameCollector struct {
	imports map[string]string
	taken   map[string][]string
	// local has the names that are hidden, or already taken from the file's own package.
	local map[string]bool
}

func (u *goNameCollector) Visit(node ast.Node) ast.Visitor {
	switch n := node.(type) {
	case *ast.Ident:
		if !u.local[n.Name] && u.imports[n.Name] == "" {
			u.local[n.Name] = true
			u.taken[""] = append(u.taken[""], n.Name)
		}
	case *ast.SelectorExpr:
		if id, ok := n.X.(*ast.Ident); ok && !u.local[id.Name] && u.imports[id.Name] != "" {
			u.taken[u.imports[id.Name]] = append(u.taken[u.imports[id.Name]], n.Sel.Name)
		} else {
			walkAll(u, n.X)
		}
	case *ast.KeyValueExpr:
		if _, field := n.Key.(*ast.Ident); !field {
			walkAll(u, n.Key)
		}
		walkAll(u, n.Value)
	case *ast.Field:
		walkAll(u, n.Type)
	case *ast.FuncDecl:
		u.bind(n.Recv, n.Type.TypeParams, n.Type.Params, n.Type.Results)
		if n.Body != nil {
			ast.Walk(u, n.Body)
		}
	case *ast.FuncLit:
		u.bind(n.Type.Params, n.Type.Results)
		ast.Walk(u, n.Body)
	case *ast.ValueSpec:
		walkAll(u, n.Type)
		walkAll(u, n.Values...)
		hide(u, n.Names...)
	case *ast.AssignStmt:
		if n.Tok != token.DEFINE {
			return u
		}
		walkAll(u, n.Rhs...)
		hide(u, n.Lhs...)
	case *ast.RangeStmt:
		walkAll(u, n.X)
		hide(u, n.Key, n.Value)
		ast.Walk(u, n.Body)
	case *ast.TypeSpec:
		hide(u, n.Name)
		u.bind(n.TypeParams)
		walkAll(u, n.Type)
	case *ast.LabeledStmt:
		ast.Walk(u, n.Stmt)
	case *ast.BranchStmt, *ast.ImportSpec:
	default:
		return u
	}
	return nil
}

// bind notes the types of a signature, and then hides its names.
func (u *goNameCollector) bind(lists ...*ast.FieldList) {
	var names []*ast.Ident
	for _, list := range lists {
		if list != nil {
			ast.Walk(u, list)
			for _, field := range list.List {
				names = append(names, field.Names...)
			}
		}
	}
	hide(u, names...)
}

func walkAll(u *goNameCollector, exprs ...ast.Expr) {
	for _, e := range exprs {
		if e != nil {
			ast.Walk(u, e)
		}
	}
}

func hide[E ast.Expr](u *goNameCollector, names ...E) {
	for _, name := range names {
		if id, ok := any(name).(*ast.Ident); ok {
			u.local[id.Name] = true
		}
	}
}
