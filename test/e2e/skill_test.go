//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// enforce is not on the client's PATH.
func TestClaudeCodeLoadsTheSkillAndItsCommandsRun(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"project": nil, "user": {"--user"}} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.enforce(append([]string{"skill", "install"}, flags...)...)
			s.enforce("shield", "--", "echo", "error: no rates")
			s.play(turn{"Fix the total.", []*step{s.read("src/cart.ts"), s.write("src/cart.ts", "export const total = 3\n")}})

			load := &step{tool: "Skill", input: fields{"skill": "enforce"}}
			var commands []*step
			for i, block := range strings.Split(s.enforce("skill", "show"), "```") {
				for line := range strings.Lines(strings.TrimPrefix(block, "sh\n")) {
					if i%2 == 1 {
						commands = append(commands, bash(strings.TrimSpace(line)))
					}
				}
			}
			played := s.play(nextTurn(append([]*step{load}, commands...)...))
			s.contains(played.prompted, "- enforce: Recall past agent sessions")
			s.contains(load.seen(), "## Saved output")
			for _, c := range commands {
				s.contains(load.seen(), c.input["command"].(string))
				if c.isError || c.result == "" || c.asked == "" {
					t.Errorf("%v, asked %q: %.500s", c.input, c.asked, c.result)
				}
			}
			s.contains(commands[0].result, "1:1: error: no rates")
			s.contains(commands[3].result, "Fix the total.")
		})
	}
}
