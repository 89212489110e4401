// Package doctor finds what in a repository and its sessions wastes an agent's
// context or exposes secrets to it, scores that, and plans the rules that cure it.
package doctor

import (
	"context"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/policy"
)

// Kind is what a finding is about.
type Kind string

// The kinds of finding.
const (
	Hooks        Kind = "hooks"
	Policy       Kind = "policy"
	Private      Kind = "private"
	Noise        Kind = "noise"
	Data         Kind = "data"
	Instructions Kind = "instructions"
	MCP          Kind = "mcp"
	Waste        Kind = "waste"
)

// fixCommand is the next step for a finding that is fixable.
const fixCommand = "enforce doctor --fix"

// Finding is one thing that is wrong.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Summary string `json:"summary"`
	// Paths has the first few of the files or folders, the largest first.
	Paths []string `json:"paths,omitempty"`
	// Tokens is 0 where there is no figure. Unless Measured in the logs, it is estimated from the size of what is exposed.
	Tokens   int  `json:"tokens"`
	Measured bool `json:"measured"`
	// Points is what it takes off the score, before the limit for its kind.
	Points  int    `json:"points"`
	Fixable bool   `json:"fixable"`
	Next    string `json:"next"`
}

// Report is the state of one project.
type Report struct {
	Project string `json:"project"`
	Score   int    `json:"score"`
	// Lost has the points by kind, the most first.
	Lost     []PointsLost `json:"points_lost"`
	Agents   []string     `json:"agents"`
	Sessions int          `json:"sessions"`
	Findings []Finding    `json:"findings"`
	// Bottleneck is the heaviest finding of the kind that loses the most points; "" if there is none.
	Bottleneck string `json:"bottleneck"`
	report.Footer
	Fix *FixResult `json:"fix,omitempty"`
	CI  *CIResult  `json:"ci,omitempty"`

	// nextIsFix means that the next step is to run --fix.
	nextIsFix bool
	secrets   *privacy.Scrubber
}

// projectChecker finds what is wrong in one project.
type projectChecker struct {
	Project *policy.Project
	// Agents are those in use.
	Agents []agentInUse
	// Secrets scrubs what a finding cuts short. Whoever shows the report scrubs the rest.
	Secrets *privacy.Scrubber
	// Logs is nil to judge the repository alone.
	Logs *report.Query
}

// examine reads the project and changes nothing.
func (e projectChecker) examine(ctx context.Context) Report {
	p := e.Project
	r := Report{Project: p.Root, Agents: []string{}, secrets: e.Secrets}
	for _, agent := range e.Agents {
		r.Agents = append(r.Agents, agent.Agent.Name)
	}
	tracked := readIndex(ctx, p.Root)
	inForce := e.compile(p.Rules(p.Policy, policy.NoiseFile), p.Rules(p.Policy, policy.PrivateFile))
	found := survey(ctx, p.Root, inForce, tracked)
	r.Notes = found.notes(e.Secrets)
	ofPolicy := e.policyFindings(inForce, tracked.files, found.privateCandidates)
	r.Findings = slices.Concat(e.hookFindings(), ofPolicy, e.uncoveredFindings(found.uncovered), e.instructionFindings(found.instructions))
	e.referToMainCheckout(r.Findings)
	if e.Logs != nil {
		e.readLogs(&r)
	}
	r.conclude()
	return r
}
