package hooks_test

import (
	"strings"
	"testing"

	"enforce/hooks"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/hooks/loops"
	"enforce/internal/hooktest"
	"enforce/policy"
	"enforce/state"
)

func leak() hooktest.Fields { return hooktest.Bash("cat .env") }

func TestBadInputPassesAndIsLogged(t *testing.T) {
	s := hooktest.New(t)
	shell := func(command string) string { return s.Payload("PreToolUse", hooktest.Bash(command+"; cat .env")) }
	for i, c := range []struct{ input, logged string }{
		{"", "not a JSON object"},
		{"hello", "not a JSON object"},
		{shell("ls")[:90], "not a JSON object"},
		{"null", "not a JSON object"},
		{`{"a":` + strings.Repeat("[", 1_000_000) + strings.Repeat("]", 1_000_000) + "}", "not PreToolUse"},
		{`{"hook_event_name":"PreToolUse","tool_name":7,"tool_input":[],"cwd":{}}`, "no tool_name"},
		{s.Payload("PostToolUse", leak()), "not PreToolUse"},
		{strings.Repeat(" ", hooks.MaxInput) + shell("ls"), "over the limit"},
		{shell(strings.Repeat("x", 2<<20)), "longer than"},
		{shell(strings.Repeat("( ", 100_000) + "ls" + strings.Repeat(" )", 100_000)), "nested too deeply"},
		{shell("cat " + strings.Repeat("{a,b}", 60)), "past a limit"},
	} {
		got := s.Send("PreToolUse", c.input, firewall.Check)
		if faults := s.Faults(); got != "" || len(faults) != i+1 || !strings.Contains(faults[i].Detail.String(), c.logged) {
			t.Fatalf("%.40q: got %q and the faults %v", c.input, got, faults)
		}
	}
}

func TestAPanicCostsOnlyItsOwnCheck(t *testing.T) {
	s := hooktest.New(t)
	got := s.Fire("PreToolUse", leak(), func(*event.Event, *event.Env) event.Decision { panic("boom") }, firewall.Check)
	if faults := s.Faults(); got.Verdict() != "deny" || len(faults) != 1 || faults[0].Detail != "panic: boom" {
		t.Errorf("got %s and the faults %v", got, faults)
	}
}

func TestModes(t *testing.T) {
	for mode, want := range map[policy.Mode]struct {
		verdict string
		logged  int
	}{policy.On: {"deny", 1}, policy.Audit: {"pass", 1}, policy.Off: {"pass", 0}} {
		s := hooktest.New(t)
		s.Must(s.Project().SaveMode(mode))
		got := s.Fire("PreToolUse", leak(), firewall.Check)
		entries, err := state.Decisions(s.Project().StateDir, 0)
		s.Must(err)
		if got.Verdict() != want.verdict || len(entries) != want.logged || want.logged > 0 && entries[0].Audit != (mode == policy.Audit) {
			t.Errorf("%s: got %s and the log %v", mode, got, entries)
		}
	}
}

func TestOnlyWhatNeedsTheStateIsWithdrawnWithoutIt(t *testing.T) {
	s := hooktest.New(t)
	s.Write("~/.local", "a file, so nothing can be made under it")
	mask := func(*event.Event, *event.Env) event.Decision { return event.Decision{Output: "masked"} }
	once := func(*event.Event, *event.Env) event.Decision {
		return event.Decision{Check: "once", Advice: "said once", NeedsState: true}
	}
	got := s.Fire("PostToolUse", hooktest.Bash("env").Printed("secret"), mask, once)
	if got.Get("updatedToolOutput.stdout").Str != "masked" || got.Advice() != "" {
		t.Errorf("got %s", got)
	}
}

func TestTheFirewallNeedsNoState(t *testing.T) {
	for name, spoil := range map[string]func(*hooktest.ScratchProject){
		"no home":    func(s *hooktest.ScratchProject) { delete(s.Env, "HOME") },
		"unwritable": func(s *hooktest.ScratchProject) { s.Write("~/.local", "a file, so nothing can be made under it") },
		"damaged": func(s *hooktest.ScratchProject) {
			s.Write(s.Project().StateDir+"/state.db", strings.Repeat("junk", 9000))
		},
		"locked": func(s *hooktest.ScratchProject) {
			holder := state.Open(s.Project().StateDir, s.Now, 0)
			holder.LastEdit()
			t.Cleanup(func() { s.Must(holder.Close()) })
		},
	} {
		s := hooktest.New(t)
		spoil(s)
		denied := s.Fire("PreToolUse", leak(), firewall.Check, loops.Before)
		passed := s.Fire("PreToolUse", hooktest.Bash("ls"), firewall.Check, loops.Before)
		if denied.Verdict() != "deny" || passed != "" {
			t.Errorf("%s: got %s and %s", name, denied, passed)
		}
	}
}
