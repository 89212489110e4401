package report

import (
	"context"
	"math"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/instructions"
	"enforce/internal/redact"
	"enforce/internal/text"
)

// Guide is an instruction file and what it costs.
type Guide struct {
	*instructions.File
	Tokens int `json:"tokens"`
	Rules  int `json:"rules"`
	// Week is nil for a file that is loaded only for some work, and where no session that loads it is logged.
	Week *Week `json:"per_week"`
}

// Week estimates what carrying some text takes in an average week.
type Week struct {
	Requests int  `json:"requests"`
	Tokens   int  `json:"tokens"`
	Cost     Cost `json:"cost_usd"`
}

// Quote is a rule.
type Quote struct {
	instructions.Place
	Text string `json:"text"`
}

func quote(r *instructions.Rule) Quote { return Quote{r.Place, redact.Line(r.Text, 300)} }

// Repeat is a rule that is also given in another place.
type Repeat struct {
	Quote
	Of instructions.Place `json:"of"`
	// Removable means that `instructions apply` removes it; otherwise Stays says why not.
	Removable bool   `json:"removable"`
	Stays     string `json:"stays_because,omitempty"`
}

// Repeats describes duplicates.
func Repeats(duplicates []instructions.Duplicate) []Repeat {
	repeats := []Repeat{}
	for _, d := range duplicates {
		repeats = append(repeats, Repeat{quote(d.Rule), d.Of.Place, d.Stays == "", d.Stays})
	}
	return repeats
}

// Audit is what can be told about a project's instructions.
type Audit struct {
	Files []Guide `json:"files"`
	// Sessions are those that made a request, which span so many Weeks, and at least one.
	Sessions   int                  `json:"sessions"`
	Weeks      float64              `json:"weeks"`
	Rules      int                  `json:"rules"`
	Duplicates []Repeat             `json:"duplicates"`
	Stale      []instructions.Stale `json:"stale"`
	Broken     []Breach             `json:"broken"`
	// CannotTell has the rules that are in none of those lists.
	CannotTell []Quote `json:"cannot_tell"`
	Footer

	// open has the same rules, and those that were broken.
	open []*instructions.Rule
}

// Audit weighs a project's instructions against its files and its sessions.
func (q Query) Audit(ctx context.Context, set *instructions.Set, tree instructions.Tree) Audit {
	sessions := q.sessions()
	a := Audit{Duplicates: Repeats(set.Duplicates(ctx)), Stale: list(set.Stale(ctx, tree)), CannotTell: []Quote{}, Footer: footer("", sessions...)}
	a.Files, a.Sessions, a.Weeks = q.guides(set, sessions)
	var earlier int
	if a.Broken, earlier = q.breaches(ctx, set, sessions); earlier > 0 {
		a.Notes = append(a.Notes, "Not counted as broken: "+text.Count(earlier, "call")+" from sessions that began before the rule was last changed.")
	}
	settled := map[instructions.Place]bool{}
	for _, d := range a.Duplicates {
		settled[d.Place] = true
	}
	for i, s := range a.Stale {
		if a.Stale[i].Name = redact.Line(s.Name, 300); s.Rule != nil {
			settled[s.Rule.Place] = true
		}
	}
	for _, r := range set.Rules() {
		if !r.Code {
			a.Rules++
			a.Files[slices.Index(set.Files, r.Source)].Rules++
		}
		if !settled[r.Place] {
			a.open = append(a.open, r)
			if !r.Code && !a.breaks(r) {
				a.CannotTell = append(a.CannotTell, quote(r))
			}
		}
	}
	a.advise()
	return a
}

func (a *Audit) breaks(r *instructions.Rule) bool {
	return slices.ContainsFunc(a.Broken, func(b Breach) bool { return b.Place == r.Place })
}

func (a *Audit) advise() {
	for _, f := range a.Files {
		a.Notes = append(a.Notes, f.Caveats()...)
	}
	switch {
	case len(a.Files) == 0:
		a.Next = "`enforce friction` suggests lines for an AGENTS.md"
	case len(a.Stale) > 0:
		a.Next = "correct or remove " + a.Stale[0].String()
	case len(a.Broken) > 0:
		a.Next = "see how " + a.Broken[0].String() + " was broken with `enforce rca " + a.Broken[0].Session + "`"
	case slices.ContainsFunc(a.Duplicates, func(d Repeat) bool { return d.Removable }):
		a.Next = "enforce instructions apply --dry-run"
	default:
		a.Next = "`enforce instructions ablate` plans a test of which rules matter"
	}
}

// guides prices each file as it is now, for each request of the agents that always load it.
// active counts the sessions that made a request in the query's span.
func (q Query) guides(set *instructions.Set, sessions []*history.Session) (guides []Guide, active int, weeks float64) {
	type load struct {
		requests int
		perToken Cost
	}
	loads, first, last := map[string]*load{}, int64(1<<62), int64(0)
	for i, bill := range q.ledger(sessions, q.Since) {
		counted := false
		for n, b := range bill {
			if b.Aside || !q.covers(b.UnixMilli) {
				continue
			}
			if !counted {
				active, counted = active+1, true
			}
			l := entry(loads, sessions[i].Agent.Name)
			l.requests++
			if l.perToken.add(q.carry(b, 1, n == 0 || b.CacheRead == 0)); b.UnixMilli > 0 {
				first, last = min(first, b.UnixMilli), max(last, b.UnixMilli)
			}
		}
	}
	weeks = max(1, float64(last-first)/float64((7*24*time.Hour).Milliseconds()))
	for _, f := range set.Files {
		g, sum := Guide{File: f, Tokens: text.TokensIn(f.Bytes)}, Week{}
		for _, agent := range f.Agents() {
			if l, tokens := loads[agent], text.TokensIn(f.Always(agent)); l != nil && tokens > 0 {
				sum.Requests, sum.Tokens = sum.Requests+l.requests, sum.Tokens+l.requests*tokens
				sum.Cost.add(Cost{l.perToken.USD * float64(tokens) / weeks, l.perToken.Priced, l.perToken.Unpriced})
			}
		}
		if sum.Requests > 0 {
			g.Week = &Week{int(math.Ceil(float64(sum.Requests) / weeks)), int(float64(sum.Tokens) / weeks), sum.Cost}
		}
		guides = append(guides, g)
	}
	return list(guides), active, weeks
}
