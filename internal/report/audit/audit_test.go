package audit_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/instructions"
	"enforce/internal/logtest"
	"enforce/internal/pack"
	"enforce/internal/report/activity"
	"enforce/internal/report/audit"
	"enforce/internal/reporttest"
	"enforce/internal/session"
)

// audit writes an instruction file as if so long ago, and audits it.
func auditOf(shop *hooktest.ScratchProject, name, content string, age time.Duration) audit.Report {
	shop.Write(shop.Path(name), content)
	shop.Must(os.Chtimes(shop.Path(name), time.Now(), time.Now().Add(-age)))
	project := shop.Project()
	repo, err := pack.Open(shop.T.Context(), project)
	shop.Must(err)
	return audit.New(shop.T.Context(), reporttest.Query(shop), instructions.Load(project, nil), repo)
}

func TestBrokenRules(t *testing.T) {
	for _, c := range []struct {
		rule, command string
		broken        bool
	}{
		{"Use pnpm, not npm.", "CI=1 npm install | tail", true},
		{"Use `pnpm` instead of `npm` or `yarn`.", "yarn add x", true},
		{"**NEVER** run `git push --force`: it loses work.", "git push -f origin main", true},
		{"Don't use `--no-verify`.", "git commit --no-verify -m x", true},
		{"Do not edit files in `gen/` by hand.", "sed -i s/a/b/ gen/a.go", true},
		{"Never read `big.csv`.", "cat big.csv", true},
		{"Use pnpm, not npm.", "pnpm install; echo npm install; grep npm a", false},
		{"Use pnpm, not npm.", "pnpm i || npm i", false},
		{"Use pnpm, not npm.", "cd /elsewhere && npm i", false},
		{"Never run `git push --force`.", "git push --force-with-lease", false},
		{"Never run `git push` without asking.", "git push", false},
		{"Never run `git push` on main.", "git push", false},
		{"Never run `make clean`. Unless it is stuck.", "make clean", false},
		{"## When releasing\n- Never run `make clean`.", "make clean", false},
		{"In the API:\n- Never run `make clean`.", "make clean", false},
		{"Never run `pytest` directly; use `uv run pytest`.", "uv run pytest", false},
		{"Don't run `npm test`; use `npm test -- FILE`.", "npm test -- a.js", false},
		{"ONLY use uv, NEVER pip", "pip install x", true},
		{"ONLY use uv, NEVER pip", "uv pip install x", false},
		{"Only use uv, not pip, if it is there.", "pip install x", false},
		{"Never run `git stash`.", "git stash -u", true},
		{"Never run `git stash`.", "git stash list", false},
		{"Never use `eval`.", "eval ls", false},
		{"Don't forget to run `make test`.", "make test", false},
		{"Do not edit `gen/` by hand.", "protoc a.proto > gen/a.go; git checkout gen/a.go; cat gen/a.go", false},
		{"Never run `make nuke`.", "make nuke", false}, // the user asks for it
	} {
		shop := hooktest.New(t)
		logtest.New(shop, "a").Prompt("Run make nuke").Run(c.command, "").Save()
		if r := auditOf(shop, "CLAUDE.md", c.rule, 48*time.Hour); (len(r.Broken) == 1) != c.broken {
			t.Errorf("%q, %q: broken: %+v", c.rule, c.command, r.Broken)
		}
	}
}

func TestARuleIsBrokenOnlyByThoseWhoHadIt(t *testing.T) {
	const rule = "- Never edit `gen/*.go`.\n"
	shop := hooktest.New(t)
	s := logtest.New(shop, "a").Prompt("Go").Edit("gen/a.go", "a", "b").Edit("src/a.go", "a", "b")
	s.Save()
	s.Fork("b").Save()
	if r := auditOf(shop, "GEMINI.md", rule, 48*time.Hour); len(r.Broken) != 0 || r.Files[0].Week != nil {
		t.Errorf("another agent's file: %+v", r)
	}
	if r := auditOf(shop, "CLAUDE.md", rule, time.Hour); len(r.Broken) != 0 || len(r.Notes) != 1 {
		t.Errorf("a later rule: %+v", r.Broken)
	}
	r := auditOf(shop, "CLAUDE.md", rule, 48*time.Hour)
	if len(r.Broken) != 1 || r.Broken[0].Count != 1 || r.Broken[0].Call != "Edit gen/a.go" {
		t.Errorf("want one breach, though a fork has its copy: %+v", r.Broken)
	}
}

func TestInstructionsCostOneWriteAndThenReads(t *testing.T) {
	shop := hooktest.New(t)
	s := logtest.New(shop, "a").Prompt("Go").Read("a.go", "x").Run("head a.go b.go", "").Run("grep -r x c", "")
	q, saved := reporttest.SaveAndQuery(s)
	first := session.DropCopies(q.History.Requests(q.History.Sessions))[0][0]
	rates, _ := q.Prices.Rates(first.Request, saved.Start)
	week := auditOf(shop, "CLAUDE.md", strings.Repeat("abc\n", 1000), 0).Files[0].Week
	if want := 1000 * (rates.CacheWrite + 2*rates.CacheRead); want == 0 || week.Tokens != 3000 || !reporttest.Near(week.Cost.USD, want) {
		t.Errorf("got %+v, want $%f", week, want)
	}
	if reads := activity.FileReads(q); len(reads) != 2 || reads["a.go"] != 1 || reads["b.go"] != 1 {
		t.Errorf("reads: %v", reads)
	}
}

func TestAnOldSessionThatWasJustCopiedIsNotCounted(t *testing.T) {
	shop := hooktest.New(t)
	q, session := reporttest.SaveAndQuery(logtest.New(shop, "a").Prompt("Go").Read("a.go", "x"))
	q.Since = time.Now().Add(time.Hour)
	session.Updated = time.Now().Add(2 * time.Hour)
	if r := audit.New(t.Context(), q, instructions.Load(shop.Project(), nil), nil); r.Sessions != 0 {
		t.Errorf("%d sessions, want none", r.Sessions)
	}
}
