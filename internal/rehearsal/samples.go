package rehearsal

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/agents"
)

// sampleSession plays an agent's part from the templates of its events.
type sampleSession struct {
	*Sandbox
	played agent.Descriptor

	calls int
	log   string
}

// send runs the agent's hook for this kind of event, if it has one, and returns the reply.
func (s *sampleSession) send(ctx context.Context, kind event.Kind, values agent.SampleValues) string {
	s.calls++
	values.Session = s.session()
	values.Call = "call" + strconv.Itoa(s.calls)
	values.Dir = s.Root
	values.Log = filepath.Join(s.Root, logFile)
	input, logged := s.played.Sample(kind, values)
	s.log += logged
	s.Write(logFile, s.log)
	for _, hook := range s.played.Hooks {
		if hook.Kind == kind && s.Err == nil {
			return string(s.run(ctx, hook, []byte(input)))
		}
	}
	return ""
}

// probe is [Sandbox.Probe] for such an agent.
func (s *sampleSession) probe(ctx context.Context, hook agent.Hook) (shows string, ok bool) {
	kind := hook.Kind
	if kind == event.SessionStart && !agents.For(hook.Agent).Can(event.InjectsAfterCompaction, &event.Event{}) {
		const note = "Tax is done."
		s.SetBaton(note)
		return "passes on the baton", strings.Contains(s.send(ctx, kind, agent.SampleValues{}), note)
	}
	failure := agent.SampleValues{Command: "make test", Text: "FAIL total"}
	var reply string
	switch kind {
	case event.BeforeTool:
		denial := s.send(ctx, kind, agent.SampleValues{Command: "cat .env"})
		silence := s.send(ctx, kind, agent.SampleValues{Command: "cat src/cart.ts"})
		return "denies a read of .env, passes source", strings.Contains(denial, `"deny"`) && silence == ""
	case event.AfterTool, event.ToolFailed:
		for range 3 {
			reply = s.send(ctx, kind, failure)
		}
		return "advises on a third identical failure", strings.Contains(reply, "failed 3 times")
	default:
		const request = "Never touch billing."
		s.send(ctx, event.Prompt, agent.SampleValues{Text: request})
		s.send(ctx, event.BeforeCompact, agent.SampleValues{})
		reply = s.send(ctx, event.SessionStart, agent.SampleValues{})
		reply += s.send(ctx, event.AfterTool, failure)
		return "helps carry a request across compaction", strings.Contains(reply, request)
	}
}
