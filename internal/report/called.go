package report

import (
	"maps"
	"slices"

	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// AgentsSeen counts the covered sessions by agent.
func (q Query) AgentsSeen() map[string]int {
	counts := map[string]int{}
	for _, s := range q.sessions() {
		counts[s.Agent.Name.String()]++
	}
	return counts
}

// Gaps says what the logs of the covered sessions lacked when they were last read.
func (q Query) Gaps() Footer { return footer("", q.sessions()...) }

// ToolsCalled returns the names of the tools that an agent's covered sessions called, and how many of those sessions called any.
func (q Query) ToolsCalled(agent string) (tools []privacy.Text, sessions int) {
	q.Agents = nil
	theirs := history.Filter(q.sessions(), func(s *history.Session) bool { return s.Agent.Name.String() == agent })
	for _, names := range history.Gather(q.History, "called", theirs, nil, func(s *history.Session) []privacy.Text {
		called, secrets := map[privacy.Text]bool{}, s.Secrets()
		for r := range s.Records(transcript.Outcomes) {
			if r.Kind == transcript.Called {
				called[secrets.Line(r.Call.Tool, 200)] = true
			}
		}
		return slices.Collect(maps.Keys(called))
	}) {
		tools, sessions = append(tools, names...), sessions+min(len(names), 1)
	}
	slices.Sort(tools)
	return slices.Compact(tools), sessions
}
