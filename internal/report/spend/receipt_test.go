package spend_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/report/spend"
	"enforce/internal/reporttest"
	"enforce/internal/session/timeline"
)

func TestAResultIsChargedForEveryRequestThatCarriedIt(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Read("big.go", strings.Repeat("x", 40_000))
	for range 10 {
		s.Run("true", "")
	}
	q, found := reporttest.SaveAndQuery(s)
	// 10,000 tokens, written to the cache at $5 a million and read nine times at $0.20.
	m := spend.NewReceipt(q, found, false).Costliest[0]
	if m.Tokens != 10_000 || m.Requests != 10 || !reporttest.Near(m.Cost.USD, 0.068) || m.Cause != timeline.LargeRead {
		t.Errorf("%+v", m)
	}
}

func TestCauses(t *testing.T) {
	s := logtest.New(hooktest.New(t), "a").Prompt("Go.")
	source := strings.Repeat("a line\n", 200)
	s.Read("a.go", source).Read("a.go", source).Read("a.go", source+"changed").
		Run("cat go.sum", source).Run("npm test", strings.Repeat(source, 10))
	s.Fail("make", "no rule").Fail("make", "no rule").Fail("make", "no rule").Run("cat big.go", strings.Repeat(source, 500)).Run("true", "")
	s.Now = s.Now.Add(time.Hour)
	s.Next = logtest.Fields{"message.usage.cache_read_input_tokens": 0, "message.usage.input_tokens": s.Context}
	q, found := reporttest.SaveAndQuery(s.Run("true", ""))
	r := spend.NewReceipt(q, found, true)
	got := map[timeline.Cause]int{}
	for _, c := range r.Causes {
		if c.Waste && c.Cost.USD > 0 {
			got[c.Cause] = c.Count
		}
	}
	want := "map[cold cache:1 generated files:1 large reads:1 long-session build-up:2 loops:2 output floods:1 repeated reads:1]"
	if fmt.Sprint(got) != want || len(r.Timeline) != 13 {
		t.Errorf("%v, with %d moments", got, len(r.Timeline))
	}
}

func TestAReceiptAlwaysAddsUp(t *testing.T) {
	shop := hooktest.New(t)
	rapid.Check(t, func(rt *rapid.T) {
		s := logtest.New(shop, "a").Prompt("Go.")
		size := rapid.SampledFrom([]int{0, 1, 900, 20_000, 200_000})
		for range rapid.IntRange(1, 8).Draw(rt, "calls") {
			s.Next = logtest.Fields{}
			for _, kind := range []string{"input", "output", "cache_read_input", "cache_creation_input"} {
				s.Next["message.usage."+kind+"_tokens"] = size.Draw(rt, kind)
			}
			s.Fail("make", strings.Repeat("x", size.Draw(rt, "output")/10))
		}
		shop.Env["XDG_CACHE_HOME"] = t.TempDir()
		q, found := reporttest.SaveAndQuery(s)
		r := spend.NewReceipt(q, found, false)
		usd := 0.0
		tokens := 0
		peak := 0
		for _, c := range r.Causes {
			usd += c.Cost.USD
			if c.Cost.USD < -1e-12 {
				rt.Errorf("%+v", c)
			}
		}
		for _, part := range r.MakeUp {
			tokens += part.Tokens
		}
		for _, size := range r.Growth {
			peak = max(peak, size)
		}
		if !reporttest.Near(usd, r.Totals.Cost.USD) || tokens != peak {
			rt.Errorf("$%v of $%v, and %d tokens of %d", usd, r.Totals.Cost.USD, tokens, peak)
		}
	})
}
