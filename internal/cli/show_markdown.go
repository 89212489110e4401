package cli

import (
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/renderer/html"
	source "github.com/yuin/goldmark/text"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/recall"
	"enforce/internal/text"
)

func (a *app) printMarkdown(c recall.Conversation) {
	a.printf("# Session %s\n\n%s, in %s, started %s\n",
		c.Session.Short.Prose(), c.Session.Agent, c.Session.Project.CodeSpan(), report.Minute(c.Session.Start))
	var last recall.Entry
	for _, e := range c.Entries {
		if e.Turn != last.Turn {
			a.printf("\n## Turn %d\n", e.Turn)
		}
		switch {
		case e.Role == recall.Agent && isSafeMarkdown(e.Text): // it wrote Markdown, and the quote ends whatever it left open
			a.printf("\n**%s**, %s\n\n%s", e.Who(), timeOfDay(e.Time), indented(e.Text, "> "))
		case e.Role != recall.ToolCall:
			a.printf("\n**%s**, %s\n%s", e.Who(), timeOfDay(e.Time), fenced(e.Text))
		case e.Input != "":
			a.printf("\nCall %s\n%s%s", callLine(e, e.Text.CodeSpan()), fenced(e.Input), fenced(e.Output))
		default:
			if last.Role != recall.ToolCall {
				a.printf("\n")
			}
			a.printf("- Call %s\n", callLine(e, e.Text.CodeSpan()))
		}
		last = e
	}
	a.footerToStderr(c.Footer)
}

// fenced returns text as a Markdown block in which none of it is markup.
func fenced(s privacy.Text) string {
	s = s.TrimRight("\r\n")
	if s == "" {
		return ""
	}
	return "\n" + text.CodeBlock(s.String())
}

// isSafeMarkdown reports whether Markdown has nothing that a viewer would fetch or run.
func isSafeMarkdown(markdown privacy.Text) bool {
	active := false
	quote := []byte(indented(markdown, "> "))
	_ = ast.Walk(goldmark.DefaultParser().Parse(source.NewReader(quote)), func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.RawHTML, *ast.HTMLBlock, *ast.Image:
			active = true
		case *ast.Link:
			active = active || html.IsDangerousURL(node.Destination)
		case *ast.AutoLink:
			active = active || html.IsDangerousURL(node.URL(quote))
		}
		return ast.WalkContinue, nil
	})
	// A definition would also give a meaning to brackets in other messages.
	return !active && !markdown.Contains("]:")
}
