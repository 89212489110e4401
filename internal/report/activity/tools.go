package activity

import (
	"maps"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/transcript"
)

// SessionsByAgent counts the covered sessions by agent.
func SessionsByAgent(q report.Query) map[string]int {
	counts := map[string]int{}
	for _, s := range q.Sessions() {
		counts[s.Agent.Name.String()]++
	}
	return counts
}

// ToolsCalled returns the names of the tools that an agent's covered sessions called, and how many of those sessions called any.
func ToolsCalled(q report.Query, agent string) (tools []privacy.Text, sessions int) {
	q.Agents = nil
	theirs := session.Filter(q.Sessions(), func(s *session.Session) bool { return s.Agent.Name.String() == agent })
	for _, names := range session.Gather(q.History, "called", theirs, nil, func(s *session.Session) []privacy.Text {
		called := map[privacy.Text]bool{}
		secrets := s.Secrets()
		for r := range s.Records(transcript.Outcomes) {
			if r.Kind == transcript.Called {
				called[secrets.Line(r.Call.Tool, 200)] = true
			}
		}
		return slices.Collect(maps.Keys(called))
	}) {
		tools = append(tools, names...)
		if len(names) > 0 {
			sessions++
		}
	}
	slices.Sort(tools)
	return slices.Compact(tools), sessions
}
