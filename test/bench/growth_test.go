//go:build unix

package bench

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
	"enforce/policy"
)

// inputShape is an input that comes in any size.
type inputShape struct {
	name string
	// size is the larger of the two that are run, and ten times the smaller.
	size int
	make func(r benchProject, n int) timedCommand
}

// timedCommand is one run of an executable. Its output holds answer, or with "" is empty.
type timedCommand struct {
	program       string
	args          []string
	input, answer string
}

func (r benchProject) hook(event string, f fields, answer string) timedCommand {
	return timedCommand{agent.Named(agents.For("").Hooks(), event).Program(), nil, r.Payload(event, f), answer}
}

func verb(answer string, args ...string) timedCommand {
	return timedCommand{"enforce", args, "", answer}
}

// numbered repeats a format, in which %[1]d counts from 0.
func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// filled is numbered up to a size in bytes.
func filled(format string, size int) string {
	return numbered(format, size/len(fmt.Sprintf(format, size/len(format))))
}

func code(size int) string {
	return filled("\tif total := sum(items[%d:]); total > 0 { return \"ok\" }\n", size)
}

// sources writes n files, twenty to a folder.
func (r benchProject) sources(n int) {
	for i := range n {
		r.Write(fmt.Sprintf("src/p%d/f%d.go", i/20, i), "")
	}
}

// rules adds n noise rules and n private ones, none of which starts with a plain name.
func (r benchProject) rules(n int) {
	r.Write(".enforce/noise.ignore",
		policy.DefaultNoise()+numbered("**/*-[0-9]*.g%[1]d\n*/s%[1]d*/**/?*.go\n[a-f]*%[1]d*.lock\n!*.[ch]%[1]d\n", n/4))
	r.Write(".enforce/private.ignore", policy.DefaultPrivate()+numbered("*[sS]ecret%[1]d*\n**/*.k%[1]d?\n", n/2))
}

// command is a shell call that is denied for its last step, which shows that all of it was judged.
func command(line func(n int) string) func(benchProject, int) timedCommand {
	return func(r benchProject, n int) timedCommand {
		return r.hook("PreToolUse", hooktest.Bash(line(n)+"\ncat .env"), `"deny"`)
	}
}

// repeated is a [command] with n numbered parts between its start and its end.
func repeated(start, part, end string) func(benchProject, int) timedCommand {
	return command(func(n int) string { return start + numbered(part, n) + end })
}

