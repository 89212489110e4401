//go:build unix

package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/hooks/loops"
	"enforce/hooks/notes"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/policy"
)

func (r benchProject) read(name string) fields { return r.Reading(name) }

func (r benchProject) recorded() string {
	return logtest.Load(r.T, "claude-code/transcripts/1111*.jsonl")[0]
}

func (r benchProject) everydayCalls() []hookCall {
	r.Write("src/shop/cart.ts", "export const total = 1\n")
	r.Write("package-lock.json", hooktest.LargeContent())
	r.Write("~/session.jsonl", r.recorded())
	r.Common["prompt_id"] = "prompt{n}"
	r.spawn(r.Payload("SessionStart", fields{"source": "startup"}), r.program("enforce-sessionstart"))
	return []hookCall{
		{"read passed", "PreToolUse", r.read("src/shop/cart.ts"), ""},
		{"read denied", "PreToolUse", r.read("package-lock.json"), `"deny"`},
		{"shell passed", "PreToolUse", hooktest.Bash("cd src && npm test -- t{n} 2>&1 | tail -40"), ""},
		{"shell denied", "PreToolUse", hooktest.Bash("git status && cat src/shop/cart.ts .env"), `"deny"`},
		{"command", "PostToolUse", hooktest.Bash("make t{n}").Printed(strings.Repeat("ok  \tshop/cart\t0.01s\n", 40)), ""},
		{
			"piped test run", "PostToolUse",
			hooktest.Bash("go test ./p{n} 2>&1 | tail -40").
				Printed(strings.Repeat("--- PASS: TestTotal{n} (0.00s)\nok  \tshop/cart\t0.01s\n", 20)), "",
		},
		{
			"search", "PostToolUse", hooktest.Bash("grep -rn total{n} src").
				Printed(strings.Repeat("src/shop/cart.ts:1:export const total = 1\nsrc/tax-rates.ts:9:total\n", 10)), "",
		},
		{
			"a 10 KB read", "PostToolUse",
			r.read("src/r{n}.ts").With("tool_response", fields{"file": fields{"content": hooktest.LargeContent()[:10<<10], "numLines": 200}}), "",
		},
		{"edit", "PostToolUse", hooktest.Tool("Edit", fields{"file_path": r.Path("src/f{n}.ts"), "old_string": "a", "new_string": "b"}), ""},
		{
			"command", "PostToolUseFailure",
			hooktest.Bash("make f{n}").Failed("--- FAIL: Test{n} (0.00s)\n" + strings.Repeat("    cart_test.go:9: want 3\n", 20)), "",
		},
		{"prompt", "UserPromptSubmit", fields{"prompt": "Fix total {n}. Never touch billing/rates.ts.", "prompt_id": "after{n}"}, ""},
		{"snapshot", "PreCompact", nil, "Keep"},
		{"restore", "SessionStart", fields{"source": "compact"}, "Never touch"},
	}
}

func BenchmarkHooks(b *testing.B) {
	r := newBenchProject(b)
	r.compareWithEmpty(r.forClaude(r.everydayCalls()))
}

