package pack

import (
	"fmt"
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/privacy"
)

func openRepo(t *testing.T, files map[string]string) *Repo {
	t.Helper()
	s := hooktest.Bare(t)
	s.WriteAll(files)
	r, err := Open(t.Context(), s.Project())
	s.Must(err)
	return r
}

func TestAPackFillsItsBudgetAndNeverPassesIt(t *testing.T) {
	long := strings.Repeat("é`", 60)
	files := map[string]string{
		"Makefile":     "build:\ntest:\n",
		"README.md":    "",
		"package.json": `{"description":"` + strings.Repeat("*", 500) + `"}`,
	}
	for i := range 400 {
		files[fmt.Sprintf("%s/part%d/cart.py", long, i)] = "x = 1\n"
		files[fmt.Sprintf("src/p%d/cart.py", i)] = "x = 1\n"
	}
	r := openRepo(t, files)
	for _, scope := range []Scope{{}, {Folder: long + "/"}, {Words: "cart " + long + long}} {
		for budget := MinBudget; budget < 5000; budget += budget / 3 {
			p, err := r.Pack(t.Context(), privacy.WithoutProject(), scope, budget)
			if err != nil {
				t.Fatal(err)
			}
			if size := len(p.Markdown()); size > budget*bytesPerToken || p.Tokens > budget || size < budget*bytesPerToken-400 {
				t.Errorf("%v: %d bytes for a budget of %d", scope, size, budget)
			}
		}
	}
}

func TestANameThatCannotBeWrittenDownIsLeftOut(t *testing.T) {
	r := openRepo(t, nil)
	for name, want := range map[string]bool{"a\xff.py": true, "a\n.py": true, "é.py": false} {
		if r.Hides(name) != want {
			t.Errorf("%q: hidden is %v", name, !want)
		}
	}
}

func TestAPythonProjectIsDescribedAndItsCodeComesBeforeItsSettings(t *testing.T) {
	long := strings.Repeat("x = 1\n", 200)
	p, err := openRepo(t, map[string]string{
		"pyproject.toml": "[tool.x]\ndescription = 'A tool'\n[project]\nauthors = [\n  'a',\n]\n\ndescription = \"Adds up taxes\"\n",
		"docs/conf.py":   long, "eslint.config.js": long, "tax/main.py": long,
	}).Pack(t.Context(), privacy.WithoutProject(), Scope{}, DefaultBudget)
	if err != nil || p.About != "Adds up taxes" || p.Files[0].Path != "tax/main.py" {
		t.Errorf("got %+v, %v", p, err)
	}
}
