package blame_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/blame"
	"enforce/internal/reporttest"
)

func TestWrittenJoinsCheckoutsAndFollowsMoves(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a1").Prompt("Start.").Create("src/cart.ts", "a\n").Create("old.ts", "b\n").Run("mv old.ts new.ts", "").
		Run("rm never-ours.ts", "").Create("../home dir/plan.md", "c\n").Save()
	inWorktree := logtest.New(shop, "b2")
	inWorktree.Dir += "/.claude/worktrees/gone"
	inWorktree.Prompt("Go on.").Edit("src/cart.ts", "a", "d").Save()
	var got []string
	for _, f := range blame.ListWritten(reporttest.Query(shop)).Files {
		got = append(got, fmt.Sprint(f.Project != "", " ", f.Path, " ", f.Writes, f.Sessions, f.Deleted))
	}
	want := "true new.ts 1 1 false, true old.ts 2 1 true, true src/cart.ts 2 2 false, false ~/plan.md 1 1 false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAnnotateAgreesWithBlame(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a1").Prompt("Write the cart's total.").Create("cart.ts", "function total() {\n  return 1\n}\n").Save()
	later := logtest.New(shop, "b2")
	later.Now = later.Now.Add(time.Hour)
	later.Prompt("Make the total add up.").Edit("cart.ts", "  return 1", "  return sum(items)").Save()
	shop.Write("cart.ts", "\ufeff// by hand\r\n\r\nfunction total() {\r\n  return sum(items)\r\n}")
	q := reporttest.Query(shop)
	w := blame.ListWritten(q)
	a := blame.Annotate(t.Context(), q, w, w.Files[0])
	whole, err := blame.New(t.Context(), q, shop.Path("cart.ts"), 0)
	shop.Must(err)
	if !reflect.DeepEqual(a.Authors, whole.Authors) || a.Lines != whole.Lines {
		t.Errorf("got %+v\nwant %+v", a.Report, whole)
	}
	want := "[{// by hand -1} { -1} {function total() { 1} {  return sum(items) 0} {} 1}]"
	if got := fmt.Sprint(a.Content); got != want {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
