package report

import (
	"context"
	"math"
	"slices"
	"time"

	"enforce/internal/history"
	"enforce/internal/instructions"
	"enforce/internal/privacy"
	"enforce/internal/text"
)

// Guide is an instruction file and what it costs.
type Guide struct {
	// Path is relative to the project's root, if the file lies inside. Links has its other names.
	Path    privacy.Text   `json:"path"`
	Links   []privacy.Text `json:"links,omitempty"`
	Bytes   int            `json:"bytes"`
	Readers []GuideReader  `json:"readers"`
	// Unread says why its rules were not read.
	Unread privacy.Text `json:"unread,omitempty"`
	Tokens int          `json:"tokens"`
	Rules  int          `json:"rules"`
	// Week is nil for a file that is loaded only for some work, and where no session that loads it is logged.
	Week *Week `json:"per_week"`
}

// GuideReader is an [instructions.Reader] as it is shown.
type GuideReader struct {
	Agent privacy.Text `json:"agent"`
	Scope privacy.Text `json:"scope,omitempty"`
	Via   privacy.Text `json:"via,omitempty"`
	Bytes int          `json:"bytes"`
}

func guideTo(secrets *privacy.Scrubber, f *instructions.File) Guide {
	g := Guide{Path: secrets.Scrub(f.Path), Bytes: f.Bytes, Unread: secrets.Scrub(f.Unread), Tokens: text.TokensIn(f.Bytes)}
	for _, link := range f.Links {
		g.Links = append(g.Links, secrets.Scrub(link))
	}
	for _, r := range f.Readers {
		g.Readers = append(g.Readers, GuideReader{secrets.Scrub(r.Agent), secrets.Scrub(r.Scope), secrets.Scrub(r.Via), r.Bytes})
	}
	return g
}

// Agents returns the names of those that load the file.
func (g Guide) Agents() []privacy.Text {
	var names []privacy.Text
	for _, r := range g.Readers {
		if !slices.Contains(names, r.Agent) {
			names = append(names, r.Agent)
		}
	}
	return names
}

// Week estimates what carrying some text takes in an average week.
type Week struct {
	Requests int  `json:"requests"`
	Tokens   int  `json:"tokens"`
	Cost     Cost `json:"cost_usd"`
}

// Place is a line of a file.
type Place struct {
	File privacy.Text `json:"file"`
	Line int          `json:"line"`
}

func placeOf(secrets *privacy.Scrubber, p instructions.Place) Place {
	return Place{secrets.Scrub(p.File), p.Line}
}

// Where returns "file:line".
func (p Place) Where() privacy.Text { return privacy.Sprintf("%s:%d", p.File, p.Line) }

// Stale is an [instructions.Stale] as it is shown.
type Stale struct {
	Place
	Kind privacy.Text `json:"kind"`
	Name privacy.Text `json:"name"`
	Why  privacy.Text `json:"why"`
}

// Quote is a rule.
type Quote struct {
	Place
	Text privacy.Text `json:"text"`
}

func quote(secrets *privacy.Scrubber, r *instructions.Rule) Quote {
	return Quote{placeOf(secrets, r.Place), secrets.Line(r.Text, 300)}
}

// Repeat is a rule that is also given in another place.
type Repeat struct {
	Quote
	Of Place `json:"of"`
	// Removable means that `instructions apply` removes it; otherwise Stays says why not.
	Removable bool         `json:"removable"`
	Stays     privacy.Text `json:"stays_because,omitempty"`
}

// Repeats describes duplicates.
func Repeats(secrets *privacy.Scrubber, duplicates []instructions.Duplicate) []Repeat {
	repeats := []Repeat{}
	for _, d := range duplicates {
		repeats = append(repeats, Repeat{quote(secrets, d.Rule), placeOf(secrets, d.Of.Place), d.KeepReason == "", secrets.Scrub(d.KeepReason)})
	}
	return repeats
}

// Audit is what can be told about a project's instructions.
type Audit struct {
	Files []Guide `json:"files"`
	// Sessions are those that made a request, which span so many Weeks, and at least one.
	Sessions   int      `json:"sessions"`
	Weeks      float64  `json:"weeks"`
	Rules      int      `json:"rules"`
	Duplicates []Repeat `json:"duplicates"`
	Stale      []Stale  `json:"stale"`
	Broken     []Breach `json:"broken"`
	// CannotTell has the rules that are in none of those lists.
	CannotTell []Quote `json:"cannot_tell"`
	Footer

	// open has the same rules, and those that were broken.
	open    []*instructions.Rule
	secrets *privacy.Scrubber
}

// Audit weighs a project's instructions against its files and its sessions.
func (q Query) Audit(ctx context.Context, set *instructions.Set, tree instructions.ProjectFiles) Audit {
	sessions, secrets, duplicates := q.sessions(), q.Secrets(), set.Duplicates(ctx)
	a := Audit{Duplicates: Repeats(secrets, duplicates), Stale: []Stale{}, CannotTell: []Quote{}, secrets: secrets}
	a.Footer = footer("", sessions...)
	a.Files, a.Sessions, a.Weeks = q.guides(set, sessions)
	var earlier int
	a.Broken, earlier = q.breaches(ctx, set, sessions)
	if earlier > 0 {
		a.Notes = append(a.Notes, "Not counted as broken: "+privacy.Count(earlier, "call")+
			" from sessions that began before the rule was last changed.")
	}
	settled := map[instructions.Place]bool{}
	for _, d := range duplicates {
		settled[d.Place] = true
	}
	for _, s := range set.Stale(ctx, tree) {
		a.Stale = append(a.Stale, Stale{placeOf(secrets, s.Place), secrets.Scrub(s.Kind), secrets.Line(s.Name, 300), secrets.Scrub(s.Why)})
		if s.Rule != nil {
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
				a.CannotTell = append(a.CannotTell, quote(secrets, r))
			}
		}
	}
	for _, f := range set.Files {
		for _, note := range f.Caveats() {
			a.Notes = append(a.Notes, secrets.Scrub(note))
		}
	}
	a.advise()
	return a
}

func (a *Audit) breaks(r *instructions.Rule) bool {
	return slices.ContainsFunc(a.Broken, func(b Breach) bool { return b.Place == placeOf(a.secrets, r.Place) })
}

func (a *Audit) advise() {
	switch {
	case len(a.Files) == 0:
		a.Next = "`enforce friction` suggests lines for an AGENTS.md"
	case len(a.Stale) > 0:
		a.Next = "correct or remove " + a.Stale[0].Where()
	case len(a.Broken) > 0:
		a.Next = "see how " + a.Broken[0].Where() + " was broken with `enforce rca " + a.Broken[0].Session + "`"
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
			l := entry(loads, sessions[i].Agent.Name.String())
			l.requests++
			l.perToken.add(q.carry(b, 1, n == 0 || b.CacheRead == 0))
			if b.UnixMilli > 0 {
				first, last = min(first, b.UnixMilli), max(last, b.UnixMilli)
			}
		}
	}
	weeks = max(1, float64(last-first)/float64((7*24*time.Hour).Milliseconds()))
	for _, f := range set.Files {
		g, sum := guideTo(q.Secrets(), f), Week{}
		for _, agent := range f.Agents() {
			if l, tokens := loads[agent], text.TokensIn(f.AlwaysLoadedBytes(agent)); l != nil && tokens > 0 {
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
