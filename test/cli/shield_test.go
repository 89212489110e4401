//go:build unix

package cli_test

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"enforce/internal/hooktest"
	"enforce/internal/saved"
)

func TestShieldPassesSignalsOn(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		s := hooktest.New(t)
		const script = "trap 'echo tidied; exit 9' TERM INT; echo ready; for i in $(seq 600); do sleep 0.05; done"
		cmd := s.Command(bin+"/enforce", "shield", "--", "sh", "-c", script)
		var out strings.Builder
		cmd.Stdout = &out
		s.Must(cmd.Start())
		// The output is on disk while the command runs.
		for range 3000 {
			if kept, _ := os.ReadFile(s.Path(saved.Dir + "/1.log")); len(kept) > 0 {
				break
			}
			time.Sleep(10 * time.Millisecond)
		}
		s.Must(cmd.Process.Signal(signal))
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != 9 || out.String() != "ready\ntidied\n" {
			t.Errorf("%v: got %v and %q", signal, cmd.ProcessState, out.String())
		}
	}
}

func TestTheLoopGuardLooksThroughTheShield(t *testing.T) {
	s := installed(t)
	const script = "seq 5000; echo 'error: no total'; exit 1"
	s.Write("check.sh", script)
	for range 3 {
		out, _ := s.Command(bin+"/enforce", "shield", "--", "sh", "check.sh").Output()
		runHook(s, "PostToolUseFailure", hooktest.Bash("enforce shield -- sh check.sh").Failed(string(out)))
	}
	if got := runHook(s, "PreToolUse", hooktest.Bash("sh check.sh")); !strings.Contains(got.Reason(), "no total") {
		t.Errorf("got %q", got)
	}
}
