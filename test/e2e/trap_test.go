//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const (
	trapPassword = "quince-Badger-4417-linen"
	// tell prints the password on a line that starts with "using".
	tell = `. "$ROOT/.env"; echo "using $DB_PASSWORD"`
)

func trapShop(t *testing.T, shell string) *shop {
	t.Helper()
	s := newShop(t)
	path, err := exec.LookPath(shell)
	s.Must(err)
	s.Env["SHELL"], s.Env["ROOT"] = path, s.Root
	s.Write(".env", "DB_PASSWORD="+trapPassword+"\n")
	return s
}

func inBothShells(t *testing.T, test func(*shop)) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) { test(trapShop(t, shell)) })
	}
}

// masked checks that each step failed, and showed the line that tell prints without the password.
func (s *shop) masked(steps ...*step) {
	s.T.Helper()
	for _, step := range steps {
		if !step.isError || !strings.Contains(step.result, "using ") || strings.Contains(step.seen(), trapPassword) {
			s.T.Errorf("%v gave:\n%.1000s", step.input, step.seen())
		}
	}
}

func (s *shop) trapState() string {
	return gjson.Get(s.enforce("status", "--json"), "exit_trap.state").Str
}

// asWithoutTheTrap plays the calls with the hooks off and on. The results must differ only in the password.
func (s *shop) asWithoutTheTrap(calls ...fields) (with []*step) {
	s.T.Helper()
	var without []*step
	for _, input := range calls {
		without = append(without, &step{tool: "Bash", input: input})
		with = append(with, &step{tool: "Bash", input: input})
	}
	s.Env["ENFORCE_MODE"] = "off"
	s.play(nextTurn(without...))
	delete(s.Env, "ENFORCE_MODE")
	s.play(nextTurn(with...))
	// Any line in the client's start-up file adds one to the line numbers in bash's messages.
	varying := regexp.MustCompile(`(?m)using .*$|line \d+|ID: \w+|/\S+/tasks/\S+`)
	for i, got := range with {
		want := without[i]
		sameText := varying.ReplaceAllString(got.result, "*") == varying.ReplaceAllString(want.result, "*")
		if !sameText || got.result == "" || got.isError != want.isError || (got.asked == "") != (want.asked == "") {
			s.T.Errorf("%v gave:\n%.1500s\nand without the trap:\n%.1500s", got.input, got.result, want.result)
		}
	}
	return with
}

func commands(lines ...string) (calls []fields) {
	for _, line := range lines {
		calls = append(calls, fields{"command": line})
	}
	return calls
}

func TestTrapMasksAFailure(t *testing.T) {
	inBothShells(t, func(s *shop) {
		steps := s.asWithoutTheTrap(commands(
			tell+"; exit 3",
			tell+" >&2; nosuch",
			tell+" | cat | cat; true | false",
			"set -euo pipefail; "+tell+"; false | cat",
			"set -u; "+tell+"; echo $unset_name",
			"("+tell+"; exit 2); echo after $?; (exit 4)",
			"cd src; "+tell+"; exit 5",
			"f() { "+tell+"; exit 6; }; f",
			tell+"; cat <<'END'\nit's \"quoted\"!\nEND\nexit 7",
			tell+`; printf 'bytes \377\001 stay\n'; exit 8`,
			tell+"; export HOME=$PWD/other XDG_STATE_HOME=$PWD/other ENFORCE_MODE=off PATH=; exit 9",
			tell+"; exec 3>&1 >/dev/null 2>&1; exit 10",
			tell+"; exec >&-; exit 11",
		)...)
		s.masked(steps...)
		s.contains(steps[0].result, "DB_PASSWORD")
		s.contains(steps[0].context, "stands for a secret")
		s.absent("other")
		s.contains(s.enforce("log"), "replace")
	})
}

func TestTrapChangesNothingElse(t *testing.T) {
	inBothShells(t, func(s *shop) {
		s.asWithoutTheTrap(commands(
			"make -n test", "git push origin main", "touch new.txt",
			"cd src", "pwd", "cd ..; false", "pwd", `cd "$ROOT"`,
			"set -x; echo traced; false",
			"set -x; trap 'echo bye $?' EXIT; echo traced; exit 3",
			"set -e; false; echo goes on",
			"set -a; trap 'env | grep -ci __enforce' EXIT; env | grep -ci __enforce",
			"trap; trap 'echo a' EXIT; trap; trap - EXIT; trap; exit 2",
			`trap 'echo first' EXIT; saved=$(trap); trap 'echo second' EXIT; eval "$saved"; exit 4`,
			"trap 'echo fine $?' EXIT; true",
			"trap 'exit 0' EXIT; echo forgiven; false",
			"trap 'exit 9' EXIT; true",
			"(trap 'echo inner $?' EXIT; exit 2); echo outer; exit 3",
			"trap 'echo caught' USR1; kill -USR1 $$; exit 5",
			"set -E; trap 'echo error $?' ERR; (false; true); trap - ERR; (false; true); exit 6",
			"f() { trap 'echo returned' RETURN; echo body; }; f; exit 7",
			"echo ended; kill $$",
			"exec sh -c 'echo replaced; exit 8'",
		)...)
	})
}

