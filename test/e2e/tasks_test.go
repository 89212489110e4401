//go:build e2e

package e2e

import "testing"

func TestReadOnly(t *testing.T) {
	s := newShop(t)
	s.enforce("mode", "read-only")
	look := bash("grep -n total src/cart.ts")
	edit := s.write("src/child.ts", "")
	steps := []*step{
		s.read("src/cart.ts"), bash("git log --oneline | head -3"), s.write("src/tax.ts", ""), bash("echo a > notes.txt"),
		s.write("~/.claude/plans/total.md", "# Plan\n"), subagent("Look around.", look, edit),
	}
	s.play(nextTurn(steps...))
	s.expect("..DD...D", append(steps, look, edit)...)
	s.absent("src/tax.ts", "notes.txt", "src/child.ts")
}

func TestOtherAgentsReadOnly(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.enforce("mode", "read-only")
		steps := []*step{
			s.client.read("src/cart.ts"), s.shell("ls src | sort"), s.client.write("src/tax.ts", "export {}"),
			s.shell("touch notes.txt"),
		}
		s.run(false, "Plan it.", steps...)
		s.expectTold(steps, "", "", "is not to be changed", "is not known to be read-only")
		s.absent("src/tax.ts", "notes.txt")
	})
}

func (s *shop) setTask() {
	s.Write("web/page.ts", "export const page = 1\n")
	s.Write("docs/tax.md", "Round half up.\n")
	s.enforce("firewall", "fix the cart total", "--guard", "/web/", "--guard", "/docs/")
}

func TestTaskFirewall(t *testing.T) {
	s := newShop(t)
	s.setTask()
	steps := []*step{s.read("src/cart.ts"), s.read("web/page.ts"), s.read("web/page.ts"), bash("cat docs/tax.md # reason: it has the rule")}
	s.play(nextTurn(steps...))
	s.expect(".D..", steps...)
	s.contains(steps[2].result+steps[3].result, "const page", "Round half up")
}

// The hooks are installed twice over, and the second copy must not count as the repeat.
func TestOtherAgentsTaskFirewall(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.enforce("install", "--agent", s.agent, "--user")
		s.setTask()
		steps := []*step{
			s.client.read("src/cart.ts"), s.client.read("web/page.ts"), s.client.read("web/page.ts"),
			s.shell("cat docs/tax.md # reason: it has the rule"),
		}
		s.run(false, "Go on.", steps...)
		s.expectTold(steps, "", "is outside the task", "", "")
		s.contains(steps[2].result+steps[3].result, "const page", "Round half up")
	})
}
