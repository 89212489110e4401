package typed_test

import (
	"go/ast"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheScrubberMakesText(t *testing.T) {
	s := load(t)
	given := s.typeArguments()
	var leadsToText func(types.Type) bool
	leadsToText = func(to types.Type) bool {
		switch to := types.Unalias(to).(type) {
		case *types.Pointer:
			return leadsToText(to.Elem())
		case *types.TypeParam:
			return slices.ContainsFunc(given[to], isText)
		}
		return isText(to)
	}
	s.eachCall(func(pkg, function string, call *ast.CallExpr) {
		if pkg == "enforce/state" && function == "textFields" { // it reads back what was stored as Text
			return
		}
		converts := s.Types[call.Fun].IsType() && s.Types[call].Value == nil // a constant is ours
		if converts && pkg != privacyPath && leadsToText(s.TypeOf(call)) {
			t.Errorf("%s: a conversion to privacy.Text; use a Scrubber", s.positions.Position(call.Pos()))
		}
	})
	for _, file := range s.elsewhere {
		content, err := os.ReadFile(file)
		must(t, err)
		if strings.Contains(string(content), "privacy.Text(") {
			t.Errorf("%s: a conversion to privacy.Text; use a Scrubber", file)
		}
	}
}

func TestSprintfIsGivenOnlyWhatItPrints(t *testing.T) {
	s := load(t)
	s.eachCall(func(_, _ string, call *ast.CallExpr) {
		if function := s.callee(call); function == nil || function.FullName() != privacyPath+".Sprintf" {
			return
		}
		for _, argument := range call.Args[1:] {
			given := s.TypeOf(argument)
			basic, ok := given.Underlying().(*types.Basic)
			if !ok || basic.Info()&types.IsNumeric == 0 && !isText(given) && !isEnum(given) {
				t.Errorf("%s: privacy.Sprintf would print this %s as [redacted]", s.positions.Position(argument.Pos()), given)
			}
		}
	})
}
