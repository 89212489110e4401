package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/agents"
	"enforce/internal/health"
	"enforce/internal/report"
	"enforce/internal/text"
)

func (a *app) status() *ffcli.Command {
	fs := flags()
	asJSON := jsonFlag(fs, new(bool))
	agents := new(string)
	hookAgentFlag(fs, agents, "test only the agent of this `NAME`")
	return &ffcli.Command{
		ShortUsage: "enforce status [--agent NAME] [--json]", FlagSet: fs,
		ShortHelp: "test the installed hooks and show the policy in force",
		LongHelp: "Runs each installed command as the client would, in a scratch project, and reports the rules,\n" +
			"recent hook errors and known traps. Exits 1 if a hook is missing, disabled or broken.\n" +
			"Without --agent it covers each agent that has the hooks, or else Claude Code.\n\nExample: enforce status",
		Exec: withoutOperands(func(ctx context.Context) error {
			r, err := health.Check(ctx, a.project(), *agents, a.Getenv)
			if err != nil {
				return err
			}
			return exitUnlessPassed(printResult(a, *asJSON, r, a.printStatus), r.OK)
		}),
	}
}

func (a *app) printStatus(r *health.Report) error {
	rows := [][]string{
		{"Version", r.Version},
		{"Project", r.Project},
		{"Settings", cmp.Or(strings.Join(r.Settings, ", "), "none has enforce's hooks")},
		{"Mode", string(r.Mode)},
	}
	if t := r.Task; t != nil {
		summary := fmt.Sprintf("%q until %s; a reason is needed under %s",
			a.secrets().Line(t.Text, 60), report.Minute(t.Expires), text.Count(len(t.NeedsReason), "rule"))
		rows = append(rows, []string{"Task", summary})
	}
	for _, file := range r.Rules {
		rows = append(rows, []string{"Rules", text.Count(file.Rules, "rule") + " in " + file.File})
	}
	if t := r.ExitTrap; t != nil {
		rows = append(rows, []string{"Failures", "masking is " + t.State + ": " + t.Detail})
	}
	rows = append(rows, []string{"State", r.State}, nil)
	for _, h := range r.Hooks {
		if h.Agent != agents.Default().Name || r.Hooks[len(r.Hooks)-1].Agent != h.Agent {
			h.Event = h.Agent + " " + h.Event
		}
		outcome := "FAILED"
		if h.OK {
			outcome = "ok"
		}
		rows = append(rows, []string{outcome, h.Event, h.Detail})
	}
	if err := a.table(append(rows, nil)); err != nil {
		return err
	}
	for _, e := range r.Errors {
		a.printf("Hook error, %s, %s: %s\n", e.Time.Local().Format(time.DateTime), e.Event, e.Detail)
	}
	for _, warning := range r.Warnings {
		a.printf("Warning: %s\n", warning.Text)
	}
	for _, note := range r.Notes {
		a.printf("Note: %s\n", note)
	}
	a.printf("Next: %s\n", r.Next)
	return nil
}
