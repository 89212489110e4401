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

	"enforce/hooks/agent"
	"enforce/hooks/loops"
	"enforce/internal/hooktest"
	"enforce/policy"
)

func installed(t *testing.T) *hooktest.Shop {
	t.Helper()
	s := hooktest.New(t)
	s.Run(bin+"/enforce", "install")
	return s
}

// fire runs an event's command from the settings as the client would. It must exit 0 and keep stderr empty.
func fire(s *hooktest.Shop, event string, fields hooktest.Fields) hooktest.Reply {
	cmd := s.Command("sh", "-c", gjson.Get(s.Read(".claude/settings.json"), "hooks."+event+".0.hooks.0.command").Str)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(s.Payload(event, fields)), &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		s.T.Errorf("%s: %v, %s", event, err, stderr.String())
	}
	return hooktest.Reply(out)
}

func TestTheCommandSurvivesAMissingOrCrashingExecutable(t *testing.T) {
	s := installed(t)
	if got := fire(s, "PreToolUse", hooktest.Bash("cat .env")); got.Verdict() != "deny" {
		t.Fatalf("installed: %s", got)
	}
	program := "~/" + policy.BinDir + "/enforce-pretooluse"
	s.Write(program, "#!/bin/sh\necho 'fatal error: out of memory' >&2; exit 2")
	crashed := fire(s, "PreToolUse", hooktest.Bash("cat .env"))
	s.Must(os.Remove(s.Path(program)))
	if missing := fire(s, "PreToolUse", hooktest.Bash("cat .env")); crashed != "" || missing != "" {
		t.Errorf("got %q and %q", crashed, missing)
	}
}

func TestParallelHooksLoseNoCount(t *testing.T) {
	s := installed(t)
	var wg sync.WaitGroup
	sessions := []string{"a", "b", "c", "d", "e"}
	for _, session := range slices.Repeat(sessions, 3) {
		wg.Go(func() {
			fire(s, "PostToolUseFailure", hooktest.Bash("make").Failed("no rule").With("session_id", session))
		})
	}
	wg.Wait()
	for _, session := range sessions {
		if got := fire(s, "PreToolUse", hooktest.Bash("make").With("session_id", session)); got.Verdict() != "deny" {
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
	if faults := s.Faults(); len(faults) != 1 || !strings.Contains(faults[0].Detail, "gave up") {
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
	path, size := s.Project().StateDir+"/state.db", os.Getpagesize()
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
		fire(s, "PostToolUseFailure", failure)
	}
	if got, faults := fire(s, "PreToolUse", hooktest.Bash("make")), s.Faults(); got.Verdict() != "deny" || len(faults) != 1 || !strings.Contains(faults[0].Detail, "circle") {
		t.Errorf("got %q, with the faults %v", got, faults)
	}
}

func TestHooksLinkOnlyWhatTheyNeed(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	checks := map[string]string{
		"PreToolUse": "firewall loops readonly reads tamper task", "PostToolUse": "compaction hidden loops notes reads shield", "PostToolUseFailure": "hidden loops notes shield", "PostToolBatch": "loops pressure",
		"UserPromptSubmit": "compaction handoff loops notes pressure tamper", "PreCompact": "compaction notes", "SessionStart": "compaction handoff notes",
	}
	for _, hook := range (agent.Claude{}).Hooks() {
		out, err := hooktest.Go(t.Context(), "list", "-deps", "enforce/cmd/"+hook.Program())
		if err != nil {
			t.Fatal(err)
		}
		var linked []string
		for pkg := range strings.FieldsSeq(out) {
			if name, ok := strings.CutPrefix(pkg, "enforce/hooks/"); ok && !slices.Contains([]string{"agent", "event", "stack"}, name) {
				linked = append(linked, name)
			}
			for _, heavy := range []string{"net", "os/exec", "os/user", "runtime/cgo", "database/sql", "text/template", "html", "enforce/internal/cli", "enforce/installer"} {
				if pkg == heavy || strings.HasPrefix(pkg, heavy+"/") {
					t.Errorf("%s links %s", hook.Program(), pkg)
				}
			}
		}
		if slices.Sort(linked); strings.Join(linked, " ") != checks[hook.Name] {
			t.Errorf("%s links the checks %v", hook.Program(), linked)
		}
	}
}
