package repair

import (
	"fmt"
	"math"
	"slices"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report/spend"
	"enforce/internal/session/timeline"
	"enforce/internal/text"
)

const (
	// span is how far back a repair's baseline goes.
	span = 14 * 24 * time.Hour
	// minSessions are needed on each side of a repair, each of at least minRequests.
	minSessions, minRequests = 5, 3
	// enoughSessions get a verdict however much they differ.
	enoughSessions = 20
	// A change counts if it is this part of the rate before, and this many standard errors.
	minChange, minErrors = 0.2, 2
)

// Rate is how much of some sessions' cost one cause had.
type Rate struct {
	Sessions int `json:"sessions"`
	Requests int `json:"requests"`
	// Count is as a receipt's.
	Count int     `json:"count"`
	Share float64 `json:"share"`
	// Error is the standard error of Share, going by how the sessions differ.
	Error float64 `json:"standard_error"`
}

// between returns the tolls of the sessions that ran wholly within a span and are long enough to tell.
func between(tolls []spend.SessionCost, from, to time.Time) []spend.SessionCost {
	return slices.DeleteFunc(slices.Clone(tolls), func(t spend.SessionCost) bool {
		return t.Start.Before(from) || t.End.After(to) || t.Requests < minRequests
	})
}

func measure(cause timeline.Cause, tolls []spend.SessionCost) Rate {
	rate, inDollars := Rate{Sessions: len(tolls)}, spend.SumWaste(tolls).Cost.USD > 0
	parts, wholes, part, whole := make([]float64, len(tolls)), make([]float64, len(tolls)), 0.0, 0.0
	for i, toll := range tolls {
		for _, c := range toll.Causes {
			amount := float64(c.Carried)
			if inDollars {
				amount = c.Cost.USD
			}
			wholes[i] += amount
			if c.Cause == cause {
				parts[i], rate.Count = amount, rate.Count+c.Count
			}
		}
		rate.Requests, part, whole = rate.Requests+toll.Requests, part+parts[i], whole+wholes[i]
	}
	if whole <= 0 {
		return rate
	}
	rate.Share = part / whole
	// The jackknife: one costly session can make or break a share.
	for i := range tolls {
		if rest := whole - wholes[i]; rest > 0 {
			shift := (part-parts[i])/rest - rate.Share
			rate.Error += shift * shift
		}
	}
	rate.Error = math.Sqrt(rate.Error * float64(len(tolls)-1) / float64(len(tolls)))
	return rate
}

// Outcome is what became of a cause after its repair.
type Outcome string

// The outcomes.
const (
	Improved  Outcome = "improved"
	NoChange  Outcome = "no change"
	Regressed Outcome = "regressed"
	TooFew    Outcome = "too few sessions"
)

func compare(before, after Rate) Outcome {
	change, margin := after.Share-before.Share, max(minChange*before.Share, minErrors*math.Hypot(before.Error, after.Error))
	switch {
	case min(before.Sessions, after.Sessions) < minSessions:
		return TooFew
	case change < -margin:
		return Improved
	case change > margin:
		return Regressed
	case margin > before.Share/2 && after.Sessions < enoughSessions: // even a halving would not show
		return TooFew
	}
	return NoChange
}

// Verdict is a repair with what has been measured since.
type Verdict struct {
	Repair
	After   Rate    `json:"after"`
	Outcome Outcome `json:"verdict"`
	// Lapsed means that none of its settings holds here: the lines are gone or overridden.
	Lapsed bool `json:"lapsed,omitempty"`
}

// String gives the verdict and the counts behind it.
func (v Verdict) String() string {
	side := func(r Rate) string {
		if r.Sessions == 0 {
			return "no sessions"
		}
		return fmt.Sprintf("%.1f%% of the cost, %s in %s", 100*r.Share, privacy.Count(r.Count, v.Cause.Unit()), text.Count(r.Sessions, "session"))
	}
	when := v.Time.Local().Format(time.DateOnly)
	if v.Lapsed {
		when += " but now removed or overridden"
	}
	return fmt.Sprintf("%s, %s on %s: %s (before: %s; since: %s)", v.Cause, v.Action, when, v.Outcome, side(v.Before), side(v.After))
}
