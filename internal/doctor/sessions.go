package doctor

import (
	"context"
	"fmt"
	"strings"

	"enforce/internal/text"
)

// minShare is the part of the spend from which a cause is a finding. It is also worth one point.
const minShare = 0.02

// readLogs adds what the sessions show.
func (e Exam) readLogs(ctx context.Context, r *Report) {
	for _, count := range e.Logs.AgentsSeen() {
		r.Sessions += count
	}
	waste := e.Logs.Waste(ctx)
	gaps := e.Logs.Gaps()
	r.Malformed, r.Notes = gaps.Malformed, append(r.Notes, gaps.Notes...)
	for _, c := range waste.Causes {
		if c.Share < minShare {
			continue
		}
		r.Findings = append(r.Findings, Finding{
			Kind: Waste, Tokens: c.Carried + c.Rewritten, Measured: true, Points: int(c.Share / minShare),
			Summary: fmt.Sprintf("%s took %.0f%% of the spend (%s) in %s", c.Cause, 100*c.Share, c.Cost, text.Count(waste.Sessions, "session")),
			Next:    "enforce repair " + strings.ReplaceAll(string(c.Cause), " ", "-"),
		})
	}
	for _, agent := range e.Agents {
		e.unusedServers(agent.Target, r)
	}
}
