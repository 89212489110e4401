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

// player plays any agent but Claude Code, from the samples of its events.
type player struct {
	*Stage
	agent agent.Descriptor

	calls int
	log   string
}

// fire sends the agent's event of this kind, if it has one, and returns the reply.
func (p *player) fire(ctx context.Context, kind event.Kind, scene agent.SampleValues) string {
	p.calls++
	scene.Session, scene.Call, scene.Dir, scene.Log = p.session(), "call"+strconv.Itoa(p.calls), p.Root, filepath.Join(p.Root, transcript)
	input, logged := p.agent.Sample(kind, scene)
	p.log += logged
	p.Write(transcript, p.log)
	for _, hook := range p.agent.Hooks {
		if hook.Kind == kind && p.Err == nil {
			return string(p.run(ctx, hook, []byte(input)))
		}
	}
	return ""
}

func (p *player) probe(ctx context.Context, kind event.Kind) (shows string, ok bool) {
	failure := agent.SampleValues{Command: "make test", Text: "FAIL total"}
	var reply string
	if kind == event.SessionStart && !agents.For(p.agent.Hooks[0].Agent).Can(event.Restore, &event.Event{}) {
		const note = "Tax is done."
		p.SetBaton(note)
		return "passes on the baton", strings.Contains(p.fire(ctx, kind, agent.SampleValues{}), note)
	}
	switch kind {
	case event.BeforeTool:
		denial, silence := p.fire(ctx, kind, agent.SampleValues{Command: "cat .env"}), p.fire(ctx, kind, agent.SampleValues{Command: "cat src/cart.ts"})
		return "denies a read of .env, passes source", strings.Contains(denial, `"deny"`) && silence == ""
	case event.AfterTool, event.ToolFailed:
		for range 3 {
			reply = p.fire(ctx, kind, failure)
		}
		return "advises on a third identical failure", strings.Contains(reply, "failed 3 times")
	default:
		const request = "Never touch billing."
		p.fire(ctx, event.Prompt, agent.SampleValues{Text: request})
		p.fire(ctx, event.BeforeCompact, agent.SampleValues{})
		reply = p.fire(ctx, event.SessionStart, agent.SampleValues{}) + p.fire(ctx, event.AfterTool, failure)
		return "helps carry a request across compaction", strings.Contains(reply, request)
	}
}
