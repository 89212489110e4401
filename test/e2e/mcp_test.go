//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

// documented returns the code in the row of docs/mcp.md that registers the server with a client.
func (s *shop) documented(title string) string {
	_, row, _ := strings.Cut(s.Read(hooktest.Source("docs/mcp.md")), "\n| "+title+" | `")
	code, _, _ := strings.Cut(row, "`")
	return code
}

func (s *shop) onPath() { s.Env["PATH"] = bin + string(os.PathListSeparator) + os.Getenv("PATH") }

// register runs that line with the client's program, and with enforce on PATH.
func (s *shop) register(title, program string, more ...string) {
	s.T.Helper()
	s.onPath()
	s.Run(program, append(strings.Fields(s.documented(title))[1:], more...)...)
}

func served(tool string, input fields) *step {
	return &step{tool: "mcp__enforce__" + tool, input: input}
}

func TestClaudeCodeCallsEveryTool(t *testing.T) {
	s := newShop(t)
	s.register("Claude Code", claude, "--allow-run")
	s.enforce("baton", "set", "Next: rounding.")
	steps := []*step{
		served("run_shielded", fields{"command": "seq -f 'compiling module %g' 9000"}),
		served("read_saved_output", fields{"search": "module 4500"}), served("read_saved_output", fields{"id": "last"}),
		served("get_recap", fields{}), served("search_sessions", fields{"pattern": "walrus"}), served("show_session", fields{}),
		served("get_report", fields{"report": "sessions"}), served("get_doctor_findings", fields{}),
		served("get_context_pack", fields{}), served("get_verdict", fields{"path": ".env"}),
		served("run_shielded", fields{"command": "cat .env"}),
	}
	// The server outlives /clear, and the recap is of the conversation before it.
	s.play(turn{prompt: "Price the walrus."}, turn{prompt: "/clear"}, turn{"Pick it up.", steps})
	for i, want := range []string{
		"a summary of 9000 lines", "1:4500: compiling module 4500", "repeat the call with byte_offset", "Price the walrus.",
		"Price the walrus.", "Pick it up.",
		"Price the walrus.", "Next: ", "src/", "deny", ".env is private",
	} {
		s.contains(steps[i].result, want)
		if steps[i].isError != (i == len(steps)-1) {
			t.Errorf("%s: error %v", steps[i].tool, steps[i].isError)
		}
	}
	s.contains(steps[3].result, "Next: rounding.")
	s.contains(steps[0].asked, "run_shielded")

	s.enforce("mode", "read-only")
	look := served("get_verdict", fields{"path": "src/cart.ts"})
	run := served("run_shielded", fields{"command": "ls"})
	s.play(nextTurn(look, run))
	s.expect(".D", look, run)
}

func TestStatusWarnsOfTheRulesThatLetClaudeCodeRunUnasked(t *testing.T) {
	t.Parallel()
	for rule, unasked := range map[string]bool{"mcp__enforce": true, "mcp__enforce__run_*": true, "mcp__enforce__get_*": false} {
		t.Run(rule, func(t *testing.T) {
			s := newShop(t)
			s.register("Claude Code", claude, "--allow-run")
			s.Write(".claude/settings.local.json", `{"permissions":{"allow":["`+rule+`"]}}`)
			run := served("run_shielded", fields{"command": "ls"})
			s.play(nextTurn(run))
			status := s.enforce("status")
			if (run.asked == "") != unasked || strings.Contains(status, "run_shielded") != unasked {
				t.Errorf("asked %q, and status says:\n%s", run.asked, status)
			}
		})
	}
}

func TestClaudeCodeIsOfferedNoRunByDefault(t *testing.T) {
	s := newShop(t)
	s.register("Claude Code", claude)
	played := s.play(nextTurn(served("get_verdict", fields{"path": ".env"})), nextTurn())
	offered := ""
	for _, notice := range played.notices {
		offered += notice.Get("tools").Raw
	}
	s.contains(offered, "mcp__enforce__get_recap")
	s.lacks(offered, "run_shielded")
}

func TestOtherAgentsCallTheServer(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.run(false, "Price the walrus.")
		configure, recap := s.configure, &step{input: fields{}}
		s.configure = func(shop *shop, url string) []string {
			args := configure(shop, url)
			switch s.agent {
			case "opencode":
				s.onPath()
				s.Write("opencode.json", s.documented("opencode"))
			case "pi": // whose --tools would leave the server's out
				s.register("pi", s.installed(s.program))
				return []string{"--model", "mock/mock-1", "--approve", "-p"}
			default:
				s.register(map[string]string{"codex": "Codex", "gemini": "Gemini CLI"}[s.agent], s.installed(s.program))
			}
			return args
		}
		switch s.name {
		case "codex":
			recap.tool, recap.namespace = "get_recap", "mcp__enforce"
		case "codex-code-mode":
			recap = callWith("exec", "raw")("text(await tools.mcp__enforce__get_recap({}))")
		default:
			recap.tool = map[string]string{"gemini": "mcp_enforce_", "opencode": "enforce_", "pi": "mcp__enforce__"}[s.name] + "get_recap"
		}
		s.enforce("mode", "read-only")
		s.run(false, "Pick it up.", s.shell("ls"), recap)
		s.contains(recap.result, "Price the walrus.")
	})
}
