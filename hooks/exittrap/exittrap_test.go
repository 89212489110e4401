//go:build linux || darwin

package exittrap

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"enforce/hooks/event"
	"enforce/internal/hooktest"
	"enforce/policy"
	"enforce/state"
)

// TestMain lets the test's executable stand in for the hook's.
func TestMain(m *testing.M) {
	if Called() {
		Main(obey)
	}
	m.Run()
}

// obey is a check that does what the output says.
func obey(e *event.Event, _ *event.Env) event.Decision {
	switch e.Result.Output {
	case "hang SECRET\n":
		time.Sleep(time.Hour)
	case "dawdle SECRET\n":
		time.Sleep(2100 * time.Millisecond)
	case "crash SECRET\n":
		go panic("crashed")
		time.Sleep(time.Hour)
	}
	cleaned := strings.NewReplacer("SECRET", "[a longer mask]", "A-LONG-VALUE", "[mask]").Replace(e.Result.Output)
	if cleaned == e.Result.Output {
		return event.Decision{}
	}
	return event.Decision{Output: cleaned}
}

// session plays the client's part, with a real shell.
type session struct {
	*hooktest.ScratchProject
	shell, output string
	flags         int
}

func start(t *testing.T, shell string) *session {
	t.Helper()
	s := &session{ScratchProject: hooktest.New(t), shell: shell, flags: os.O_APPEND}
	s.Env["CLAUDE_ENV_FILE"], s.Env["TMPDIR"], s.Env["CLAUDE_CODE_SESSION_ID"] = s.Path("~/startup.sh"), s.Path("~/tmp"), "one"
	s.output = fmt.Sprintf("~/tmp/claude-%d/shop/12345678-1234-1234-1234-123456789012/tasks/b1.output", os.Getuid())
	program, err := os.Executable()
	s.Must(err)
	s.Link("~/"+policy.BinDir+"/enforce-posttoolusefailure", program)
	s.Write("~/startup.sh", ": the line of another hook")
	s.setTrap()
	return s
}

func (s *session) setTrap() {
	s.Fire("SessionStart", hooktest.Fields{"source": "startup"}, Set)
}

// run returns a command's output and exit code.
func (s *session) run(command string) (string, int) {
	s.T.Helper()
	s.Write(s.output, "")
	file, err := os.OpenFile(s.Path(s.output), os.O_WRONLY|s.flags, 0)
	s.Must(err)
	defer file.Close()
	cmd := s.Command(s.shell, "-c", s.Read("~/startup.sh")+": && eval '"+strings.ReplaceAll(command, "'", `'"'"'`)+"' < /dev/null && :")
	cmd.Stdout, cmd.Stderr = file, file
	_ = cmd.Run() // the code tells
	return s.Read(s.output), cmd.ProcessState.ExitCode()
}

func (s *session) expect(command, wantOutput string, wantCode int) {
	s.T.Helper()
	if output, code := s.run(command); output != wantOutput || code != wantCode {
		s.T.Errorf("%s: got %.300q and %d, want %.300q and %d", command, output, code, wantOutput, wantCode)
	}
}

func inBothShells(t *testing.T, test func(*session)) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			test(start(t, shell))
		})
	}
}

func TestRewriting(t *testing.T) {
	inBothShells(t, func(s *session) {
		s.expect("echo SECRET; echo end; exit 3", "[a longer mask]\nend\n", 3)
		s.expect("echo A-LONG-VALUE; echo end; exit 3", "[mask]\nend      \n", 3)
		s.expect("printf A-LONG-VALUE; false", "[mask]      ", 1)
		s.expect("echo SECRET", "SECRET\n", 0)
		s.expect("(echo SECRET; exit 2); true", "SECRET\n", 0)
		s.expect("echo SECRET; exec 2>&-; trap 'echo $?' EXIT; exit 4", "SECRET\n4\n", 4)
		s.NoFaults()
	})
}

func TestACleanOutputIsNotWritten(t *testing.T) {
	s := start(t, "bash")
	s.expect(`echo plain; touch -t 200001010000 "`+s.Path(s.output)+`"; exit 1`, "plain\n", 1)
	info, err := os.Stat(s.Path(s.output))
	s.Must(err)
	if info.ModTime().Year() != 2000 {
		t.Errorf("it was written at %v", info.ModTime())
	}
}

func TestFailingOpen(t *testing.T) {
	inBothShells(t, func(s *session) {
		for _, fault := range []string{"hang", "dawdle", "crash"} {
			s.expect("set -e; echo "+fault+" SECRET; exit 3", fault+" SECRET\n", 3)
		}
		if faults := s.Faults(); len(faults) != 2 {
			s.T.Errorf("logged %v", faults)
		}
	})
}

func TestASuccessStartsNoProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs /proc")
	}
	inBothShells(t, func(s *session) {
		const childFaults = 10 // the field of stat that counts the page faults of ended children
		output, _ := s.run(`read -r stat < /proc/$$/stat; echo "$stat"`)
		trap, err := state.ReadExitTrap(s.Project().StateDir, time.Second)
		s.Must(err)
		if strings.Fields(output)[childFaults] != "0" || len(trap.Runs) > 0 {
			s.T.Errorf("got %s and %v", output, trap.Runs)
		}
	})
}

func TestSettingTwiceDoesNotStack(t *testing.T) {
	inBothShells(t, func(s *session) {
		once := s.Read("~/startup.sh")
		s.setTrap()
		if s.Read("~/startup.sh") != once {
			s.T.Errorf("it grew to:\n%s", s.Read("~/startup.sh"))
		}
		s.Write("~/startup.sh", "set -au\n"+once+once)
		s.expect("env | grep -c __enforce; echo SECRET; exit 3", "0\n[a longer mask]\n", 3)
		trap, err := state.ReadExitTrap(s.Project().StateDir, time.Second)
		s.Must(err)
		if len(trap.Runs) != 1 {
			s.T.Errorf("it ran %d times", len(trap.Runs))
		}
	})
}

func TestOtherShellsPassOverTheLine(t *testing.T) {
	start(t, "dash").expect("echo SECRET; exit 3", "SECRET\n", 3)
}

func TestBashInPosixMode(t *testing.T) {
	s := start(t, "bash")
	s.Env["POSIXLY_CORRECT"] = "1"
	s.expect("echo SECRET; exit 3", "[a longer mask]\n", 3)
	s.expect("trap 'echo $?' EXIT; exit 3", "3\n", 3)
}

func TestEvidence(t *testing.T) {
	s := start(t, "bash")
	reported := func(command string, want state.TrapOutcome) {
		t.Helper()
		s.Fire("PostToolUseFailure", hooktest.Bash(command).Failed(""), Observe)
		trap, err := state.ReadExitTrap(s.Project().StateDir, time.Second)
		s.Must(err)
		if trap.Outcome != want || trap.Written.IsZero() || !trap.Failed.Equal(s.Now) {
			t.Errorf("%s: got %+v", command, trap)
		}
	}
	s.run("echo 'one'; false")
	s.run("exec false")
	reported("exec false", state.TrapAbsent)
	reported("echo 'one'; false", state.TrapFoundOutput)

	// A client that has changed writes without appending, or elsewhere.
	s.flags = 0
	s.expect("echo SECRET; exit 2", "SECRET\n", 2)
	reported("echo SECRET; exit 2", state.TrapFoundNothing)
	s.flags, s.output = os.O_APPEND, "~/tmp/tasks/b1.output"
	s.expect("echo SECRET; exit 3", "SECRET\n", 3)
	reported("echo SECRET; exit 3", state.TrapFoundNothing)

	s.Now = s.Now.Add(time.Hour)
	reported("echo 'one'; false", state.TrapAbsent)
}

func TestWhatFollowsTheHeadIsKept(t *testing.T) {
	s := start(t, "bash")
	log := strings.Repeat("a line of a log\n", maxHead/10)
	s.Write("log", log)
	s.expect("echo SECRET; cat log; exit 1", "[a longer mask]\n"+log, 1)
}

func TestAWriterLosesNothing(t *testing.T) {
	const lines = 20000
	s := hooktest.Bare(t)
	s.Write("output", "first\n")
	job, err := os.OpenFile(s.Path("output"), os.O_WRONLY|os.O_APPEND, 0)
	s.Must(err)
	defer job.Close()
	done := make(chan bool, 1)
	go func() {
		for i := range lines {
			fmt.Fprintln(job, i)
		}
		done <- true
	}()
	for round := 0; len(done) == 0; round++ {
		output, err := openOutput(s.Path("output"))
		s.Must(err)
		_, rest, _ := strings.Cut(output.head, "\n")
		s.Must(output.replaceHead([]byte(strings.Repeat("x", 1+round%2*9) + "\n" + rest)))
		s.Must(output.file.Close())
		s.Must(output.appender.Close())
	}
	// Padding may lie within a line that was read while it was being written.
	got := strings.Fields(strings.ReplaceAll(s.Read("output"), " ", ""))[1:]
	for i := range lines {
		if i >= len(got) || got[i] != strconv.Itoa(i) {
			t.Fatalf("line %d of %d is lost", i, len(got))
		}
	}
}
