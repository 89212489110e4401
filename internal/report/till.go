package report

import (
	"math"
	"time"

	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/policy"
)

const (
	// maxStretch is how many times its estimate a text is taken to be, at most, to explain the growth of the context.
	maxStretch = 2
	// minCold is how many tokens must miss the cache for it to count as cold.
	minCold = 5000
)

// item is something in a context. Its Moment has a Kind if it belongs in the timeline.
type item struct {
	Moment
	part Part
	// held is how many of its tokens are still there, and since is the meter when it was last charged.
	held  int
	since meter
}

// meter adds up a thread's requests: a token that was there all along has cost rate.
type meter struct {
	rate     float64
	requests int
}

// window is the context of one thread.
type window struct {
	meter
	// items are in it, and arriving will be in its next request.
	items, arriving []*item
	held            [parts]int
	size, ordinary  int
	// said is how many bytes the model wrote since its last request, and output the tokens that that was billed.
	said, output int
	last         time.Time
}

// till shares out a session's cost. A request's input is measured, but not what
// it is made of, so each growth of the context is divided by size among what entered it.
type till struct {
	charges     map[Cause]*Charge
	items       []*item
	growth      []int
	peak        [parts]int
	peakSize    int
	compactedAt []int
	// written estimates the tokens of all that the model wrote.
	written int
}

func (q Query) reckon(st *story, own map[uint64]history.Billed) *till {
	t, windows, looping := &till{charges: map[Cause]*Charge{}}, map[string]*window{}, map[int]bool{}
	for _, l := range st.loops {
		for _, i := range l.attempts[1:] {
			looping[st.beats[i].request] = true
		}
	}
	for i := range st.beats {
		b := &st.beats[i]
		t.written += text.TokensIn(b.asked)
		if b.kind == transcript.Replied {
			t.written += text.TokensIn(b.shown)
		}
		w, moment := entry(windows, b.thread), Moment{Time: b.time, Subagent: b.thread != "", Text: b.text, Tokens: text.TokensIn(b.shown), Cause: Talk}
		switch b.kind {
		case transcript.Replied:
			w.said += b.shown
		case transcript.Prompted:
			if b.text != "" {
				moment.Kind = "prompt"
			}
			t.arrive(w, moment, Prompts)
		case transcript.Called:
			moment.Kind, moment.Cause, moment.Outcome, w.said = "call", b.cause, b.ending(), w.said+b.asked
			entry(t.charges, b.cause).Count++
			t.arrive(w, moment, b.part)
		case transcript.Compacted:
			t.items = append(t.items, &item{Moment: Moment{Time: b.time, Subagent: b.thread != "", Kind: "compaction", Tokens: w.size}})
			t.evict(w, w.size, func(it *item) bool { return it.part != System })
			w.arriving, w.said, w.output, w.last = nil, 0, 0, (time.Time{})
			if b.thread == "" {
				t.compactedAt = append(t.compactedAt, len(t.growth))
			}
		case transcript.Requested:
			billed, ours := own[st.bill.Requests[b.request].ID]
			rates, _ := q.Prices.Rates(billed.Request, billed.Time())
			if !ours { // it still shows what the context held
				billed = st.bill.Requests[b.request]
			}
			whole := Cause("")
			if !st.isRequest(b) {
				whole = Aside
			} else if looping[b.request] {
				whole = Looping
			}
			if ours && whole != "" {
				t.charge(whole, billed.Total(), rates.Cost(billed.Request)).Count++
			}
			if whole != Aside {
				t.request(w, b, billed, rates, ours && whole == "")
			}
		}
	}
	for _, w := range windows {
		t.evict(w, w.size, func(*item) bool { return true })
	}
	return t
}

func (t *till) arrive(w *window, moment Moment, part Part) {
	it := &item{Moment: moment, part: part}
	t.items, w.arriving = append(t.items, it), append(w.arriving, it)
}

func (t *till) charge(cause Cause, carried int, usd float64) *Charge {
	c := entry(t.charges, cause)
	c.Carried, c.Cost.USD = c.Carried+carried, c.Cost.USD+usd
	return c
}

