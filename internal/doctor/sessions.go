package doctor

import (
	"fmt"
	"strings"

	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/report/spend"
	"enforce/internal/text"
)

// readLogs adds what the sessions show.
func (e projectChecker) readLogs(r *Report) {
	for _, count := range activity.SessionsByAgent(*e.Logs) {
		r.Sessions += count
	}
	waste := spend.NewWaste(*e.Logs)
	gaps := report.Gaps(*e.Logs)
	r.Malformed = gaps.Malformed
	r.Notes = append(r.Notes, gaps.Notes...)
	for _, c := range waste.Causes {
		if c.Share < spend.MinShare {
			continue
		}
		r.Findings = append(r.Findings, Finding{
			Kind: Waste, Tokens: c.Carried + c.Rewritten, Measured: true, Points: int(c.Share / spend.MinShare),
			Summary: fmt.Sprintf("%s took %.0f%% of the spend (%s) in %s", c.Cause, 100*c.Share, c.Cost, text.Count(waste.Sessions, "session")),
			Next:    "enforce repair " + strings.ReplaceAll(string(c.Cause), " ", "-"),
		})
	}
	for _, agent := range e.Agents {
		e.unusedServers(agent.Target, r)
	}
}