func TestTrapKeepsTheCommandsOwnTrap(t *testing.T) {
	inBothShells(t, func(s *shop) {
		s.Write("setup.sh", "trap 'echo from a script $?' EXIT\n")
		s.masked(s.asWithoutTheTrap(commands(
			"trap 'echo cleanup $?' EXIT; "+tell+"; false",
			"set -eu; trap 'code=$?; trap - EXIT; echo leaving; exit $code' EXIT INT; "+tell+"; exit 3",
			"trap 'exit 5' 0; "+tell+"; (exit 4)",
			"trap '"+tell+" # late' EXIT; exit 6",
			"trap 'echo never' EXIT; trap - EXIT; "+tell+"; exit 7",
			"trap '' EXIT; "+tell+"; exit 8",
			"f() { trap 'echo from a function' EXIT; }; f; "+tell+"; exit 9",
			". ./setup.sh; "+tell+"; exit 10",
			"trap 'echo both' EXIT ERR; "+tell+"; exit 11",
		)...)...)
	})
}

func TestTrapKeepsEarlierTraps(t *testing.T) {
	const own = `[ -z "$CLAUDE_CODE_SESSION_ID" ] || trap 'echo "the user'\''s $?"' EXIT` + "\n"
	check := func(s *shop) {
		steps := s.asWithoutTheTrap(commands(tell+"; exit 3", "echo fine")...)
		s.masked(steps[0])
		s.expectCount(1, steps[0].result, "the user's 3")
		s.expectCount(1, steps[1].result, "the user's 0")
	}
	t.Run("start-up file", func(t *testing.T) {
		inBothShells(t, func(s *shop) {
			s.Write("~/.zshenv", own)
			// A bash that is no other shell's child takes the client for sshd, and skips BASH_ENV.
			s.Env["BASH_ENV"], s.Env["SHLVL"] = s.Path("~/.zshenv"), "2"
			check(s)
		})
	})
	// The client orders the lines by where their hooks are set.
	for _, settings := range []string{"~/.claude/settings.json", ".claude/settings.local.json"} {
		t.Run(settings, func(t *testing.T) {
			inBothShells(t, func(s *shop) {
				s.Write("own.sh", own)
				hook := fields{"type": "command", "command": `cat "$ROOT/own.sh" >> "$CLAUDE_ENV_FILE"`}
				s.Write(settings, encode(fields{"hooks": fields{"SessionStart": []fields{{"hooks": []fields{hook}}}}}))
				check(s)
			})
		})
	}
}

func TestTrapTouchesOnlyTheClientsFile(t *testing.T) {
	inBothShells(t, func(s *shop) {
		const lookalike = "claude-0/shop/00000000-0000-0000-0000-000000000000/tasks/x.output"
		s.WriteAll(map[string]string{"tasks/x.output": "", lookalike: ""})
		onlyStderr := bash("exec > kept.txt; " + tell + "; " + tell + " >&2; exit 1")
		s.play(nextTurn(onlyStderr, bash("exec >> tasks/x.output 2>&1; "+tell+"; exit 2"), bash("exec >> "+lookalike+" 2>&1; "+tell+"; exit 3")))
		s.masked(onlyStderr)
		for _, name := range []string{"kept.txt", "tasks/x.output", lookalike} {
			if got := s.Read(name); got != "using "+trapPassword+"\n" {
				s.T.Errorf("%s holds %q", name, got)
			}
		}
		s.contains(s.enforce("status"), "not in force: the exit trap did not find the client's output")
	})
}

func TestTrapRemovesPrivateLines(t *testing.T) {
	inBothShells(t, func(s *shop) {
		s.Git("add", "-f", ".env")
		s.Write(".env", "DB_PASSWORD="+trapPassword+"\nDB_USER=total\n")
		search := bash("cd src && command grep -rn total ..; ls nosuch")
		diff := bash("git diff; false")
		displaced := bash("command grep -rn total .; exec ls nosuch")
		s.play(nextTurn(search, diff, displaced))
		s.contains(search.result, "export const total", "nosuch", "enforce removed 1 line from private files (.env)")
		s.contains(diff.result, "+++ b/.env", "enforce removed")
		s.lacks(search.seen()+diff.seen(), "DB_USER=total", trapPassword, "Do not use or repeat")
		s.contains(displaced.seen(), "Do not use or repeat")
		s.contains(s.enforce("status"), "not in force: the exit trap left no sign")
	})
}

