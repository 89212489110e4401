//go:build unix

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"enforce/internal/logtest"
)

const (
	overSessions = "sessions --all; usage --all; stats --all; digest --all; friction --all; backtest --all; " +
		"blame src/a.go:1; grep --all --tools total; " +
		"snap --family; watch --all --json --since 9d; repair; doctor; context; instructions audit; rca"
	overOne = "rca; changes; receipt --timeline; show --tools; snap; blame src/a.go; blame src/a.go:1; friction; backtest; " +
		"watch --json --since 9d; sessions; stats"
	overAll = "doctor; doctor --fix --dry-run; context; context cart; instructions audit; instructions apply --dry-run; " +
		"firewall cart --dry-run; install --dry-run; status"
)

// shapes grow in one way each. usual is a size that a busy user has.
var shapes = []struct {
	name, verbs string
	usual       int
	make        func(r benchProject, n int)
}{
	{"short sessions", overSessions, 1000, func(r benchProject, n int) { r.shortSessions(n, func(int) string { return r.Root }) }},
	{"projects", overSessions, 100, func(r benchProject, n int) {
		r.shortSessions(n, func(i int) string {
			if i == 0 {
				return r.Root
			}
			r.Write(fmt.Sprintf("~/code/%d/.git/HEAD", i), "")
			return r.Path(fmt.Sprint("~/code/", i))
		})
	}},
	{"subagents", overOne, 100, func(r benchProject, n int) {
		main := logtest.New(r.ScratchProject, "aaaa").Prompt("Share out the total.").Create("src/a.go", source(1, 3))
		folder := strings.TrimSuffix(main.Save(), ".jsonl")
		for i := range n {
			s := logtest.New(r.ScratchProject, fmt.Sprintf("%08d", i)).Prompt("Do a part.").Run("ls", "a").Edit("src/a.go", "total0", "sum0").
				Fail("go test", "--- FAIL: TestA")
			r.Write(fmt.Sprintf("%s/subagents/agent-%d.jsonl", folder, i),
				strings.ReplaceAll(s.Text(), `"isSidechain":false`, fmt.Sprintf(`"isSidechain":true,"agentId":"a%d"`, i)))
		}
	}},
	{"edits of one file", overOne, 500, func(r benchProject, n int) {
		s := logtest.New(r.ScratchProject, "aaaa").Prompt("Rename each total.").Create("src/a.go", source(1, n))
		for i := range n {
			s.Edit("src/a.go", fmt.Sprintf("total%d,", i), fmt.Sprintf("sum%d,", i))
		}
		s.Save()
		r.Write("src/a.go", strings.ReplaceAll(source(1, n), "if total", "if sum"))
	}},
	{"hunks of one file", overOne, 500, func(r benchProject, n int) {
		s := logtest.New(r.ScratchProject, "aaaa").Prompt("Rename each total.")
		for i, line := range strings.Split(source(1, n), "\n")[:n] {
			hunk := fields{"newStart": i + 1, "lines": []string{"-" + line, "+" + strings.Replace(line, "total", "sum", 1)}}
			s.Call("Edit", fields{"file_path": r.Path("src/a.go"), "old_string": "total", "new_string": "sum"}, "Updated.", fields{
				"toolUseResult": fields{"structuredPatch": []fields{hunk}},
			})
		}
		s.Save()
		r.Write("src/a.go", strings.ReplaceAll(source(1, n), "if total", "if sum"))
	}},
	{"files written and committed", overOne, 500, func(r benchProject, n int) {
		s := logtest.New(r.ScratchProject, "aaaa").Prompt("Write the shop.").Create("src/a.go", source(1, 3))
		for i := range n {
			s.Create(fmt.Sprintf("src/f%d.go", i), source(i, 5)).Run(fmt.Sprintf("rm -r tmp%d; git commit -am x", i), "")
		}
		s.Save()
	}},
	{"failures in one turn", overOne, 500, func(r benchProject, n int) {
		s := logtest.New(r.ScratchProject, "aaaa").Prompt("Make it pass.").Create("src/a.go", source(1, 3))
		for i := range n {
			s.Fail(fmt.Sprintf("go test ./p%d", i/2), fmt.Sprintf("--- FAIL: Test%c%c%c", 'A'+i/4%26, 'a'+i/104%26, 'a'+i/2704)).
				Fail("make", "make: *** no rule")
		}
		s.Save()
	}},
	{"turns", overOne, 500, func(r benchProject, n int) {
		s := logtest.New(r.ScratchProject, "aaaa").Create("src/a.go", source(1, 3))
		for i := range n {
			s.Prompt(fmt.Sprint("Now do step ", i)).Read(fmt.Sprintf("src/r%d.go", i), source(i, 20)).Say("Done.")
		}
		s.Save()
	}},
	{"lines rewritten at once", overOne, 5000, func(r benchProject, n int) {
		logtest.New(r.ScratchProject, "aaaa").Prompt(source(3, n)).Read("src/a.go", source(2, n)).
			Call("Write", fields{"file_path": r.Path("src/a.go"), "content": source(1, n)}, "Updated.", nil).
			Run("cat > b.txt <<'EOF'\n"+source(4, n/10)+"EOF", source(5, n)).Save()
		r.Write("src/a.go", source(1, n))
	}},
	{"files in the repository", overAll, 5000, func(r benchProject, n int) {
		for i := range n {
			r.Write(fmt.Sprintf("pkg%d/%s/cart%d.ts", i/20, [...]string{"src", "build", "lib"}[i%3], i),
				fmt.Sprintf("import { a } from '../src/cart%d'\nexport const a = 1\n", i/60*60))
		}
		r.Git("add", ".")
	}},
	{"instructions", overAll, 300, func(r benchProject, n int) {
		var rules strings.Builder
		for i := range n {
			fmt.Fprintf(&rules, "- Never run `tool%d --force`.\n- Read `src/gone%d.go` first.\n- Keep it short.\n", i, i)
			r.Write(fmt.Sprintf("pkg%d/AGENTS.md", i/10), "- Keep it short.\n")
		}
		r.Write("AGENTS.md", rules.String())
		r.shortSessions(200, func(int) string { return r.Root })
	}},
	{"rules", overAll + "; import more.ignore --dry-run; check src/a.go", 500, func(r benchProject, n int) {
		var rules strings.Builder
		for i := range n {
			fmt.Fprintf(&rules, [...]string{"gen%d/\n", "*.x%d\n", "/a%d/**/b*.go\n"}[i%3], i)
		}
		r.Write(".enforce/noise.ignore", r.Read(".enforce/noise.ignore")+rules.String())
		r.Write("more.ignore", strings.ReplaceAll(rules.String(), "1", "one"))
		for i := range 2000 {
			r.Write(fmt.Sprintf("pkg%d/cart%d.go", i/20, i), "package a\n")
		}
		r.Git("add", ".")
	}},
}