func BenchmarkOtherAgents(b *testing.B) {
	r := newBenchProject(b)
	r.Write("package-lock.json", hooktest.LargeContent())
	// Claude Code gets the same calls, which shows what is owed to an adapter.
	const passed, denied, failing = "cd src && npm test -- t{n} 2>&1 | tail -40", "cat package-lock.json", "make f{n}"
	failure := "--- FAIL: Test{n}" + strings.Repeat(" cart_test.go:9: want 3", 20)
	calls := r.forClaude([]hookCall{
		{"shell passed", "PreToolUse", hooktest.Bash(passed), ""},
		{"shell denied", "PreToolUse", hooktest.Bash(denied), "deny"},
		{"failing command", "PostToolUseFailure", hooktest.Bash(failing).Failed(failure), ""},
	})
	for _, a := range agents.WithVariants()[1:] {
		add := func(name, answer string, kind event.Kind, command, text string) {
			scene := agent.SampleValues{
				Session: a.Name, Call: "call{n}.", Dir: r.Root, Log: r.Path("~/" + a.Name + ".jsonl"), Command: command, Text: text,
			}
			input, logged := a.Sample(kind, scene)
			if logged != "" { // Codex's exit code; every round finds its line at the log's end
				input = strings.ReplaceAll(input, scene.Call, "call")
				r.Write(scene.Log, strings.Repeat(logtest.Load(b, "codex/payloads/rollout.jsonl")[0], 100)+
					strings.ReplaceAll(logged, scene.Call, "call"))
			}
			i := slices.IndexFunc(a.Hooks, func(h agent.Hook) bool { return h.Kind == kind })
			calls = append(calls, preparedCall{a.Name + ": " + name, answer, input, a.Hooks[i]})
		}
		if a.VariantOf == "" {
			add("shell passed", "", event.BeforeTool, passed, "")
			add("shell denied", "deny", event.BeforeTool, denied, "")
			add("failing command", "", event.AfterTool, failing, failure)
			add("prompt", "", event.Prompt, "", "Fix total {n}. Never touch billing/rates.ts.")
		}
	}
	r.compareWithEmpty(calls)
}

// history runs so many calls through the checks that record them.
func (r benchProject) history(calls int) {
	r.Now = time.Now().Add(-time.Hour)
	for n := range calls {
		session := fmt.Sprint("s", n/100)
		switch call := hooktest.Bash(fmt.Sprint("make part", n)).With("session_id", session); n % 5 {
		case 0:
			r.Fire("PreToolUse", hooktest.Bash("cat .env").With("session_id", session), firewall.Check)
		case 1:
			r.Fire("PostToolUseFailure", call.Failed(fmt.Sprint("error: part ", n)), loops.After)
		case 2:
			r.Fire("PostToolUse", hooktest.Tool("Write", fields{"file_path": r.Path(fmt.Sprint("src/f", n))}).With("session_id", session),
				loops.After, notes.Take)
		default:
			r.Fire("PostToolUse", call.Printed("ok"), loops.After)
		}
	}
}

func BenchmarkHooksWith500MoreRulesAnd100000Calls(b *testing.B) {
	r := newBenchProject(b)
	var rules strings.Builder
	for i := range 125 {
		fmt.Fprintf(&rules, "gen%d/\n*.ext%[1]d\n/services/s%[1]d/**/*.pb.go\n!**/keep%[1]d-*.[ch]\n", i)
	}
	r.Write(".enforce/noise.ignore", policy.DefaultNoise()+rules.String())
	r.history(100_000)
	r.compareWithEmpty(r.forClaude(r.everydayCalls()))
	info, err := os.Stat(r.Project().StateDir + "/state.db")
	r.Must(err)
	fmt.Printf("state.db: %.1f MB\n", float64(info.Size())/(1<<20))
}

// BenchmarkLongOutputs has the calls that cut what is only somewhat too long. [BenchmarkGrowth] has the far ends.
func BenchmarkLongOutputs(b *testing.B) {
	r := newBenchProject(b)
	r.Write("large.go", strings.Repeat("func Step() {\n"+code(2000)+"}\n", 50))
	r.compareWithEmpty(r.forClaude([]hookCall{
		{"cutting a 100 KB read", "PreToolUse", r.read("large.go").With("session_id", "s{n}"), "Outline"},
		{"repeating that read", "PreToolUse", r.read("large.go").With("session_id", "s{n}"), ""},
		{"shielding a 20 KB log", "PostToolUse", hooktest.Bash("make build N={n}").Printed(buildLog(20 << 10)), "a summary of"},
	}))
}

func BenchmarkBaton(b *testing.B) {
	r := newBenchProject(b)
	start := fields{"source": "startup", "session_id": "s{n}"}
	r.compareWithEmpty(r.forClaude([]hookCall{{"no baton", "SessionStart", start, ""}}))
	r.spawn(strings.Repeat("Tax is done. Next: rounding in src/cart.ts\n", 20), r.program("enforce"), "baton", "set")
	r.compareWithEmpty(r.forClaude([]hookCall{{"a baton", "SessionStart", start.With("session_id", "t{n}"), "rounding"}}))
}