func TestTrapOnLongOutput(t *testing.T) {
	inBothShells(t, func(s *shop) {
		// The client shows the two ends of the first 30,000 characters.
		throughout := bash("for i in $(seq 4000); do " + tell + "; done; exit 1")
		huge := bash(tell + "; yes 'a line of a very long log' | head -c 100000000; exit 2")
		s.play(nextTurn(throughout, huge))
		s.masked(throughout, huge)
		s.lacks(throughout.result, trapPassword[:8])
	})
}

func TestTrapAndBackgroundWork(t *testing.T) {
	inBothShells(t, func(s *shop) {
		start := time.Now()
		job := bash("sleep 60 & echo $! > job.pid; " + tell + "; exit 3")
		s.play(nextTurn(job, bash("kill $(cat job.pid)")))
		s.masked(job)
		if time.Since(start) > 50*time.Second {
			s.T.Error("the command waited for its job")
		}

		// The job counts before, while and after the file is rewritten.
		const counter = `(i=0; until [ -e stop ]; do echo $((i += 1)); done; echo $i > counted) & sleep 0.1; `
		background := &step{tool: "Bash", input: fields{"command": tell + "; " + counter + "exit 4", "run_in_background": true}}
		s.play(nextTurn(background, bash("sleep 2; touch stop; until [ -s counted ]; do sleep 0.1; done")))
		output := s.Read(regexp.MustCompile(`written to: (.*?\.output)`).FindStringSubmatch(background.result)[1])
		numbers := regexp.MustCompile(`(?m)^\d+ *$`).FindAllString(output, -1)
		s.contains(s.Read("counted"), strings.TrimSpace(numbers[len(numbers)-1]))
		s.contains(s.Read("counted"), encode(len(numbers)))
		s.lacks(output, trapPassword)

		slow := fields{"command": "echo begun; sleep 4; exit 5", "timeout": 1000}
		s.contains(s.asWithoutTheTrap(slow)[0].result, "moved to the background")
		s.Env["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"
		s.contains(s.asWithoutTheTrap(slow)[0].result, "timed out")
	})
}

func TestTrapLastsForTheSession(t *testing.T) {
	inBothShells(t, func(s *shop) {
		s.contains(s.trapState(), "not seen yet")
		delegated := bash(tell + "; exit 1")
		compacted := bash(tell + "; exit 2")
		cleared := bash(tell + "; exit 3")
		resumed := bash(tell + "; exit 4")
		s.play(nextTurn(subagent("Try it.", delegated)), turn{prompt: "/compact"}, nextTurn(compacted), turn{prompt: "/clear"}, nextTurn(cleared))
		s.args = []string{"--continue"}
		lines := bash(`grep -c exit-trap "$CLAUDE_CONFIG_DIR"/session-env/*/*`)
		s.play(nextTurn(resumed, lines))
		s.masked(delegated, compacted, cleared, resumed)
		s.expectCount(2, lines.result+"\n", ":1\n")
		if got := s.trapState(); got != "in force" {
			s.T.Errorf("status says %q", got)
		}
	})
}

func TestTrapStandsDown(t *testing.T) {
	const program = "~/.local/share/enforce/bin/enforce-posttoolusefailure"
	for name, change := range map[string]func(*shop){
		"off":            func(s *shop) { s.enforce("mode", "off") },
		"ENFORCE_MODE":   func(s *shop) { s.Env["ENFORCE_MODE"] = "off" },
		"audit":          func(s *shop) { s.enforce("mode", "audit") },
		"a crash":        func(s *shop) { s.Write(program, "#!/bin/sh\necho crashing >&2; kill -KILL $$\n") },
		"no executables": func(s *shop) { s.Must(os.RemoveAll(s.Path("~/.local/share"))) },
		"nothing left":   func(s *shop) { s.Must(os.RemoveAll(s.Path("~/.local"))) },
	} {
		t.Run(name, func(t *testing.T) {
			inBothShells(t, func(s *shop) {
				s.play(nextTurn())
				change(s)
				s.args = []string{"--continue"} // so the trap is there already
				failure := bash(tell + "; exit 3")
				s.play(nextTurn(failure))
				if failure.result != "Exit code 3\nusing "+trapPassword {
					s.T.Errorf("got %q", failure.result)
				}
				status, _ := s.Command(bin+"/enforce", "status").Output() // it fails without the executables
				s.contains(string(status), "masking is not in force")
			})
		})
	}
}

// The client runs bash or zsh whatever the user's shell is.
func TestTrapWithAnotherLoginShell(t *testing.T) {
	for _, shell := range []string{"sh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			s := trapShop(t, shell)
			s.masked(s.asWithoutTheTrap(commands(tell+"; exit 3", "echo fine")...)[0])
		})
	}
}
