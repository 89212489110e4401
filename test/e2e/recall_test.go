//go:build e2e

package e2e

import "testing"

// snap finds the command by a wildcard, since a client that prints its full path is taken to complain of a hook.
const snap = `"$HOME"/.local/share/*/bin/enforce snap`

func TestAnAgentThatRunsSnapGetsTheSessionBefore(t *testing.T) {
	s := newShop(t)
	s.play(turn{"Rename the basket.", []*step{bash("ls")}})
	asks := bash(snap)
	s.play(turn{"Carry on from there.", []*step{bash("ls"), asks}})
	s.contains(asks.result, "Rename the basket.")
	s.lacks(asks.result, "Carry on from there.")
}

func TestAFileAttachedInPiIsNotWhatTheUserSaid(t *testing.T) {
	s := clientShop{newShop(t, "--agent", "pi"), pi}
	s.Write("notes.txt", "the attached text\n")
	configure := s.configure
	s.configure = func(s *shop, url string) []string { return append(configure(s, url), "@notes.txt") }
	s.contains(s.run(false, "Sum it up.").conversation, "the attached text")
	s.contains(s.enforce("snap"), "\nSum it up.\n")
	s.lacks(s.enforce("snap"), "the attached text")
}

func TestOtherAgentsAreRecalled(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.run(false, "Rename the basket.", s.shell("make test"))
		asks := s.shell(snap)
		s.run(false, "Carry on from there.", s.shell("ls"), asks)
		s.contains(asks.result, "Rename the basket.")
		s.lacks(asks.result, "Carry on from there.")
		hit := s.report("grep", "--tools", "want 3, got").Get("hits.0")
		s.contains(s.enforce("show", hit.Get("session.id").Str, "--tools"), "  Rename the basket.\n", "#1 failed: make test\n",
			"  | FAIL total: want 3")
		stats := s.report("stats").Get("totals")
		if (stats.Get("prompts").Int() == 0) != (s.agent == "codex") || stats.Get("sessions").Int() != 2 {
			s.T.Error(stats.Raw)
		}
	})
}
