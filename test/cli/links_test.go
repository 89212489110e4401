package cli_test

import (
	"slices"
	"strings"
	"testing"

	"enforce/internal/agents"
	"enforce/internal/hooktest"
)

var heavyPackages = []string{
	"net", "os/exec", "os/user", "runtime/cgo", "database/sql", "text/template", "html", "enforce/internal/cli", "enforce/installer",
}

func TestHooksLinkOnlyWhatTheyNeed(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	for _, hook := range agents.For("").Hooks() {
		out, err := hooktest.Go(t.Context(), "list", "-deps", "enforce/cmd/"+hook.Program())
		if err != nil {
			t.Fatal(err)
		}
		var lists []string
		for pkg := range strings.FieldsSeq(out) {
			if strings.HasPrefix(pkg, "enforce/hooks/checks") {
				lists = append(lists, pkg)
			}
			for _, heavy := range heavyPackages {
				if pkg == heavy || strings.HasPrefix(pkg, heavy+"/") {
					t.Errorf("%s links %s", hook.Program(), pkg)
				}
			}
		}
		own := "enforce/hooks/checks/" + strings.ReplaceAll(string(hook.Kind), "-", "")
		if !slices.Equal(lists, []string{own}) {
			t.Errorf("%s links %v, and should link only %s", hook.Program(), lists, own)
		}
	}
}
