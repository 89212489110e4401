package cost

import (
	"math"
	"time"

	"enforce/internal/collect"
	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/policy"
)

const (
	// maxScale is how many times its estimate a text is taken to be, at most, to explain the growth of the context.
	maxScale = 2
	// minCold is how many tokens must miss the cache for it to count as cold.
	minCold = 5000
)

// contextItem is something in a context. Its Moment has a Kind if it belongs in the timeline.
type contextItem struct {
	ContextEvent
	part timeline.ContextPart
	// held is how many of its tokens are still there, and since is the meter when it was last charged.
	held  int
	since runningCost
}

// runningCost adds up a thread's requests: a token that was there all along has cost rate.
type runningCost struct {
	usdPerToken float64
	requests    int
}

// contextWindow is the context of one thread.
type contextWindow struct {
	runningCost
	// items are in it, and pending will be in its next request.
	items, pending []*contextItem
	held           [timeline.PartCount]int
	size, ordinary int
	// replyBytes is how many bytes the model wrote since its last request, and outputTokens the tokens that that was billed.
	replyBytes, outputTokens int
	lastRequest              time.Time
}

// Allocation shares out a session's cost. A request's input is measured, but not what
// it is made of, so each growth of the context is divided by size among what entered it.
type Allocation struct {
	Charges map[timeline.Cause]*Charge
	// Events has the prompts, calls, compactions and cache misses, in order.
	Events      []*ContextEvent
	Growth      []int
	Peak        [timeline.PartCount]int
	peakSize    int
	CompactedAt []int
	// WrittenTokens estimates the tokens of all that the model wrote.
	WrittenTokens int
}

func Allocate(list *prices.List, st *timeline.Timeline, own map[uint64]history.Billed) *Allocation {
	t := &Allocation{Charges: map[timeline.Cause]*Charge{}}
	windows := map[string]*contextWindow{}
	looping := map[int]bool{}
	for _, l := range st.Loops {
		for _, i := range l.Attempts[1:] {
			looping[st.Entries[i].Request] = true
		}
	}
	for i := range st.Entries {
		b := &st.Entries[i]
		t.WrittenTokens += text.TokensIn(b.AskedBytes)
		if b.Kind == transcript.Replied {
			t.WrittenTokens += text.TokensIn(b.ShownBytes)
		}
		w := collect.At(windows, b.Thread)
		moment := ContextEvent{Time: b.Time, Subagent: b.Thread != "", Text: b.Text, Tokens: text.TokensIn(b.ShownBytes), Cause: timeline.Conversation}
		switch b.Kind {
		case transcript.Replied:
			w.replyBytes += b.ShownBytes
		case transcript.Prompted:
			if b.Text != "" {
				moment.Kind = "prompt"
			}
			t.addPending(w, moment, timeline.PromptsPart)
		case transcript.Called:
			moment.Kind = "call"
			moment.Cause = b.Cause
			moment.Outcome = b.OutcomeText()
			w.replyBytes += b.AskedBytes
			collect.At(t.Charges, b.Cause).Count++
			t.addPending(w, moment, b.Part)
		case transcript.Compacted:
			t.Events = append(t.Events, &ContextEvent{Time: b.Time, Subagent: b.Thread != "", Kind: "compaction", Tokens: w.size})
			t.evict(w, w.size, func(it *contextItem) bool { return it.part != timeline.SystemPart })
			w.pending = nil
			w.replyBytes = 0
			w.outputTokens = 0
			w.lastRequest = (time.Time{})
			if b.Thread == "" {
				t.CompactedAt = append(t.CompactedAt, len(t.Growth))
			}
		case transcript.Requested:
			billed, ours := own[st.Bill.Requests[b.Request].ID]
			rates, _ := list.Rates(billed.Request, billed.Time())
			if !ours { // it still shows what the context held
				billed = st.Bill.Requests[b.Request]
			}
			whole := timeline.Cause("")
			if !st.IsConversationRequest(b) {
				whole = timeline.SideRequests
			} else if looping[b.Request] {
				whole = timeline.Looping
			}
			if ours && whole != "" {
				t.charge(whole, billed.Total(), rates.Cost(billed.Request)).Count++
			}
			if whole != timeline.SideRequests {
				t.addRequest(w, b, billed, rates, ours && whole == "")
			}
		}
	}
	for _, w := range windows {
		t.evict(w, w.size, func(*contextItem) bool { return true })
	}
	return t
}

func (t *Allocation) addPending(w *contextWindow, moment ContextEvent, part timeline.ContextPart) {
	it := &contextItem{ContextEvent: moment, part: part}
	w.pending = append(w.pending, it)
	if it.Kind != "" {
		t.Events = append(t.Events, &it.ContextEvent)
	}
}

func (t *Allocation) charge(cause timeline.Cause, carried int, usd float64) *Charge {
	c := collect.At(t.Charges, cause)
	c.Carried += carried
	c.Cost.USD += usd
	return c
}

