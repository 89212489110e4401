package blame_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/blame"
	"enforce/internal/reporttest"
)

func TestBlame(t *testing.T) {
	shop := hooktest.New(t)
	const first = "func total() int {\n\tsum := price * count\n\treturn sum\n}\n"
	const second = "func tax() int {\n\tsum := total() / 5\n\treturn sum\n}\n"
	logtest.New(shop, "a").Prompt("Add the cart's total.").Prompt("yes").Create("old.go", first).
		Create("util.go", "var shippingRate = lookUp(\"shipping\", region, today)\n").Save()
	b := logtest.New(shop, "b")
	b.Now = b.Now.Add(time.Hour)
	b.Dir = shop.Root + "/.claude/worktrees/tax"
	b.Prompt("Add the tax, please.").Run("cat >> old.go <<'EOF'\n"+second+"EOF", "").Save()
	c := logtest.New(shop, "c")
	c.Now = c.Now.Add(2 * time.Hour)
	c.Prompt("Count the weight too.").Edit("old.go", "* count", "* count * weight").Run("sed -i s/x/y/ old.go", "").
		Create("web/cart.go", "// by a person\n").Save()

	shop.Write("old.go", first+second)
	shop.Git("init", "-q")
	shop.Git("add", "old.go")
	shop.Git("commit", "-qm", "Add prices")
	shop.Git("mv", "old.go", "cart.go")
	shop.Git("commit", "-qm", "Rename")
	// Since then it was reordered, reformatted, and added to by hand.
	shop.Write("cart.go", "// by a person\n"+strings.ReplaceAll(second, "\t", "    ")+strings.Replace(first, "count", "count * weight", 1)+
		"var shippingRate = lookUp(\"shipping\", region, today)\nfunc mine() {\n\treturn sum\n\tpanic(0)\n")
	for line, want := range map[int]string{
		1: "maybe c", 3: "b shell: Add the tax, please. in Add prices",
		4: "b shell: Add the tax, please. in Add prices", 7: "c: Count the weight too.",
		8: "a: Add the cart's total.yes", 10: "a: Add the cart's total.yes", 12: "maybe c",
	} {
		blame, err := blame.New(t.Context(), reporttest.Query(shop), shop.Path("cart.go"), line)
		shop.Must(err)
		got := ""
		for _, a := range blame.Authors {
			got += a.Session.ID[:1].String() + map[bool]string{true: " shell"}[a.Shell] + ": " + string(a.Earlier+a.Prompt)
		}
		for _, a := range blame.Possible {
			got += "maybe " + a.Session.ID[:1].String()
		}
		if blame.Commit != nil {
			got += " in " + blame.Commit.Subject.String()
		}
		if got != want {
			t.Errorf("line %d: got %q, want %q", line, got, want)
		}
	}
	blame, err := blame.New(t.Context(), reporttest.Query(shop), shop.Path("cart.go"), 0)
	shop.Must(err)
	got := ""
	for _, a := range blame.Authors {
		got += fmt.Sprint(a.Session.ID[:1].String(), a.Writes, a.Lines, " ")
	}
	if got != "c2 1 b1 4 a1 3 " || blame.Commit.Subject.String() != "Rename" {
		t.Errorf("%s%+v", got, blame.Commit)
	}
}

func TestBlameOfALineThatWasRemovedOrRenamed(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a").Create("cart.go", "if empty {\nreturn nil\n}\n").Edit("cart.go", "if empty {\nreturn nil\n}\n", "").
		Create("old.go", "x := 1\n").Run("mv old.go new.go", "").Save()
	shop.Write("cart.go", "save()\nreturn nil\n")
	shop.Write("new.go", "x := 1\n")
	for file, c := range map[string]struct{ line, authors int }{"cart.go": {2, 0}, "new.go": {1, 1}} {
		if blame, err := blame.New(t.Context(), reporttest.Query(shop), shop.Path(file), c.line); err != nil || len(blame.Authors) != c.authors {
			t.Errorf("%s: %+v, %v", file, blame.Authors, err)
		}
	}
}
