package audit

import (
	"slices"
	"strings"

	"enforce/internal/instructions"
	"enforce/internal/pattern"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session/cost"
	"enforce/internal/text"
)

// RemovalTrial is a part of the instructions to go without.
type RemovalTrial struct {
	File    privacy.Text `json:"file"`
	Heading privacy.Text `json:"heading"`
	// Lines are the first and last of each range to remove.
	Lines  [][2]int     `json:"lines"`
	Rules  []QuotedRule `json:"rules"`
	Tokens int          `json:"tokens"`
	// Saves estimates a week's cost of those tokens; nil if that is not known.
	Saves *cost.Amount `json:"saves_usd_per_week"`
	// Broken counts its rules that agents break even now.
	Broken int `json:"broken_rules"`
}

// LineRanges writes the lines as "3-9, 12".
func (t RemovalTrial) LineRanges() privacy.Text {
	var parts []privacy.Text
	for _, lines := range t.Lines {
		part := privacy.Sprintf("%d", lines[0])
		if lines[1] > lines[0] {
			part += privacy.Sprintf("-%d", lines[1])
		}
		parts = append(parts, part)
	}
	return privacy.Join(parts, ", ")
}

// AblationPlan is a plan for finding out which rules matter. Nothing in it has been run.
type AblationPlan struct {
	// Settled counts the duplicate and stale findings, which need no test.
	Settled int            `json:"need_no_test"`
	Steps   []privacy.Text `json:"steps"`
	Trials  []RemovalTrial `json:"trials"`
	// Guards are the rules against rare harm, whose worth a few runs cannot show.
	Guards []QuotedRule `json:"keep_untested"`
	report.Footer
}

var (
	prohibitionWords = pattern.Lazy(`(?i)\b(never|not|don['’]t|no|avoid|ask|without)\b`)
	harmWords        = pattern.Lazy(`(?i)\b(secrets?|credentials?|passwords?|api keys?|prod|production|` +
		`force.push|push|deploy|publish|destructive|delete|drop)\b|\.env\b|rm -rf|--force|--hard|--no-verify`)
)

// Ablation plans a trial for each section, the largest first.
func (a Report) Ablation() AblationPlan {
	p := AblationPlan{Settled: len(a.Duplicates) + len(a.Stale), Steps: []privacy.Text{}, Trials: []RemovalTrial{}, Guards: []QuotedRule{}}
	p.Footer = a.Footer
	var last *instructions.Rule
	for _, r := range a.testable {
		if !r.Code && prohibitionWords().MatchString(r.Text) && harmWords().MatchString(r.Text) {
			p.Guards = append(p.Guards, quoteRule(a.secrets, r))
			last = nil
			continue
		}
		if strings.HasPrefix(r.Text, "@") { // what it imports has trials of its own
			last = nil
			continue
		}
		file := a.secrets.Scrub(r.File)
		lines := r.Lines()
		heading := a.secrets.Line(strings.Join(r.Headings[max(len(r.Headings)-1, 0):], ""), 80)
		if n := len(p.Trials); n == 0 || p.Trials[n-1].File != file || p.Trials[n-1].Heading != heading {
			p.Trials = append(p.Trials, RemovalTrial{File: file, Heading: heading, Rules: []QuotedRule{}})
			last = nil
		}
		t := &p.Trials[len(p.Trials)-1]
		if last != nil && lines[0] <= t.Lines[len(t.Lines)-1][1]+2 {
			t.Lines[len(t.Lines)-1][1] = lines[1]
		} else {
			t.Lines = append(t.Lines, lines)
		}
		t.Tokens += text.TokensIn(len(r.Text))
		last = r
		if !r.Code {
			t.Rules = append(t.Rules, quoteRule(a.secrets, r))
			if a.isBroken(r) {
				t.Broken++
			}
		}
	}
	for i, t := range p.Trials {
		g := a.Files[slices.IndexFunc(a.Files, func(g InstructionFile) bool { return g.Path == t.File })]
		if g.Week != nil {
			saved := g.Week.Cost
			saved.USD *= min(1, float64(t.Tokens)/float64(g.Tokens))
			p.Trials[i].Saves = &saved
		}
	}
	slices.SortStableFunc(p.Trials, func(a, b RemovalTrial) int { return b.Tokens - a.Tokens })
	if len(p.Trials) == 0 {
		p.Next = "enforce instructions audit"
		return p
	}
	p.Steps = []privacy.Text{
		"Pick three tasks that the trial's rules bear on and whose result you can check. `enforce sessions` lists past ones.",
		"Run each task three times with the instructions as they are, " +
			"each in a new session and a clean checkout: git worktree add --detach ../trial",
		"Remove the trial's lines in such a checkout, and run them again with the same prompts and model.",
		"Compare whether the tests pass and the removed rules were followed anyway (`enforce changes ID`), " +
			"failures (`enforce rca ID`) and cost (`enforce usage --by session`).",
		"If nothing got worse, drop the lines. If something did, put half of them back and repeat. Nine runs a side show only large effects.",
	}
	p.Next = "start with " + p.Trials[0].File + ", lines " + p.Trials[0].LineRanges()
	if p.Settled > 0 {
		p.Next = "first settle the " + privacy.Count(p.Settled, "finding") + " of `enforce instructions audit`, for which no test is needed"
	}
	return p
}
