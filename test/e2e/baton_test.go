//go:build e2e

package e2e

import (
	"testing"
)

func TestTheBatonReachesEachSessionUntilCleared(t *testing.T) {
	s := newShop(t)
	s.lacks(s.play(goOn()).prompted, "enforce:", "SessionStart")

	s.enforce("baton", "set", "Tax is done. Next: rounding.")
	played := s.play(goOn(), goOn(), turn{prompt: "/clear"}, goOn(bash("ls")), turn{prompt: "/compact"}, goOn())
	s.times(3, s.enforce("log"), "passed on a note")
	s.contains(played.prompted, "left just now", "Next: rounding.")
	s.times(1, played.compactions[0].context, "Next: rounding.")

	s.args = []string{"--continue"}
	s.lacks(s.play(goOn()).prompted, "Next: rounding.")
	s.enforce("baton", "set", "Next: refunds.")
	s.times(1, s.play(goOn()).prompted, "Next: refunds.")

	s.args = nil
	s.enforce("baton", "clear")
	s.lacks(s.play(goOn()).prompted, "enforce:", "SessionStart", "Next: r")
}

func TestTheBatonReachesOtherAgentsOnce(t *testing.T) {
	eachClient(t, func(s seat) {
		s.enforce("install", "--agent", s.agent, "--user")
		s.enforce("baton", "set", "Tax is done. Next: rounding.")
		s.times(1, s.run(false, "Fix the total.", s.shell("ls")).conversation, "Next: rounding.")
		resumed := s.run(true, "Go on.").conversation
		s.contains(resumed, "Fix the total.")
		s.times(1, resumed, "Next: rounding.")
		s.lacks(s.enforce("receipt")+s.enforce("sessions"), "rounding") // it is not taken for a prompt
		s.enforce("baton", "clear")
		s.lacks(s.run(false, "Go on.").conversation, "hand-off", "Next: rounding.")
	})
}

func TestTheBatonSkipsOpencodesSubagents(t *testing.T) {
	s := seat{newShop(t, "--agent", "opencode"), opencode}
	s.enforce("baton", "set", "Next: rounding.")
	s.run(false, "Go on.", &step{tool: "task", input: fields{"description": "Look", "prompt": "Look around.", "subagent_type": "general"}}, s.shell("cat .env"))
	log := s.enforce("log")
	s.contains(log, "firewall")
	s.times(1, log, "passed on a note")
}
