package typed_test

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"testing"

	"enforce/internal/text"
)

// The packages that cache, print and serve, and the calls by which a value leaves them.
const (
	presenters = "session report dashboard cli mcp health doctor judge taskscope shielded setup"
	outlets    = "(*encoding/gob.Encoder).Encode (*encoding/json.Encoder).Encode encoding/json.Marshal encoding/json.MarshalIndent " +
		"(*html/template.Template).Execute (*html/template.Template).ExecuteTemplate"
	// Of these functions, the first's output is scrubbed afterwards, and the second saves a task, whose paths are rules.
	exempt = "encodeUnscrubbed writeTask"
)

// typeWalker follows values back from the outlets, so that a new report is found without being listed anywhere.
type typeWalker struct {
	*checkedModule
	t *testing.T
	// passed has the arguments of each parameter, and given those of each type parameter.
	passed map[types.Object][]ast.Expr
	given  map[*types.TypeParam][]types.Type
	seen   map[types.Type]bool
	// reached has the names of the types.
	reached []string
}

func TestWhatIsCachedPrintedOrDrawnHasNoPlainString(t *testing.T) {
	s := load(t)
	w := &typeWalker{checkedModule: s, t: t, passed: map[types.Object][]ast.Expr{}, given: s.typeArguments(), seen: map[types.Type]bool{}}
	var leaving []ast.Expr
	s.eachCall(func(pkg, within string, call *ast.CallExpr) {
		function := s.callee(call)
		if function == nil {
			return
		}
		parameters := function.Signature().Params()
		for i, argument := range call.Args[:min(len(call.Args), parameters.Len())] {
			parameter := parameters.At(i)
			w.passed[parameter] = append(w.passed[parameter], argument)
			isOutlet := isUnder(pkg, presenters) && text.Listed(outlets, function.FullName()) && !text.Listed(exempt, within)
			if isOutlet && isAny(parameter.Type()) {
				leaving = append(leaving, argument)
			}
		}
	})
	for _, value := range leaving {
		w.value(value)
	}
	for path, pkg := range s.packages {
		if isUnder(path, "report") {
			w.reportStructs(pkg.Scope())
		}
	}
	for _, name := range []string{
		"session.storedHead", "spend.cachedSummary", "backtest.replayResult", "dashboard.filePage", "cli.followedSession",
	} {
		if !slices.Contains(w.reached, name) {
			t.Errorf("the walk no longer reaches %s", name)
		}
	}
}

// reportStructs adds whatever a query returns with a footer, since one may be printed only as a part of something else.
func (w *typeWalker) reportStructs(scope *types.Scope) {
	for _, name := range scope.Names() {
		declared, isType := scope.Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		if footer, _, _ := types.LookupFieldOrMethod(declared.Type(), false, declared.Pkg(), "Footer"); footer != nil {
			w.typ(declared.Type(), name)
		}
	}
}

func isAny(t types.Type) bool {
	_, generic := t.(*types.TypeParam)
	face, ok := t.Underlying().(*types.Interface)
	return ok && face.Empty() && !generic
}

// value walks the type of an expression, or for one of any type, those of all that it may be.
func (w *typeWalker) value(e ast.Expr) {
	place := w.positions.Position(e.Pos()).String()
	if !isAny(w.TypeOf(e)) {
		w.typ(w.TypeOf(e), place)
		return
	}
	var origins []ast.Expr
	switch e := e.(type) {
	case *ast.Ident:
		origins = w.passed[w.Uses[e]]
	case *ast.CallExpr:
		origins = w.returned(w.TypeOf(e.Fun))
	}
	if origins == nil {
		w.t.Errorf("%s: the type of this value cannot be told", place)
	}
	for _, origin := range origins {
		w.value(origin)
	}
}

// returned lists what the functions with a signature return.
func (w *typeWalker) returned(signature types.Type) []ast.Expr {
	var results []ast.Expr
	for e, found := range w.Types {
		function, ok := e.(*ast.FuncLit)
		if !ok || !types.Identical(found.Type, signature) {
			continue
		}
		ast.Inspect(function.Body, func(node ast.Node) bool {
			if statement, ok := node.(*ast.ReturnStmt); ok {
				results = append(results, statement.Results...)
			}
			_, inner := node.(*ast.FuncLit)
			return !inner
		})
	}
	return results
}

func (w *typeWalker) typ(t types.Type, place string) {
	t = types.Unalias(t)
	if _, basic := t.(*types.Basic); w.seen[t] && !basic {
		return
	}
	w.seen[t] = true
	switch t := t.(type) {
	case *types.TypeParam:
		for _, argument := range w.given[t] {
			w.typ(argument, place)
		}
	case *types.Named:
		w.named(t)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() { // no encoder or template sees the others
				w.typ(field.Type(), place+"."+field.Name())
			}
		}
	case *types.Map:
		w.typ(t.Key(), place+"'s key")
		w.typ(t.Elem(), place)
	case interface{ Elem() types.Type }:
		w.typ(t.Elem(), place)
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			w.t.Errorf("%s is a plain string; make it a privacy.Text", place)
		}
	default:
		w.t.Errorf("%s is a %s, which may hold any text", place, t)
	}
}

func (w *typeWalker) named(t *types.Named) {
	name := types.TypeString(t, (*types.Package).Name)
	w.reached = append(w.reached, name)
	isMarkup := strings.HasPrefix(t.String(), "html/template.") // a page's own style, links and rendered content
	if !isText(t) && !isEnum(t) && !isMarkup {
		w.typ(t.Underlying(), name)
	}
}

// isUnder reports whether a package is in one of the listed folders of internal, at any depth.
func isUnder(pkg, folders string) bool {
	folder, _, _ := strings.Cut(strings.TrimPrefix(pkg, "enforce/internal/"), "/")
	return text.Listed(folders, folder)
}
