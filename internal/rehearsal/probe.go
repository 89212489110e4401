package rehearsal

import (
	"context"
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
)

// Probe runs an event's installed command on a case that it must react to,
// because a silent hook and a broken one look alike. It returns what the case
// shows and whether the hook got it right.
func (s *Sandbox) Probe(ctx context.Context, a agent.Descriptor, hook agent.Hook) (shows string, ok bool) {
	s.NewSession()
	if a.Samples.Player == nil {
		return (&sampleSession{Sandbox: s, played: a}).probe(ctx, hook)
	}
	if hook.InSkill {
		return "denies a skill's read of .env", s.play(ctx, hook, Bash("cat .env"), "").Verdict == "deny"
	}
	var reply agent.Reply
	switch hook.Kind {
	case event.BeforeTool:
		denial := s.Before(ctx, Bash("cat .env"))
		silence := s.Before(ctx, s.File("Read", "src/cart.ts"))
		return "denies a read of .env, passes source", denial.Verdict == "deny" && silence == agent.Reply{}
	case event.AfterTool:
		for range 3 {
			s.Succeed(ctx, Bash("ls"), "src")
			reply = s.Succeed(ctx, Bash("pwd"), s.Root)
		}
		return "notices calls that go in a circle", reply.Text != ""
	case event.ToolFailed:
		for range 3 {
			reply = s.Fail(ctx, Bash("make test"), "FAIL total")
		}
		return "advises on a third identical failure", strings.Contains(reply.Text, "FAIL total")
	case event.Prompt:
		s.Prompt(ctx, "Never touch billing.")
		_, reply = s.Compact(ctx)
		return "notes a request for after compaction", strings.Contains(reply.Text, "Never touch billing.")
	case event.BeforeCompact:
		reply, _ = s.Compact(ctx)
		return "tells the summariser what to keep", reply.Text != ""
	case event.SessionStart:
		s.Prompt(ctx, "Fix the total.")
		s.Fail(ctx, Bash("make test"), "FAIL total")
		_, reply = s.Compact(ctx)
		return "restores the snapshot", strings.Contains(reply.Text, "total")
	}
	return "", false
}
