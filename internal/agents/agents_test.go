package agents_test

import (
	"testing"

	"enforce/hooks/event"
	"enforce/internal/agents"
)

func TestDescriptorsAreComplete(t *testing.T) {
	for _, a := range agents.WithVariants() {
		if a.Title == "" || len(a.Hooks) == 0 || a.Install.File == "" || a.Install.UserFolder == nil {
			t.Errorf("%s cannot be installed", a.Name)
		}
		for _, hook := range a.Hooks {
			if adapter := agents.For(hook.Agent); adapter == nil || adapter.Name() != agents.BaseName(a.Name) {
				t.Errorf("%s: the %s hook names the agent %q", a.Name, hook.Name, hook.Agent)
			}
			if a.Samples.Player == nil && a.Samples.Events[hook.Kind] == "" {
				t.Errorf("%s has no sample of %s", a.Name, hook.Name)
			}
		}
	}
	for _, a := range agents.All() {
		if a.Logs.Database == nil && (a.Logs.Files == nil || a.Logs.Reader == nil) {
			t.Errorf("%s has no logs", a.Name)
		}
	}
}

func TestNoAgentHasAnAbilityThatItDoesNotState(t *testing.T) {
	const added event.Ability = 1000
	for _, a := range agents.All() {
		if agents.For(a.Name).Can(added, &event.Event{Kind: event.AfterTool}) {
			t.Errorf("%s would have any ability that is added", a.Name)
		}
	}
}

func TestTheCallerIsTheInnermostClient(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want agents.Caller
	}{
		{map[string]string{"AI_AGENT": "other"}, agents.Caller{}},
		{map[string]string{"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "a"}, agents.Caller{Agent: "claude", Session: "a"}},
		{map[string]string{"CLAUDECODE": "1", "CODEX_THREAD_ID": "b"}, agents.Caller{Agent: "codex", Session: "b"}},
		{map[string]string{"CURSOR_AGENT": "1", "OPENCODE": "1"}, agents.Caller{Agent: "opencode"}},
	} {
		got, found := agents.FindCaller(func(name string) string { return c.env[name] })
		if !found || got != c.want {
			t.Errorf("%v: got %+v, %t", c.env, got, found)
		}
	}
	if got, found := agents.FindCaller(func(string) string { return "" }); found {
		t.Errorf("with nothing set: got %+v", got)
	}
}
