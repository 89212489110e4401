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
	// baselineSpan is how far back a repair's baseline goes.
	baselineSpan = 14 * 24 * time.Hour
	// minSessions are needed on each side of a repair, each of at least minRequests.
	minSessions, minRequests = 5, 3
	// enoughSessions get a verdict however much they differ.
	enoughSessions = 20
	// A change counts if it is this part of the rate before, and this many standard errors.
	minChange, minErrors = 0.2, 2
)

// CauseShare is how much of some sessions' cost one cause had.
type CauseShare struct {
	Sessions int `json:"sessions"`
	Requests int `json:"requests"`
	// Count is how often the cause occurred.
	Count int     `json:"count"`
	Share float64 `json:"share"`
	// Error is the standard error of Share, going by how the sessions differ.
	Error float64 `json:"standard_error"`
}

// sessionsBetween returns the costs of the sessions that ran wholly within a span and are long enough to tell.
func sessionsBetween(sessions []spend.SessionCost, from, to time.Time) []spend.SessionCost {
	return slices.DeleteFunc(slices.Clone(sessions), func(t spend.SessionCost) bool {
		return t.Start.Before(from) || t.End.After(to) || t.Requests < minRequests
	})
}

func measure(cause timeline.Cause, sessions []spend.SessionCost) CauseShare {
	rate := CauseShare{Sessions: len(sessions)}
	inDollars := spend.SumWaste(sessions).Cost.USD > 0
	// A part is what the cause took, and a whole what all causes did: of each session, and of all.
	parts, wholes := make([]float64, len(sessions)), make([]float64, len(sessions))
	var part, whole float64
	for i, session := range sessions {
		for _, c := range session.Causes {
			amount := float64(c.Carried)
			if inDollars {
				amount = c.Cost.USD
			}
			wholes[i] += amount
			if c.Cause == cause {
				parts[i] = amount
				rate.Count += c.Count
			}
		}
		rate.Requests += session.Requests
		part += parts[i]
		whole += wholes[i]
	}
	if whole <= 0 {
		return rate
	}
	rate.Share = part / whole
	// The jackknife: the error is how far the share moves when each session in turn is left out.
	for i := range sessions {
		if rest := whole - wholes[i]; rest > 0 {
			shift := (part-parts[i])/rest - rate.Share
			rate.Error += shift * shift
		}
	}
	rate.Error = math.Sqrt(rate.Error * float64(len(sessions)-1) / float64(len(sessions)))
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

func compare(before, after CauseShare) Outcome {
	change := after.Share - before.Share
	margin := max(minChange*before.Share, minErrors*math.Hypot(before.Error, after.Error))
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
	After   CauseShare `json:"after"`
	Outcome Outcome    `json:"verdict"`
	// Lapsed means that none of its settings holds here: the lines are gone or overridden.
	Lapsed bool `json:"lapsed,omitempty"`
}

// String gives the verdict and the counts behind it.
func (v Verdict) String() string {
	side := func(r CauseShare) string {
		if r.Sessions == 0 {
			return "no sessions"
		}
		return fmt.Sprintf("%.1f%% of the cost, %s in %s",
			100*r.Share, privacy.Count(r.Count, v.Cause.Unit()), text.Count(r.Sessions, "session"))
	}
	when := v.Time.Local().Format(time.DateOnly)
	if v.Lapsed {
		when += " but now removed or overridden"
	}
	return fmt.Sprintf("%s, %s on %s: %s (before: %s; since: %s)", v.Cause, v.Action, when, v.Outcome, side(v.Before), side(v.After))
}