func commandShapes() []inputShape {
	return []inputShape{
		{"bytes of a here-document", 200 << 10, command(func(n int) string { return "cat > a.go <<'END'\n" + code(n) + "END" })},
		{"bytes of one argument", 200 << 10, command(func(n int) string { return "python3 -c '" + code(n) + "'" })},
		{"bytes of statements", 200 << 10, command(func(n int) string { return filled("go test ./p%d 2>&1 | tail -n 5\n", n) })},
		{
			"bytes of writes and reads", 200 << 10,
			command(func(n int) string { return filled("echo ok > out/f%[1]d.txt; cat out/g%[1]d.txt\n", n) }),
		},
		{"bytes of echoes", 200 << 10, command(func(n int) string { return filled("echo \"step %d is done\"\n", n) })},
		{"links of a chain", 1900, repeated("", "make t%d && ", "true")},
		{"levels of nesting", 400, command(func(n int) string { return strings.Repeat("echo $(", n) + "ls" + strings.Repeat(")", n) })},
		{"assignments", 8000, repeated("", "v%d=$HOME/src\n", "")},
		{"changes of folder", 5000, repeated("", "cd d%d; make; cd ..\n", "")},
		{"changes to a deeper folder", 8000, repeated("", "cd d%d\n", "")},
		{"functions", 5000, repeated("", "f%[1]d() { echo $1; }; f%[1]d x\n", "")},
		{"loops", 3000, repeated("", "for i in a b; do echo $i $v%d; done\n", "")},
		{"subshells", 8000, repeated("", "(cd d%d; v=1)\n", "")},
		{"substitutions", 5000, repeated("", "v%[1]d=$(cat f%[1]d)\n", "")},
		{"branches of a case", 10_000, repeated("case $x in ", "a%d) make;; ", "esac")},
		{"nested branches", 300, command(func(n int) string { return numbered("if make; then v%d=1; ", n) + strings.Repeat("fi; ", n) })},
		{"echoes in a chain", 1900, repeated("", "echo 'step %d of the release is done, and the next one can begin' && ", "true")},
		{"stages of a pipeline", 1900, repeated("cat a", " | grep -v x%d", "")},
		{"patterns and files of a grep", 4000, repeated("grep ", "-e p%[1]d f%[1]d ", "")},
		{"commands of a sed script", 20_000, repeated("sed -n '", "%dp;", "' a")},
		{"redirections", 20_000, repeated("echo ", ">f%d ", "")},
		{"here-documents", 5000, repeated("", "cat >f%d <<END\n$x\nEND\n", "")},
		{"elements of an array", 30_000, repeated("a=(", "f%d ", ")")},
		{"choices in braces", 4000, repeated("echo {", "f%d,", "x}")},
		{"folders in a glob", 30_000, repeated("cat ", "d%d/", "*")},
		{"folders in the path of a read", 100_000, func(r benchProject, n int) timedCommand {
			return r.hook("PreToolUse", r.read(strings.Repeat("d/", n)+".env"), `"deny"`)
		}},
		{"files of a glob", 1000, func(r benchProject, n int) timedCommand {
			r.sources(n)
			return command(func(int) string { return "grep total src/*/*.go" })(r, n)
		}},
		{"bytes of statements, read-only", 100 << 10, func(r benchProject, n int) timedCommand {
			r.Env["ENFORCE_MODE"] = "read-only"
			return r.hook("PreToolUse", hooktest.Bash(filled("git log --oneline -n %d --format='%%h %%an %%s' -- src/shop/cart.ts\n", n)+"make"),
				"`make`")
		}},
		{"bytes of statements, afterwards", 200 << 10, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUse", hooktest.Bash(filled("sed -i s/old/new/ src/shop/f%d.go\n", n)).Printed("ok"), "")
		}},
		{"diffs, afterwards", 5000, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUse", hooktest.Bash(numbered("git diff --stat v%d | tail\n", n)).Printed("ok"), "")
		}},
	}
}

func payloadShapes() []inputShape {
	const size = 10 << 20
	write := func(r benchProject, n int) fields {
		return hooktest.Tool("Write", fields{"file_path": r.Path("big.go"), "content": code(n)})
	}
	edit := func(r benchProject, n int) fields {
		return hooktest.Tool("Edit", fields{"file_path": r.Path("big.go"), "old_string": code(n / 2), "new_string": code(n/2) + "\n"})
	}
	return []inputShape{
		{"bytes of a Write", size, func(r benchProject, n int) timedCommand { return r.hook("PreToolUse", write(r, n), "") }},
		{"bytes of a Write, afterwards", size, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUse", write(r, n).With("tool_response", fields{"type": "create", "content": code(n)}), "")
		}},
		{"bytes of an Edit", size, func(r benchProject, n int) timedCommand { return r.hook("PreToolUse", edit(r, n), "") }},
		{"bytes of a prompt", size, func(r benchProject, n int) timedCommand {
			return r.hook("UserPromptSubmit", fields{"prompt": filled("Never drop table t%d. It is\nin use, so\n", n)}, "")
		}},
		{"bytes of an MCP result", size, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUse",
				hooktest.Tool("mcp__db__query", fields{"sql": "select"}).With("tool_response", []fields{{"type": "text", "text": code(n)}}), "")
		}},
		{"bytes of an error", size, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUseFailure", hooktest.Bash("make").With("session_id", "s{n}").Failed(buildLog(n)), "")
		}},
		{"bytes of a piped log", size, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUse", hooktest.Bash("make t{n} | cat").Printed(buildLog(n)), "a summary of")
		}},
		{"bytes of one line of output", size, func(r benchProject, n int) timedCommand {
			return r.hook("PostToolUse", hooktest.Bash("make t{n} | cat").Printed(filled("step-%d:", n)), "")
		}},
		{"bytes of search results", size, func(r benchProject, n int) timedCommand {
			r.Write(".env", "KEY=some-value\n")
			return r.hook("PostToolUse",
				hooktest.Bash("grep -rn total{n} .").
					Printed(filled("src/my-shop/f%[1]d.go:1:total\nsrc/my-shop/f%[1]d.go-2-the next-to-last line\n", n)+".env:1:KEY=some-value\n"),
				"removed 1 line")
		}},
		{"rejected edits in a transcript", 500, func(r benchProject, n int) timedCommand {
			const log = "~/rejected.jsonl" // the other shapes share the usual one
			r.Write(log, "")
			for i := range n {
				r.LogRejected(log, hooktest.Tool("Edit", fields{"file_path": r.Path(fmt.Sprint("src/f", i)), "old_string": code(1000)}))
			}
			return r.hook("PostToolUse", hooktest.Bash("ls").With("session_id", "s{n}").With("transcript_path", r.Path(log)), "different calls")
		}},
		{"to-dos", 5000, func(r benchProject, n int) timedCommand {
			todos := make([]fields, n)
			for i := range todos {
				todos[i] = fields{"content": fmt.Sprint("Port module ", i), "status": "pending"}
			}
			return r.hook("PostToolUse", hooktest.Tool("TodoWrite", fields{"todos": todos}), "")
		}},
		{"files of a patch", 2000, func(r benchProject, n int) timedCommand {
			patch := "*** Begin Patch\n" + numbered("*** Update File: src/shop/f%d.go\n@@\n-old\n+new\n", n) +
				"*** Delete File: .enforce/private.ignore\n*** End Patch"
			j := r.hook("PreToolUse", hooktest.Tool("apply_patch", fields{"command": patch}), `"deny"`)
			j.args = []string{"codex"}
			return j
		}},
	}
}

