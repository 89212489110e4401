package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/recall"
	"enforce/internal/session"
)

func (a *app) show() *ffcli.Command {
	fs, r := reportFlags("")
	var want recall.ConversationOptions
	countFlag(fs, &want.Turns, "turns", 0, 1, "only the last `N` turns")
	var turns numberRange
	fs.Var(&turns, "turn", "only turn `N`, or a range such as 3:5")
	toolsFlag(fs, &want)
	markdown := fs.Bool("markdown", false, "print Markdown")
	exec := exclusiveWithJSON(r, markdown, "markdown", sessionReport(a, r, func(q report.Query, s *session.Session) recall.Conversation {
		return recall.NewConversation(q, s, want)
	}, func(c recall.Conversation) error {
		if *markdown {
			a.printMarkdown(c)
			return nil
		}
		a.sessionHeading(c.Session)
		page := &conversationPrinter{app: a}
		for _, e := range c.Entries {
			page.print(e)
		}
		return a.footer(c.Footer)
	}))
	return &ffcli.Command{
		ShortUsage: "enforce show [ID] [--turns N | --turn N] [--tools] [--markdown] [flags]", FlagSet: fs,
		ShortHelp: "print one session",
		LongHelp: "Prints what was said, word for word, and each call in one line. A turn is a prompt and all that\n" +
			"follows it. ID is the start of a session's id; the default is this project's latest.\n\nExample: enforce show 3f2a --turns 2",
		Exec: func(ctx context.Context, args []string) error {
			want.From, want.To = turns.from, turns.to
			if want.Turns > 0 && want.From > 0 {
				return usageError("give --turns or --turn, not both")
			}
			return exec(ctx, args)
		},
	}
}

// conversationPrinter prints entries one after another. Logged text is indented, so none of it can pass for a heading.
type conversationPrinter struct {
	*app
	last recall.Entry
}

func (s *conversationPrinter) print(e recall.Entry) {
	if e.Role != recall.ToolCall || s.last.Role != recall.ToolCall || s.last.Input != "" {
		s.printf("\n")
	}
	switch {
	case e.Role == recall.ToolCall:
		s.printf("%s\n", callLine(e, e.Text))
		if e.Input != e.Text {
			s.printf("%s", indented(e.Input, "  > "))
		}
		s.printf("%s", indented(e.Output, "  | "))
	case e.Turn != s.last.Turn:
		s.printf("[%s, turn %d, %s]\n%s", e.Who(), e.Turn, report.Minute(e.Time), indented(e.Text, "  "))
	default:
		s.printf("[%s, %s]\n%s", e.Who(), timeOfDay(e.Time), indented(e.Text, "  "))
	}
	s.last = e
}

func callLine(e recall.Entry, label privacy.Text) string {
	if e.Subagent {
		label = "(subagent) " + label
	}
	return fmt.Sprintf("#%d %s: %s", e.Number, e.Outcome, label)
}

func indented(lines privacy.Text, prefix string) string {
	var out strings.Builder
	for line := range strings.Lines(lines.String()) {
		line = strings.TrimRight(line, "\r\n")
		if line == "" {
			out.WriteString(strings.TrimRight(prefix, " "))
		} else {
			out.WriteString(prefix)
			out.WriteString(strings.ReplaceAll(line, "\r", "\n"+prefix))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
