package doctor

import (
	"fmt"
	"slices"

	"enforce/internal/health"
)

// CIResult says whether the project passes --ci.
type CIResult struct {
	Passed   bool     `json:"passed"`
	MinScore int      `json:"min_score"`
	Failures []string `json:"failures"`
}

// judgeCI lets an agent that only seems to be in use go without hooks, as long as another has them.
func (r Request) judgeCI(agents []agentInUse, score int) *CIResult {
	anyHasHooks := slices.ContainsFunc(agents, func(a agentInUse) bool { return a.fault.Kind == health.NoFault })
	failures := []string{}
	for _, agent := range agents {
		switch agent.fault.Kind {
		case health.NoFault:
		case health.NotInstalled:
			if r.Agents != "" || !anyHasHooks {
				failures = append(failures, "the hooks are not in "+agent.Short(agent.SettingsPath()))
			}
		default:
			failures = append(failures, agent.fault.Text)
		}
	}
	if score < r.MinScore {
		failures = append(failures, fmt.Sprintf("the score is below %d", r.MinScore))
	}
	return &CIResult{Passed: len(failures) == 0, MinScore: r.MinScore, Failures: failures}
}