// request brings the window to the request's measured size, and if it is to be charged, shares out its cost.
func (t *till) request(w *window, b *beat, billed history.Billed, rates prices.Rates, charged bool) {
	size := billed.Context()
	t.fit(w, size, b.time)
	old, cached := w.size, min(billed.CacheRead, w.size)
	input := rates.UncachedCost(billed.Tokens) + float64(billed.CacheRead)*rates.CacheRead
	if charged {
		w.rate, w.requests, input = w.rate+rates.CacheRead, w.requests+1, input-float64(old)*rates.CacheRead
		t.charge(Output, billed.Output, rates.OutputCost(billed.Request)).Count++
		// What was there already, and was not read from the cache, costs more than the meter says.
		if missed := old - cached; missed > 0 {
			extra := float64(missed) * (rates.PerUncachedToken(billed.Tokens) - rates.CacheRead)
			input -= extra
			if missed >= minCold && !w.last.IsZero() {
				pause := b.time.Sub(w.last).Round(time.Second)
				cold := t.charge(ColdCache, 0, extra)
				cold.Count, cold.Rewritten = cold.Count+1, cold.Rewritten+missed
				t.items = append(t.items, &item{Moment: Moment{
					Time: b.time, Subagent: b.thread != "", Kind: "cold cache", Text: privacy.Sprintf("after %s", pause),
					Cause: ColdCache, Tokens: missed, Requests: 1, Cost: Cost{USD: extra}, Context: size,
				}})
			} else {
				t.charge(Talk, 0, extra)
			}
		}
		t.buildUp(w, size, rates.CacheRead)
	}
	for _, it := range w.arriving {
		it.held, it.since, it.Context = it.Tokens, w.meter, size
		if charged && it.held > 0 {
			it.Requests, it.Cost.USD = 1, input*float64(it.held)/float64(size-old)
			t.charge(it.Cause, it.held, it.Cost.USD)
		}
		w.change(it, it.held)
	}
	w.items, w.arriving, w.said, w.output, w.last = append(w.items, w.arriving...), nil, 0, billed.Output, b.time
	if b.thread == "" {
		t.growth = append(t.growth, size)
		if size >= t.peakSize {
			t.peak, t.peakSize = w.held, size
		}
	}
}

// buildUp takes the cost of the ordinary tokens that make the context longer than it should be from their causes.
func (t *till) buildUp(w *window, size int, rate float64) {
	talk := w.held[Prompts] + w.held[Model] + w.held[Unexplained]
	if excess := min(size-policy.DefaultConfig().ContextWarn, w.ordinary); excess > 0 {
		ofTalk := excess * talk / w.ordinary
		t.charge(Talk, -ofTalk, -float64(ofTalk)*rate)
		t.charge(Results, ofTalk-excess, float64(ofTalk-excess)*rate)
		t.charge(BuildUp, excess, float64(excess)*rate).Count++
	}
}

// fit sizes what is arriving, and evicts what must have left, so that both add up to size.
func (t *till) fit(w *window, size int, now time.Time) {
	if said := max(w.output, text.TokensIn(w.said)); said > 0 { // some versions log too little output
		t.arrive(w, Moment{Time: now, Tokens: said, Cause: Talk}, Model)
	}
	estimate, exact := 0, 0
	for _, it := range w.arriving {
		estimate += it.Tokens
		if it.part == Model && it.Tokens == w.output {
			exact = it.Tokens
		}
	}
	growth, stretch := size-w.size, 1.0
	if growth < exact+(estimate-exact)/2 {
		exact = 0 // its reasoning was dropped, or more
	}
	switch {
	case w.last.IsZero() && w.size == 0:
		stretch = min(float64(size)/float64(max(estimate, 1)), 1)
	case 2*growth >= estimate:
		stretch = min(float64(growth-exact)/float64(max(estimate-exact, 1)), maxStretch)
	case estimate > size:
		stretch = float64(size) / float64(estimate)
	}
	for _, it := range w.arriving {
		if exact == 0 || it.part != Model {
			it.Tokens = int(math.Floor(float64(it.Tokens) * stretch))
		}
		growth -= it.Tokens
	}
	switch {
	case growth > 0 && len(w.items) == 0:
		t.arrive(w, Moment{Time: now, Tokens: growth, Cause: Setup}, System)
	case growth > 0:
		t.arrive(w, Moment{Time: now, Tokens: growth, Cause: Talk}, Unexplained)
	default: // clients drop the model's reasoning first, and then the oldest results
		left := t.evict(w, -growth, func(it *item) bool { return it.part == Model || it.part == Unexplained })
		left = t.evict(w, left, func(it *item) bool { return it.part != System })
		t.evict(w, left, func(*item) bool { return true })
	}
}

// evict removes up to n tokens from the oldest of the chosen items, charges
// those for their stay, and returns how many are still to go.
func (t *till) evict(w *window, n int, chosen func(*item) bool) int {
	if n == 0 {
		return 0
	}
	kept := w.items[:0]
	for _, it := range w.items {
		if n > 0 && chosen(it) || it.held == 0 {
			requests, usd := w.requests-it.since.requests, float64(it.held)*(w.rate-it.since.rate)
			t.charge(it.Cause, it.held*requests, usd)
			gone := min(it.held, n)
			it.Requests, it.Cost.USD, it.since, it.held, n = it.Requests+requests, it.Cost.USD+usd, w.meter, it.held-gone, n-gone
			w.change(it, -gone)
		}
		if it.held > 0 {
			kept = append(kept, it)
		}
	}
	w.items = kept
	return n
}

func (w *window) change(it *item, tokens int) {
	w.size, w.held[it.part] = w.size+tokens, w.held[it.part]+tokens
	if it.Cause == Results || it.Cause == Talk {
		w.ordinary += tokens
	}
}
