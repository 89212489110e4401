package spend_test

import (
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
	"enforce/internal/session/timeline"
)

func TestWasteAddsUpTheReceipts(t *testing.T) {
	shop := hooktest.New(t)
	first := logtest.New(shop, "a").Prompt("look").Read("big.go", strings.Repeat("x := 1\n", 5000)).Run("ls", "a").Run("ls", "a")
	first.Save()
	first.Fork("b").Run("./list", strings.Repeat("row\n", 3000)).Run("ls", "a").Save()
	q := reporttest.Query(shop)
	want := map[timeline.Cause]float64{}
	for _, s := range q.History.Sessions {
		for _, c := range spend.NewReceipt(q, s, false).Causes {
			want[c.Cause] += c.Cost.USD
		}
	}
	for range 2 { // the second comes from the cache
		w := spend.NewWaste(q)
		if w.Sessions != 2 || len(w.Causes) != 2 || w.Causes[0].Cause != timeline.LargeRead ||
			!reporttest.Near(w.Cost.USD, spend.NewUsage(q, "day").Totals.Cost.USD) {
			t.Fatalf("got %+v", w)
		}
		for _, c := range w.Causes {
			if !reporttest.Near(c.Cost.USD, want[c.Cause]) || !reporttest.Near(c.Share, c.Cost.USD/w.Cost.USD) {
				t.Errorf("got %+v, want $%v", c, want[c.Cause])
			}
		}
	}
}