func (r benchProject) shortSessions(n int, dir func(int) string) {
	log := logtest.New(r.ScratchProject, "00000000").Prompt("Fix the total.").Create("src/a.go", source(1, 3)).
		Fail("pytest", "sh: pytest: not found").Run("python3 -m pytest", "ok").Say("Done.").Text()
	for i := range n {
		id := fmt.Sprintf("%08d", i)
		r.Write("~/.claude/projects/shop/"+id+"-0000-4000-8000-000000000000.jsonl",
			strings.NewReplacer("_00000000", "_"+id, `"00000000-`, `"`+id+"-", r.Root, dir(i)).Replace(log))
	}
}

// BenchmarkVerbsAtScale prints each verb's processor time and memory, without the cache, at a usual size and at ten times that.
func BenchmarkVerbsAtScale(b *testing.B) {
	for _, shape := range shapes {
		b.Run(shape.name, func(b *testing.B) {
			verbs := strings.Split(shape.verbs, "; ")
			cpu, peak := make([][2]time.Duration, len(verbs)), make([][2]float64, len(verbs))
			for size, n := range [...]int{shape.usual, 10 * shape.usual} {
				r := newBenchProject(b)
				r.Git("init", "-q")
				r.Write("src/a.go", source(1, 3))
				shape.make(r, n)
				for i, verb := range verbs {
					r.Must(os.RemoveAll(r.Path("~/.cache")))
					cmd := r.Command(r.program("peak"), append([]string{r.program("enforce")}, strings.Fields(verb)...)...)
					var printed strings.Builder // peak passes on all that the verb prints, but not how it ended
					cmd.Stderr = &printed
					out, err := cmd.Output()
					if _, bad := fmt.Sscan(string(out), &peak[i][size]); err != nil || bad != nil || strings.HasPrefix(printed.String(), "enforce: ") {
						b.Fatalf("%s: %v %s %.300s", verb, err, out, &printed)
					}
					cpu[i][size] = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
				}
			}
			fmt.Printf("\n%d and %d %s\n", shape.usual, 10*shape.usual, shape.name)
			for i, verb := range verbs {
				fmt.Printf("%-32s %6.2f s %6.2f s  x%-5.1f %4.0f MB %4.0f MB\n", verb, cpu[i][0].Seconds(), cpu[i][1].Seconds(),
					float64(cpu[i][1])/float64(cpu[i][0]), peak[i][0]/1024, peak[i][1]/1024)
			}
		})
	}
}