func projectShapes() []inputShape {
	transcript := func(r benchProject, n int) {
		r.Write("~/session.jsonl", strings.Repeat(r.recorded(), n/len(r.recorded())))
	}
	return []inputShape{
		{"rules, one read", 5000, func(r benchProject, n int) timedCommand {
			r.rules(n)
			return r.hook("PreToolUse", r.read("src/shop/cart.ts"), "")
		}},
		{"rules, a glob of 1,000 files", 5000, func(r benchProject, n int) timedCommand {
			r.rules(n)
			r.sources(1000)
			return r.hook("PreToolUse", hooktest.Bash("cat src/*/*.go .env"), `"deny"`)
		}},
		{"bytes of a read that is cut", 10 << 20, func(r benchProject, n int) timedCommand {
			r.Write("large.go", filled("func Step%d() {\n"+code(400)+"}\n", n))
			return r.hook("PreToolUse", r.read("large.go").With("session_id", "s{n}"), "Outline")
		}},
		{"files, shielding a 20 KB log", 20_000, func(r benchProject, n int) timedCommand {
			r.sources(n)
			return r.hook("PostToolUse", hooktest.Bash("make build N={n}").Printed(buildLog(20<<10)), "a summary of")
		}},
		{"files, passing on a baton", 20_000, func(r benchProject, n int) timedCommand {
			r.sources(n)
			r.spawn("Next: rounding", r.program("enforce"), "baton", "set")
			return r.hook("SessionStart", fields{"source": "startup", "session_id": "s{n}"}, "rounding")
		}},
		{"files, a search without names", 20_000, func(r benchProject, n int) timedCommand {
			r.sources(n)
			return r.hook("PostToolUse", hooktest.Bash("grep -rh total{n} .").Printed(code(2000)), "")
		}},
		{"bytes of a log in a file", 100 << 20, func(r benchProject, n int) timedCommand {
			r.Write("~/persisted.txt", buildLog(n))
			return r.hook("PostToolUse",
				hooktest.Bash("make build N={n}").With("tool_response", fields{
					"stdout": buildLog(30_000), "persistedOutputPath": r.Path("~/persisted.txt"),
				}), "a summary of")
		}},
		{"bytes of transcript, a prompt", 500 << 20, func(r benchProject, n int) timedCommand {
			transcript(r, n)
			return r.hook("UserPromptSubmit", fields{"prompt": "Go on."}, "")
		}},
		{"bytes of transcript, a snapshot", 500 << 20, func(r benchProject, n int) timedCommand {
			transcript(r, n)
			return r.hook("PreCompact", fields{"session_id": "resumed{n}"}, "Keep")
		}},
		{"bytes of transcript, restoring", 500 << 20, func(r benchProject, n int) timedCommand {
			transcript(r, n)
			return r.hook("SessionStart", fields{"session_id": "resumed{n}", "source": "compact"}, "First request")
		}},
		{"calls in state", 1_000_000, func(r benchProject, n int) timedCommand {
			r.history(n)
			return r.hook("PostToolUseFailure", hooktest.Bash("make f{n}").Failed("error: part {n}"), "")
		}},
	}
}

