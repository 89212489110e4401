package rehearsal

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"enforce/hooks/agent"
	"enforce/hooks/event"
)

// The steps in this file are played as the default agent.

// Call is a tool with its command or its file.
type Call struct{ tool, command, path string }

// Bash returns a shell call.
func Bash(command string) Call { return Call{tool: "Bash", command: command} }

// File returns a call of a tool that takes one of the project's files.
func (s *Sandbox) File(tool, name string) Call {
	return Call{tool: tool, path: filepath.Join(s.Root, name)}
}

// Before announces a call.
func (s *Sandbox) Before(ctx context.Context, c Call) agent.Reply {
	return s.play(ctx, s.hook(event.BeforeTool), c, "")
}

// Succeed reports that a call worked.
func (s *Sandbox) Succeed(ctx context.Context, c Call, output string) agent.Reply {
	return s.play(ctx, s.hook(event.AfterTool), c, output)
}

// Fail reports that a command exited 1.
func (s *Sandbox) Fail(ctx context.Context, c Call, output string) agent.Reply {
	return s.play(ctx, s.hook(event.ToolFailed), c, output)
}

// Grow makes the log end in a request with this many tokens of context.
func (s *Sandbox) Grow(tokens int) {
	s.Write(logFile, s.agent.Samples.Player.RequestLine(tokens, time.Now()))
}

// Prompt reports what the user typed.
func (s *Sandbox) Prompt(ctx context.Context, text string) agent.Reply {
	return s.play(ctx, s.hook(event.Prompt), Call{}, text)
}

// Compact returns what the summariser is told and what is restored afterwards.
func (s *Sandbox) Compact(ctx context.Context) (instructions, restored agent.Reply) {
	instructions = s.play(ctx, s.hook(event.BeforeCompact), Call{}, "")
	restored = s.play(ctx, s.hook(event.SessionStart), Call{}, "")
	return instructions, restored
}

func (s *Sandbox) hook(kind event.Kind) agent.Hook {
	return agent.Named(s.agent.Hooks, agent.NameOf(s.agent.Hooks, kind))
}

func (s *Sandbox) play(ctx context.Context, hook agent.Hook, c Call, text string) agent.Reply {
	player := s.agent.Samples.Player
	input, err := player.Event(agent.SimulatedEvent{
		Hook: hook, Session: s.session(), Dir: s.Root, Log: filepath.Join(s.Root, logFile),
		Tool: c.tool, Command: c.command, Path: c.path, Text: text,
	})
	s.Err = cmp.Or(s.Err, err)
	if s.Err != nil {
		return agent.Reply{}
	}
	return player.Reply(s.run(ctx, hook, input))
}
