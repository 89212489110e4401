package rehearsal

import (
	"context"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/agents/claude"
)

// Probe runs an event's installed command on a case that it must react to,
// because a silent hook and a broken one look alike. It returns what the case
// shows and whether the hook got it right.
func (s *Stage) Probe(ctx context.Context, a agent.Descriptor, hook agent.Hook) (shows string, ok bool) {
	s.NewSession()
	if hook.Agent != "" {
		return (&player{Stage: s, agent: a}).probe(ctx, hook.Kind)
	}
	var reply Reply
	switch hook.Name {
	case "PreToolUse":
		return "denies a read of .env, passes source", s.Before(ctx, Bash("cat .env")).Verdict == "deny" && s.Before(ctx, s.File("Read", "src/cart.ts")) == Reply{}
	case claude.SkillEvent:
		return "denies a skill's read of .env", s.fire(ctx, payload{Event: hook.Name, Call: Bash("cat .env")}).Verdict == "deny"
	case "PostToolUse":
		for range 3 {
			s.Succeed(ctx, Bash("ls"), "src")
			reply = s.Succeed(ctx, Bash("pwd"), s.Root)
		}
		return "notices calls that go in a circle", reply.Text != ""
	case "PostToolUseFailure":
		for range 3 {
			reply = s.Fail(ctx, Bash("make test"), "FAIL total")
		}
		return "advises on a third identical failure", strings.Contains(reply.Text, "FAIL total")
	case "PostToolBatch":
		for range 3 {
			reply = s.Reject(ctx, s.File("Edit", "src/cart.ts"))
		}
		return "advises on an edit that keeps missing", strings.Contains(reply.Text, "not found")
	case "UserPromptSubmit":
		s.Prompt(ctx, "Never touch billing.")
		_, reply = s.Compact(ctx)
		return "notes a request for after compaction", strings.Contains(reply.Text, "Never touch billing.")
	case "PreCompact":
		reply, _ = s.Compact(ctx)
		return "tells the summariser what to keep", reply.Text != ""
	case "SessionStart":
		s.Prompt(ctx, "Fix the total.")
		s.Fail(ctx, Bash("make test"), "FAIL total")
		_, reply = s.Compact(ctx)
		return "restores the snapshot", strings.Contains(reply.Text, "total")
	}
	return "", false
}
