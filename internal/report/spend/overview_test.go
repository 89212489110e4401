package spend_test

import (
	"os"
	"reflect"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/explain"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
)

func TestSettledChargesAForkAsUsual(t *testing.T) {
	parent := logtest.New(hooktest.New(t), "a1").Prompt("Start.").Run("ls", "cart.ts").Run("pwd", "/")
	parent.Save()
	fork := parent.Fork("b2")
	fork.Now = fork.Now.Add(2 * time.Hour)
	q, s := reporttest.SaveAndQuery(fork.Run("make", "done"))
	q.Since = parent.Now.Add(time.Hour)
	got := spend.NewReceipt(q.WithOwnRequests(q.Sessions()), s, false)
	want := spend.NewReceipt(q, s, false)
	if got.Totals.Requests != 1 || got.Totals != want.Totals {
		t.Errorf("got %+v\nwant %+v", got.Totals, want.Totals)
	}
}

func TestSpendingAddsUpEachWay(t *testing.T) {
	shop := hooktest.New(t)
	logtest.New(shop, "a1").Prompt("Read it.").Read("big.ts", hooktest.LargeContent()).Run("ls", "big.ts").Save()
	logtest.New(shop, "b2").Prompt("List it.").Run("ls", "big.ts").Save()
	s := spend.NewOverview(reporttest.Query(shop))
	var byDay, byCause, avoidable float64
	for _, day := range s.Days["claude"] {
		byDay += day.Cost.USD
	}
	for _, c := range s.Causes {
		byCause += c.Cost.USD
		if c.Waste {
			avoidable += c.Cost.USD
		}
	}
	total := s.Totals.Cost.USD
	if s.Sessions != 2 || s.Costliest[0].FirstPrompt != "Read it." {
		t.Errorf("%+v", s)
	}
	if !reporttest.Near(byDay, total) || !reporttest.Near(byCause, total) ||
		avoidable == 0 || !reporttest.Near(avoidable, s.Avoidable.Cost.USD) {
		t.Errorf("by day %v, by cause %v, avoidable %v: %+v", byDay, byCause, avoidable, s)
	}
}

func TestFrictionNeedsNoReadingAfterSpending(t *testing.T) {
	shop := hooktest.New(t)
	var logs []string
	for _, id := range []string{"a1", "b2"} {
		logs = append(logs, logtest.New(shop, id).Prompt("Build it.").Fail("make", "sh: make: command not found").Save())
	}
	q := reporttest.Query(shop)
	spend.NewOverview(q)
	for _, log := range logs {
		shop.Must(os.Remove(log))
	}
	if f := explain.NewFriction(q); len(f.Failures) != 1 || f.Failures[0].Count != 2 {
		t.Errorf("got %+v", f)
	}
}

func TestReviewIsTheRootCauseAndTheReceipt(t *testing.T) {
	q, s := reporttest.SaveAndQuery(logtest.New(hooktest.New(t), "a1").Prompt("Build it.").
		Read("big.ts", hooktest.LargeContent()).Fail("make", "error: it broke").Run("ls", "big.ts"))
	rca, receipt := explain.RCAAndReceipt(q, s)
	if rca.Failures != 1 || !reflect.DeepEqual(rca, explain.NewRCA(q, s)) ||
		!reflect.DeepEqual(receipt.Costliest, spend.NewReceipt(q, s, false).Costliest) || receipt.Totals.Requests != 3 {
		t.Errorf("got %+v\nand %+v", rca, receipt)
	}
}
