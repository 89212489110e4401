package cli_test

import (
	"encoding/binary"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/hooks/loops"
	"enforce/internal/hooktest"
	"enforce/policy"
	"enforce/state"
)

func installed(t *testing.T) *hooktest.ScratchProject {
	t.Helper()
	s := hooktest.New(t)
	s.Run(bin+"/enforce", "install")
	return s
}

// runHook runs an event's command from the settings as the client would. It must exit 0 and keep stderr empty.
func runHook(s *hooktest.ScratchProject, event string, fields hooktest.Fields) hooktest.Reply {
	cmd := s.Command("sh", "-c", gjson.Get(s.Read(".claude/settings.json"), "hooks."+event+".0.hooks.0.command").Str)
	var stderr strings.Builder
	cmd.Stdin = strings.NewReader(s.Payload(event, fields))
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		s.T.Errorf("%s: %v, %s", event, err, stderr.String())
	}
	return hooktest.Reply(out)
}

func TestTheCommandSurvivesAMissingOrCrashingExecutable(t *testing.T) {
	s := installed(t)
	if got := runHook(s, "PreToolUse", hooktest.Bash("cat .env")); got.Verdict() != "deny" {
		t.Fatalf("installed: %s", got)
	}
	program := "~/" + policy.BinDir + "/enforce-pretooluse"
	s.Write(program, "#!/bin/sh\necho 'fatal error: out of memory' >&2; exit 2")
	crashed := runHook(s, "PreToolUse", hooktest.Bash("cat .env"))
	s.Must(os.Remove(s.Path(program)))
	if missing := runHook(s, "PreToolUse", hooktest.Bash("cat .env")); crashed != "" || missing != "" {
		t.Errorf("got %q and %q", crashed, missing)
	}
}

func TestParallelHooksLoseNoCount(t *testing.T) {
	var s *hooktest.ScratchProject
	sessions := []string{"a", "b", "c", "d", "e"}
	// A busy machine can stall the hook that has the lock until the others give up, as they are meant to.
	for range 3 {
		s = installed(t)
		var wg sync.WaitGroup
		for _, session := range slices.Repeat(sessions, 3) {
			wg.Go(func() {
				runHook(s, "PostToolUseFailure", hooktest.Bash("make").Failed("no rule").With("session_id", session))
			})
		}
		wg.Wait()
		if !slices.ContainsFunc(s.Faults(), func(f state.LogEntry) bool { return strings.Contains(f.Detail.String(), "held its lock") }) {
			break
		}
	}
	for _, session := range sessions {
		if got := runHook(s, "PreToolUse", hooktest.Bash("make").With("session_id", session)); got.Verdict() != "deny" {
			t.Errorf("session %s: got %q, with the faults %v", session, got, s.Faults())
		}
	}
}

func TestAHookWhoseInputNeverEndsGivesUp(t *testing.T) {
	t.Parallel()
	s := hooktest.New(t)
	cmd := s.Command(bin + "/enforce-pretooluse")
	_, err := cmd.StdinPipe()
	s.Must(err)
	s.Must(cmd.Run())
	if faults := s.Faults(); len(faults) != 1 || !strings.Contains(faults[0].Detail.String(), "gave up") {
		t.Errorf("got %v", faults)
	}
}

// A power cut can leave pages that point back at themselves.
func TestAStateWhosePagesFormACircleIsRebuilt(t *testing.T) {
	s := installed(t)
	failure := hooktest.Bash("make").Failed("no rule")
	for n := range 200 {
		s.Fire("PostToolUseFailure", failure.With("session_id", strconv.Itoa(n)), loops.After)
	}
	path := s.Project().StateDir + "/state.db"
	size := os.Getpagesize()
	data := []byte(s.Read(path))
	for id := 2; id < len(data)/size; id++ {
		if page := data[id*size:]; page[8] == 1 { // a branch; each of its elements ends in a page's id
			for i := range int(binary.NativeEndian.Uint16(page[10:])) {
				binary.NativeEndian.PutUint64(page[16+16*i+8:], uint64(id))
			}
		}
	}
	s.Write(path, string(data))
	for range 4 {
		runHook(s, "PostToolUseFailure", failure)
	}
	got, faults := runHook(s, "PreToolUse", hooktest.Bash("make")), s.Faults()
	if got.Verdict() != "deny" || len(faults) != 1 || !strings.Contains(faults[0].Detail.String(), "circle") {
		t.Errorf("got %q, with the faults %v", got, faults)
	}
}