func verbShapes() []inputShape {
	repository := func(r benchProject, n int) {
		r.sources(n)
		r.Git("init", "-q")
		r.Git("add", ".")
		r.spawn("", r.program("enforce"), "install") // in a repository it covers subfolders too
	}
	return []inputShape{
		{"check: rules", 5000, func(r benchProject, n int) timedCommand {
			r.rules(n)
			return verb("pass", "check", "src/shop/cart.ts")
		}},
		{"check: bytes of statements", 100 << 10, func(_ benchProject, n int) timedCommand {
			return verb("deny", "check", "--command", filled("go test ./p%d 2>&1 | tail -n 5\n", n)+"cat .env")
		}},
		{"log: calls in state", 50_000, func(r benchProject, n int) timedCommand {
			r.history(n)
			return verb("deny", "log")
		}},
		{"shield: bytes of a log", 100 << 20, func(r benchProject, n int) timedCommand {
			r.Write("~/log", buildLog(n))
			return verb("a summary of", "shield", "--", "cat", r.Path("~/log"))
		}},
		{"status: files", 20_000, func(r benchProject, n int) timedCommand {
			repository(r, n)
			return verb("Next: start", "status")
		}},
		{"status: rules, on 2,000 files", 5000, func(r benchProject, n int) timedCommand {
			repository(r, 2000)
			r.rules(n)
			return verb("Next: start", "status")
		}},
		{"firewall: files", 20_000, func(r benchProject, n int) timedCommand {
			repository(r, n)
			return verb("src/p", "firewall", "fix the total in f7")
		}},
	}
}

// BenchmarkGrowth shows what ten times the input costs. The floor is a program that only reads
// the larger input. SHAPE=rules runs only the shapes with that in their name.
func BenchmarkGrowth(b *testing.B) {
	installed := newBenchProject(b)
	const row = "%-34s %10v %9v %9v %7v %10v %7v %7v\n"
	fmt.Printf("\n"+row, "Input", "size", "tenth, ms", "whole, ms", "growth", "floor, ms", "MB", "floor")
	for _, shapes := range [][]inputShape{commandShapes(), payloadShapes(), projectShapes(), verbShapes()} {
		for _, s := range shapes {
			if !strings.Contains(s.name, os.Getenv("SHAPE")) {
				continue
			}
			small, large := installed.measure(s, s.size/10), installed.measure(s, s.size)
			tenths := func(x float64) string { return strconv.FormatFloat(x, 'f', 1, 64) }
			fmt.Printf(row, s.name, s.size, tenths(small.ms), tenths(large.ms), tenths(large.ms/small.ms), tenths(large.floorMS),
				tenths(large.mb), tenths(large.floorMB))
		}
	}
}

type runCost struct{ ms, mb, floorMS, floorMB float64 }

// measure runs a shape in a project of its own, in turn with the floor.
func (r benchProject) measure(s inputShape, size int) runCost {
	const rounds = 7
	shop := *r.ScratchProject
	r.ScratchProject, shop.Root = &shop, fmt.Sprintf("%s/%s %d", r.Home, policy.Key(s.name), size)
	shop.Env = map[string]string{"HOME": r.Home, "CLAUDE_PROJECT_DIR": r.Root}
	defer os.RemoveAll(r.Root)
	r.Write("README.md", "")
	r.spawn("", r.program("enforce"), "install")
	j := s.make(r, size)
	input := func(n int) string { return strings.ReplaceAll(j.input, "{n}", strconv.Itoa(n)) }
	var times, floors []time.Duration
	for n := range rounds {
		_, floor := r.spawn(input(n), r.program("drain"))
		out, took := r.spawn(input(n), r.program(j.program), j.args...)
		times, floors = append(times, took), append(floors, floor)
		if !strings.Contains(out, j.answer) || j.answer == "" && out != "" {
			r.T.Errorf("%d %s: answered %.300q", size, s.name, out)
			break
		}
	}
	if faults := r.Faults(); len(faults) > 0 {
		r.T.Errorf("%d %s: %s", size, s.name, faults[0].Detail)
	}
	return runCost{
		median(times).Seconds() * 1e3, r.peakMB(input(rounds), r.program(j.program), j.args...),
		median(floors).Seconds() * 1e3, r.peakMB(input(rounds), r.program("drain")),
	}
}
