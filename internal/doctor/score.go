package doctor

import (
	"cmp"
	"slices"
)

// PointsLost is what one kind of finding takes off the score.
type PointsLost struct {
	Kind   Kind `json:"kind"`
	Points int  `json:"points"`
}

// The points for a finding. docs/doctor.md has the formula.
const (
	hookPoints    = 30 // shared among the agents in use
	privatePoints = 10
	absentPoints  = 5
	driftPoints   = 5
	minorPoints   = 2
)

// maxLosses returns the most that each kind can lose, in the order that settles a tie.
func maxLosses() []PointsLost {
	return []PointsLost{{Hooks, hookPoints}, {Private, 25}, {Waste, 20}, {Noise, 15}, {Instructions, 15}, {Data, 10}, {Policy, 10}, {MCP, 6}}
}

// sizePoints is 1, and 2 more for each power of ten from 10,000 tokens to a million.
func sizePoints(tokens int) int {
	points := 1
	for step := 10_000; step <= min(tokens, 1_000_000); step *= 10 {
		points += 2
	}
	return points
}

func score(findings []Finding) (int, []PointsLost) {
	total := 100
	lost := []PointsLost{}
	for _, limit := range maxLosses() {
		points := 0
		for _, f := range findings {
			if f.Kind == limit.Kind {
				points = min(points+f.Points, limit.Points)
			}
		}
		total -= points
		if points > 0 {
			lost = append(lost, PointsLost{limit.Kind, points})
		}
	}
	slices.SortStableFunc(lost, func(a, b PointsLost) int { return b.Points - a.Points })
	return max(total, 0), lost
}

// conclude ranks the findings and works out the score, the bottleneck and the next step from them.
func (r *Report) conclude() {
	r.Findings = append([]Finding{}, r.Findings...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(b.Tokens-a.Tokens, b.Points-a.Points) })
	r.Score, r.Lost = score(r.Findings)
	next := Finding{Next: "nothing to mend; `enforce digest` shows what the hooks save"}
	if len(r.Lost) > 0 {
		ofKind := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Kind != r.Lost[0].Kind })
		next = slices.MaxFunc(ofKind, func(a, b Finding) int { return a.Points - b.Points })
		r.Bottleneck = next.Summary
	} else if len(r.Findings) > 0 {
		next = r.Findings[0]
	}
	r.Next = r.secrets.Scrub(next.Next)
	r.nextIsFix = next.Fixable
}

// scoreAfterFix returns what the score would be without the findings that are fixable.
func (r *Report) scoreAfterFix() int {
	total, _ := score(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Fixable }))
	return total
}
