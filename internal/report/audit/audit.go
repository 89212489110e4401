// Package audit reports what a project's instruction files cost, and which of their rules are stale, repeated or broken.
package audit

import (
	"context"
	"slices"

	"enforce/internal/instructions"
	"enforce/internal/privacy"
	"enforce/internal/report"
)

// FileLine is a line of a file.
type FileLine struct {
	File privacy.Text `json:"file"`
	Line int          `json:"line"`
}

func placeOf(secrets *privacy.Scrubber, p instructions.Place) FileLine {
	return FileLine{secrets.Scrub(p.File), p.Line}
}

// Where returns "file:line".
func (p FileLine) Where() privacy.Text { return privacy.Sprintf("%s:%d", p.File, p.Line) }

// StaleReference is an [instructions.Stale] as it is shown.
type StaleReference struct {
	FileLine
	Kind privacy.Text `json:"kind"`
	Name privacy.Text `json:"name"`
	Why  privacy.Text `json:"why"`
}

// QuotedRule is a rule's text and where it stands.
type QuotedRule struct {
	FileLine
	Text privacy.Text `json:"text"`
}

func quoteRule(secrets *privacy.Scrubber, r *instructions.Rule) QuotedRule {
	return QuotedRule{placeOf(secrets, r.Place), secrets.Line(r.Text, 300)}
}

// DuplicateRule is a rule that is also given in another place.
type DuplicateRule struct {
	QuotedRule
	Of FileLine `json:"of"`
	// Removable means that `instructions apply` removes it; otherwise Stays says why not.
	Removable bool         `json:"removable"`
	Stays     privacy.Text `json:"stays_because,omitempty"`
}

// DescribeDuplicates returns duplicates as they are shown.
func DescribeDuplicates(secrets *privacy.Scrubber, duplicates []instructions.Duplicate) []DuplicateRule {
	repeats := []DuplicateRule{}
	for _, d := range duplicates {
		repeats = append(repeats, DuplicateRule{
			QuotedRule: quoteRule(secrets, d.Rule), Of: placeOf(secrets, d.Of.Place),
			Removable: d.KeepReason == "", Stays: secrets.Scrub(d.KeepReason),
		})
	}
	return repeats
}

// Report is what can be told about a project's instructions.
type Report struct {
	Files []InstructionFile `json:"files"`
	// Sessions counts those that made a request, and Weeks is the time that they span, at least 1.
	Sessions   int              `json:"sessions"`
	Weeks      float64          `json:"weeks"`
	Rules      int              `json:"rules"`
	Duplicates []DuplicateRule  `json:"duplicates"`
	Stale      []StaleReference `json:"stale"`
	Broken     []BrokenRule     `json:"broken"`
	// CannotTell has the rules that are in none of those lists.
	CannotTell []QuotedRule `json:"cannot_tell"`
	report.Footer

	// testable has the same rules, and those that were broken.
	testable []*instructions.Rule
	secrets  *privacy.Scrubber
}

// New checks a project's instructions against its files and its sessions.
func New(ctx context.Context, q report.Query, set *instructions.Set, tree instructions.ProjectFiles) Report {
	sessions := q.Sessions()
	secrets := q.Secrets()
	duplicates := set.Duplicates(ctx)
	a := Report{Duplicates: DescribeDuplicates(secrets, duplicates), Stale: []StaleReference{}, CannotTell: []QuotedRule{}, secrets: secrets}
	a.Footer = report.NewFooter("", sessions...)
	a.Files, a.Sessions, a.Weeks = priceFiles(q, set, sessions)
	var earlier int
	a.Broken, earlier = findBrokenRules(ctx, q, set, sessions)
	if earlier > 0 {
		a.Notes = append(a.Notes, "Not counted as broken: "+privacy.Count(earlier, "call")+
			" from sessions that began before the rule was last changed.")
	}
	settled := map[instructions.Place]bool{}
	for _, d := range duplicates {
		settled[d.Place] = true
	}
	for _, s := range set.Stale(ctx, tree) {
		a.Stale = append(a.Stale, StaleReference{
			FileLine: placeOf(secrets, s.Place), Kind: secrets.Scrub(s.Kind), Name: secrets.Line(s.Name, 300), Why: secrets.Scrub(s.Why),
		})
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
			a.testable = append(a.testable, r)
			if !r.Code && !a.isBroken(r) {
				a.CannotTell = append(a.CannotTell, quoteRule(secrets, r))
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

func (a *Report) isBroken(r *instructions.Rule) bool {
	return slices.ContainsFunc(a.Broken, func(b BrokenRule) bool { return b.FileLine == placeOf(a.secrets, r.Place) })
}

func (a *Report) advise() {
	switch {
	case len(a.Files) == 0:
		a.Next = "`enforce friction` suggests lines for an AGENTS.md"
	case len(a.Stale) > 0:
		a.Next = "correct or remove " + a.Stale[0].Where()
	case len(a.Broken) > 0:
		a.Next = "see how " + a.Broken[0].Where() + " was broken with `enforce rca " + a.Broken[0].Session + "`"
	case slices.ContainsFunc(a.Duplicates, func(d DuplicateRule) bool { return d.Removable }):
		a.Next = "enforce instructions apply --dry-run"
	default:
		a.Next = "`enforce instructions ablate` plans a test of which rules matter"
	}
}
