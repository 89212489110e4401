package cost

import (
	"time"

	"enforce/internal/privacy"
	"enforce/internal/session/timeline"
)

// Charge is what one cause cost.
type Charge struct {
	Cause timeline.Cause `json:"cause"`
	Waste bool           `json:"avoidable"`
	// Count is how many results, or for a cause that is no result, how many requests.
	Count int `json:"count"`
	// Carried counts each token once for every request that carried it.
	Carried int `json:"tokens_carried"`
	// Rewritten is how many tokens a cold cache had written again. Other causes count them as carried.
	Rewritten int     `json:"tokens_rewritten,omitempty"`
	Cost      Amount  `json:"cost_usd"`
	Share     float64 `json:"share"`
}

// ContextEvent is something that entered the context or happened to it.
type ContextEvent struct {
	Time time.Time `json:"time"`
	// Kind is prompt, call, compaction or cold cache.
	Kind     privacy.Text   `json:"kind"`
	Subagent bool           `json:"subagent,omitempty"`
	Text     privacy.Text   `json:"text"`
	Outcome  privacy.Text   `json:"outcome,omitempty"`
	Cause    timeline.Cause `json:"cause,omitempty"`
	Tokens   int            `json:"tokens"`
	// Requests carried it.
	Requests int    `json:"requests"`
	Cost     Amount `json:"cost_usd"`
	// Context is the size of the request that followed.
	Context int `json:"context"`
}
