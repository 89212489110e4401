//go:build e2e

package e2e

import "testing"

func TestTheBatonReachesEachSessionUntilCleared(t *testing.T) {
	s := newShop(t)
	s.lacks(s.play(nextTurn()).prompted, "enforce:", "SessionStart")

	s.enforce("baton", "set", "Tax is done. Next: rounding.")
	played := s.play(nextTurn(), nextTurn(), turn{prompt: "/clear"}, nextTurn(bash("ls")), turn{prompt: "/compact"}, nextTurn())
	s.expectCount(3, s.enforce("log"), "passed on a note")
	s.contains(played.prompted, "left just now", "Next: rounding.")
	s.expectCount(1, played.compactions[0].context, "Next: rounding.")

	s.args = []string{"--continue"}
	s.lacks(s.play(nextTurn()).prompted, "Next: rounding.")
	s.enforce("baton", "set", "Next: refunds.")
	s.expectCount(1, s.play(nextTurn()).prompted, "Next: refunds.")

	s.args = nil
	s.enforce("baton", "clear")
	s.lacks(s.play(nextTurn()).prompted, "enforce:", "SessionStart", "Next: r")
}

func TestTheBatonReachesOtherAgentsOnce(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.enforce("install", "--agent", s.agent, "--user")
		s.enforce("baton", "set", "Tax is done. Next: rounding.")
		s.expectCount(1, s.run(false, "Fix the total.", s.shell("ls")).conversation, "Next: rounding.")
		resumed := s.run(true, "Go on.").conversation
		s.contains(resumed, "Fix the total.")
		s.expectCount(1, resumed, "Next: rounding.")
		s.lacks(s.enforce("receipt")+s.enforce("sessions"), "rounding") // it is not taken for a prompt
		s.enforce("baton", "clear")
		s.lacks(s.run(false, "Go on.").conversation, "hand-off", "Next: rounding.")
	})
}

func TestTheBatonSkipsOpencodesSubagents(t *testing.T) {
	s := clientShop{newShop(t, "--agent", "opencode"), opencode}
	s.enforce("baton", "set", "Next: rounding.")
	s.run(false, "Go on.",
		&step{tool: "task", input: fields{"description": "Look", "prompt": "Look around.", "subagent_type": "general"}},
		s.shell("cat .env"))
	log := s.enforce("log")
	s.contains(log, "firewall")
	s.expectCount(1, log, "passed on a note")
}
