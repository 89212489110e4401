package cost

import (
	"time"

	"enforce/internal/session/timeline"
)

// contextItem is a prompt, a result or another piece of a context. Its event has a Kind if it is listed in [Allocation.Events].
type contextItem struct {
	ContextEvent
	part timeline.ContextPart
	// held is how many of its tokens are still in the context.
	held int
	// since is the window's running cost when the item was last charged.
	since runningCost
}

// runningCost adds up a thread's requests.
type runningCost struct {
	// usdPerToken is what one cached token would have cost, had it been in all of them.
	usdPerToken float64
	requests    int
}

// contextWindow is the context of one thread.
type contextWindow struct {
	runningCost
	// items are in the context, and pending will be in its next request.
	items, pending []*contextItem
	// size counts its tokens, and held those of each part.
	size int
	held [timeline.PartCount]int
	// ordinary counts the tokens of conversation and of results that are not waste.
	ordinary int
	// replyBytes is how much the model wrote since the last request, and outputTokens how much output that request was billed for.
	replyBytes, outputTokens int
	lastRequest              time.Time
}

// adjust counts tokens of an item in, or if negative, out.
func (w *contextWindow) adjust(it *contextItem, tokens int) {
	w.size += tokens
	w.held[it.part] += tokens
	if it.Cause == timeline.OtherResults || it.Cause == timeline.Conversation {
		w.ordinary += tokens
	}
}