// addRequest brings the window to the request's measured size, and if it is to be charged, shares out its cost.
func (t *Allocation) addRequest(w *contextWindow, b *timeline.Entry, billed history.Billed, rates prices.Rates, charged bool) {
	size := billed.Context()
	t.resize(w, size, b.Time)
	old := w.size
	cached := min(billed.CacheRead, w.size)
	input := rates.UncachedCost(billed.Tokens) + float64(billed.CacheRead)*rates.CacheRead
	if charged {
		w.usdPerToken += rates.CacheRead
		w.requests++
		input -= float64(old) * rates.CacheRead
		t.charge(timeline.Output, billed.Output, rates.OutputCost(billed.Request)).Count++
		// What was there already, and was not read from the cache, costs more than the meter says.
		if missed := old - cached; missed > 0 {
			extra := float64(missed) * (rates.PerUncachedToken(billed.Tokens) - rates.CacheRead)
			input -= extra
			if missed >= minCold && !w.lastRequest.IsZero() {
				pause := b.Time.Sub(w.lastRequest).Round(time.Second)
				cold := t.charge(timeline.ColdCache, 0, extra)
				cold.Count++
				cold.Rewritten += missed
				t.Events = append(t.Events, &ContextEvent{
					Time: b.Time, Subagent: b.Thread != "", Kind: "cold cache", Text: privacy.Sprintf("after %s", pause),
					Cause: timeline.ColdCache, Tokens: missed, Requests: 1, Cost: Amount{USD: extra}, Context: size,
				})
			} else {
				t.charge(timeline.Conversation, 0, extra)
			}
		}
		t.chargeBuildUp(w, size, rates.CacheRead)
	}
	for _, it := range w.pending {
		it.held = it.Tokens
		it.since = w.runningCost
		it.Context = size
		if charged && it.held > 0 {
			it.Requests = 1
			it.Cost.USD = input * float64(it.held) / float64(size-old)
			t.charge(it.Cause, it.held, it.Cost.USD)
		}
		w.adjust(it, it.held)
	}
	w.items = append(w.items, w.pending...)
	w.pending = nil
	w.replyBytes = 0
	w.outputTokens = billed.Output
	w.lastRequest = b.Time
	if b.Thread == "" {
		t.Growth = append(t.Growth, size)
		if size >= t.peakSize {
			t.Peak = w.held
			t.peakSize = size
		}
	}
}

// chargeBuildUp takes the cost of the ordinary tokens that make the context longer than it should be from their causes.
func (t *Allocation) chargeBuildUp(w *contextWindow, size int, rate float64) {
	talk := w.held[timeline.PromptsPart] + w.held[timeline.ModelPart] + w.held[timeline.UnexplainedPart]
	if excess := min(size-policy.DefaultConfig().ContextWarn, w.ordinary); excess > 0 {
		ofTalk := excess * talk / w.ordinary
		t.charge(timeline.Conversation, -ofTalk, -float64(ofTalk)*rate)
		t.charge(timeline.OtherResults, ofTalk-excess, float64(ofTalk-excess)*rate)
		t.charge(timeline.BuildUp, excess, float64(excess)*rate).Count++
	}
}

// resize sizes what is arriving, and evicts what must have left, so that both add up to size.
func (t *Allocation) resize(w *contextWindow, size int, now time.Time) {
	if said := max(w.outputTokens, text.TokensIn(w.replyBytes)); said > 0 { // some versions log too little output
		t.addPending(w, ContextEvent{Time: now, Tokens: said, Cause: timeline.Conversation}, timeline.ModelPart)
	}
	estimate, exact := 0, 0
	for _, it := range w.pending {
		estimate += it.Tokens
		if it.part == timeline.ModelPart && it.Tokens == w.outputTokens {
			exact = it.Tokens
		}
	}
	growth := size - w.size
	stretch := 1.0
	if growth < exact+(estimate-exact)/2 {
		exact = 0 // its reasoning was dropped, or more
	}
	switch {
	case w.lastRequest.IsZero() && w.size == 0:
		stretch = min(float64(size)/float64(max(estimate, 1)), 1)
	case 2*growth >= estimate:
		stretch = min(float64(growth-exact)/float64(max(estimate-exact, 1)), maxScale)
	case estimate > size:
		stretch = float64(size) / float64(estimate)
	}
	for _, it := range w.pending {
		if exact == 0 || it.part != timeline.ModelPart {
			it.Tokens = int(math.Floor(float64(it.Tokens) * stretch))
		}
		growth -= it.Tokens
	}
	switch {
	case growth > 0 && len(w.items) == 0:
		t.addPending(w, ContextEvent{Time: now, Tokens: growth, Cause: timeline.SystemPrompt}, timeline.SystemPart)
	case growth > 0:
		t.addPending(w, ContextEvent{Time: now, Tokens: growth, Cause: timeline.Conversation}, timeline.UnexplainedPart)
	default: // clients drop the model's reasoning first, and then the oldest results
		left := t.evict(w, -growth, func(it *contextItem) bool {
			return it.part == timeline.ModelPart || it.part == timeline.UnexplainedPart
		})
		left = t.evict(w, left, func(it *contextItem) bool { return it.part != timeline.SystemPart })
		t.evict(w, left, func(*contextItem) bool { return true })
	}
}

// evict removes up to n tokens from the oldest of the chosen items, charges
// those for their stay, and returns how many are still to go.
func (t *Allocation) evict(w *contextWindow, n int, chosen func(*contextItem) bool) int {
	if n == 0 {
		return 0
	}
	kept := w.items[:0]
	for _, it := range w.items {
		if n > 0 && chosen(it) || it.held == 0 {
			requests := w.requests - it.since.requests
			usd := float64(it.held) * (w.usdPerToken - it.since.usdPerToken)
			t.charge(it.Cause, it.held*requests, usd)
			gone := min(it.held, n)
			it.Requests += requests
			it.Cost.USD += usd
			it.since = w.runningCost
			it.held -= gone
			n -= gone
			w.adjust(it, -gone)
		}
		if it.held > 0 {
			kept = append(kept, it)
		}
	}
	w.items = kept
	return n
}

func (w *contextWindow) adjust(it *contextItem, tokens int) {
	w.size += tokens
	w.held[it.part] += tokens
	if it.Cause == timeline.OtherResults || it.Cause == timeline.Conversation {
		w.ordinary += tokens
	}
}
