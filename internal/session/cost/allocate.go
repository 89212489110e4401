package cost

import (
	"math"
	"time"

	"enforce/internal/collect"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/session"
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

// Allocation is a session's cost, divided among causes and results. A log has the size of each request but not
// what it was made of, so each growth of the context is divided by size among what entered it.
type Allocation struct {
	Charges map[timeline.Cause]*Charge
	// Events has the prompts, calls, compactions and cache misses, in order.
	Events []*ContextEvent
	// Growth has the size of each of the main conversation's requests.
	Growth []int
	// CompactedAt has, for each compaction, how many of those requests came before it.
	CompactedAt []int
	// Peak has the tokens of each part of the main context when it was largest.
	Peak     [timeline.PartCount]int
	peakSize int
	// WrittenTokens estimates the tokens of all that the model wrote.
	WrittenTokens int
}

// Allocate divides the cost of a timeline's requests. Only those in own are charged; the rest were copied from another session.
func Allocate(list *prices.List, tl *timeline.Timeline, own map[uint64]session.TimedRequest) *Allocation {
	a := &Allocation{Charges: map[timeline.Cause]*Charge{}}
	windows := map[string]*contextWindow{}
	looping := map[int]bool{}
	for _, l := range tl.Loops {
		for _, i := range l.Attempts[1:] {
			looping[tl.Entries[i].Request] = true
		}
	}
	for i := range tl.Entries {
		e := &tl.Entries[i]
		a.WrittenTokens += text.TokensIn(e.AskedBytes)
		if e.Kind == transcript.Replied {
			a.WrittenTokens += text.TokensIn(e.ShownBytes)
		}
		w := collect.At(windows, e.Thread)
		event := ContextEvent{Time: e.Time, Subagent: e.Thread != "", Text: e.Text, Cause: timeline.Conversation}
		event.Tokens = text.TokensIn(e.ShownBytes)
		switch e.Kind {
		case transcript.Replied:
			w.replyBytes += e.ShownBytes
		case transcript.Prompted:
			if e.Text != "" {
				event.Kind = "prompt"
			}
			a.addPending(w, event, timeline.PromptsPart)
		case transcript.Called:
			event.Kind = "call"
			event.Cause = e.Cause
			event.Outcome = e.OutcomeText()
			w.replyBytes += e.AskedBytes
			collect.At(a.Charges, e.Cause).Count++
			a.addPending(w, event, e.Part)
		case transcript.Compacted:
			a.compact(w, e)
		case transcript.Requested:
			billed, ours := own[tl.Requests.List[e.Request].ID]
			rates, _ := list.Rates(billed.Request, billed.Time())
			if !ours { // it still shows what the context held
				billed = tl.Requests.List[e.Request]
			}
			var whole timeline.Cause // the one that pays for all of the request, if any
			if !tl.IsConversationRequest(e) {
				whole = timeline.SideRequests
			} else if looping[e.Request] {
				whole = timeline.Looping
			}
			if ours && whole != "" {
				a.charge(whole, billed.Total(), rates.Cost(billed.Request)).Count++
			}
			if whole != timeline.SideRequests {
				a.addRequest(w, e, billed, rates, ours && whole == "")
			}
		}
	}
	for _, w := range windows {
		a.evict(w, w.size, func(*contextItem) bool { return true })
	}
	return a
}

// compact empties a window of all but the system prompt.
func (a *Allocation) compact(w *contextWindow, e *timeline.Entry) {
	a.Events = append(a.Events, &ContextEvent{Time: e.Time, Subagent: e.Thread != "", Kind: "compaction", Tokens: w.size})
	a.evict(w, w.size, func(it *contextItem) bool { return it.part != timeline.SystemPart })
	w.pending = nil
	w.replyBytes = 0
	w.outputTokens = 0
	w.lastRequest = time.Time{}
	if e.Thread == "" {
		a.CompactedAt = append(a.CompactedAt, len(a.Growth))
	}
}

func (a *Allocation) addPending(w *contextWindow, event ContextEvent, part timeline.ContextPart) {
	it := &contextItem{ContextEvent: event, part: part}
	w.pending = append(w.pending, it)
	if it.Kind != "" {
		a.Events = append(a.Events, &it.ContextEvent)
	}
}

func (a *Allocation) charge(cause timeline.Cause, carried int, usd float64) *Charge {
	c := collect.At(a.Charges, cause)
	c.Carried += carried
	c.Cost.USD += usd
	return c
}

// addRequest brings the window to the request's measured size, and if it is to be charged, shares out its cost.
func (a *Allocation) addRequest(w *contextWindow, e *timeline.Entry, billed session.TimedRequest, rates prices.Rates, charged bool) {
	size := billed.Context()
	a.resize(w, size, e.Time)
	old := w.size
	cached := min(billed.CacheRead, w.size)
	input := rates.UncachedCost(billed.Tokens) + float64(billed.CacheRead)*rates.CacheRead
	if charged {
		w.usdPerToken += rates.CacheRead
		w.requests++
		input -= float64(old) * rates.CacheRead
		a.charge(timeline.Output, billed.Output, rates.OutputCost(billed.Request)).Count++
		// What was there already, and was not read from the cache, costs more than the running cost allows for.
		if missed := old - cached; missed > 0 {
			extra := float64(missed) * (rates.PerUncachedToken(billed.Tokens) - rates.CacheRead)
			input -= extra
			a.chargeCacheMiss(w, e, missed, extra, size)
		}
		a.chargeBuildUp(w, size, rates.CacheRead)
	}
	for _, it := range w.pending {
		it.held = it.Tokens
		it.since = w.runningCost
		it.Context = size
		if charged && it.held > 0 {
			it.Requests = 1
			it.Cost.USD = input * float64(it.held) / float64(size-old)
			a.charge(it.Cause, it.held, it.Cost.USD)
		}
		w.adjust(it, it.held)
	}
	w.items = append(w.items, w.pending...)
	w.pending = nil
	w.replyBytes = 0
	w.outputTokens = billed.Output
	w.lastRequest = e.Time
	if e.Thread == "" {
		a.Growth = append(a.Growth, size)
		if size >= a.peakSize {
			a.Peak = w.held
			a.peakSize = size
		}
	}
}

// chargeCacheMiss charges what a request of some size paid extra for the old tokens that it did not read from the cache.
func (a *Allocation) chargeCacheMiss(w *contextWindow, e *timeline.Entry, missed int, extra float64, size int) {
	if missed < minCold || w.lastRequest.IsZero() {
		a.charge(timeline.Conversation, 0, extra)
		return
	}
	pause := e.Time.Sub(w.lastRequest).Round(time.Second)
	cold := a.charge(timeline.ColdCache, 0, extra)
	cold.Count++
	cold.Rewritten += missed
	a.Events = append(a.Events, &ContextEvent{
		Time: e.Time, Subagent: e.Thread != "", Kind: "cold cache", Text: privacy.Sprintf("after %s", pause),
		Cause: timeline.ColdCache, Tokens: missed, Requests: 1, Cost: Amount{USD: extra}, Context: size,
	})
}

// chargeBuildUp moves the cost of the ordinary tokens beyond the warning size from their own causes to [timeline.BuildUp].
func (a *Allocation) chargeBuildUp(w *contextWindow, size int, rate float64) {
	conversation := w.held[timeline.PromptsPart] + w.held[timeline.ModelPart] + w.held[timeline.UnexplainedPart]
	if excess := min(size-policy.DefaultConfig().ContextWarn, w.ordinary); excess > 0 {
		ofConversation := excess * conversation / w.ordinary
		a.charge(timeline.Conversation, -ofConversation, -float64(ofConversation)*rate)
		a.charge(timeline.OtherResults, ofConversation-excess, float64(ofConversation-excess)*rate)
		a.charge(timeline.BuildUp, excess, float64(excess)*rate).Count++
	}
}

// resize scales the pending items, and evicts what must have left the context, so that the window adds up to size.
func (a *Allocation) resize(w *contextWindow, size int, now time.Time) {
	if reply := max(w.outputTokens, text.TokensIn(w.replyBytes)); reply > 0 { // some versions log too little output
		a.addPending(w, ContextEvent{Time: now, Tokens: reply, Cause: timeline.Conversation}, timeline.ModelPart)
	}
	estimate, exact := 0, 0
	for _, it := range w.pending {
		estimate += it.Tokens
		if it.part == timeline.ModelPart && it.Tokens == w.outputTokens {
			exact = it.Tokens
		}
	}
	growth := size - w.size
	scale := 1.0
	if growth < exact+(estimate-exact)/2 {
		exact = 0 // its reasoning was dropped, or more
	}
	switch {
	case w.lastRequest.IsZero() && w.size == 0:
		scale = min(float64(size)/float64(max(estimate, 1)), 1)
	case 2*growth >= estimate:
		scale = min(float64(growth-exact)/float64(max(estimate-exact, 1)), maxScale)
	case estimate > size:
		scale = float64(size) / float64(estimate)
	}
	for _, it := range w.pending {
		if exact == 0 || it.part != timeline.ModelPart {
			it.Tokens = int(math.Floor(float64(it.Tokens) * scale))
		}
		growth -= it.Tokens
	}
	switch {
	case growth > 0 && len(w.items) == 0:
		a.addPending(w, ContextEvent{Time: now, Tokens: growth, Cause: timeline.SystemPrompt}, timeline.SystemPart)
	case growth > 0:
		a.addPending(w, ContextEvent{Time: now, Tokens: growth, Cause: timeline.Conversation}, timeline.UnexplainedPart)
	default: // clients drop the model's reasoning first, and then the oldest results
		left := a.evict(w, -growth, func(it *contextItem) bool {
			return it.part == timeline.ModelPart || it.part == timeline.UnexplainedPart
		})
		left = a.evict(w, left, func(it *contextItem) bool { return it.part != timeline.SystemPart })
		a.evict(w, left, func(*contextItem) bool { return true })
	}
}

// evict removes up to n tokens from the oldest of the chosen items, charges
// them for the requests that carried them, and returns how many are still to go.
func (a *Allocation) evict(w *contextWindow, n int, chosen func(*contextItem) bool) int {
	if n == 0 {
		return 0
	}
	kept := w.items[:0]
	for _, it := range w.items {
		if n > 0 && chosen(it) || it.held == 0 {
			requests := w.requests - it.since.requests
			usd := float64(it.held) * (w.usdPerToken - it.since.usdPerToken)
			a.charge(it.Cause, it.held*requests, usd)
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
