package hooks_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/hooks/checks"
	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

// fuzz starts from the clients' recorded payloads, and has send give each input to the hooks. No check may panic.
func fuzz(f *testing.F, clients string, send func(s *hooktest.ScratchProject, input string)) {
	for client := range strings.FieldsSeq(clients) {
		for _, payload := range logtest.Load(f, client+"/payloads/*.json") {
			f.Add(payload)
		}
	}
	f.Fuzz(func(t *testing.T, input string) {
		s := hooktest.New(t)
		send(s, strings.ReplaceAll(input, logtest.RecordedRoot, s.Root))
		for _, fault := range s.Faults() {
			if strings.Contains(fault.Detail.String(), "panic") {
				t.Error(fault.Detail)
			}
		}
	})
}

func FuzzHooks(f *testing.F) {
	fuzz(f, "claude-code", func(s *hooktest.ScratchProject, input string) {
		for _, hook := range agents.For("").Hooks() {
			if hook.Kind == event.BeforeCompact { // which answers in plain text
				continue
			}
			if got := s.Send(hook.Name, input, checks.For(hook.Kind)...); got != "" && !gjson.Valid(string(got)) || got.Verdict() == "allow" {
				s.T.Errorf("%s answered %q", hook.Name, got)
			}
		}
	})
}

func FuzzOtherAgents(f *testing.F) {
	fuzz(f, "codex gemini opencode pi", func(s *hooktest.ScratchProject, input string) {
		for _, a := range agents.WithVariants()[1:] {
			for _, hook := range a.Hooks {
				got := string(s.SendAs(hook.Agent, hook.Kind, input, checks.For(hook.Kind)...))
				if got != "" && !gjson.Valid(got) || strings.Contains(got, `:"allow"`) || strings.Contains(got, `:"ask"`) {
					s.T.Errorf("%s answered %q", hook.Name, got)
				}
			}
		}
	})
}
