package pack

import (
	"fmt"
	"slices"
	"strings"

	"enforce/internal/text"
)

// Markdown writes the pack for an agent.
func (p *Pack) Markdown() string {
	var b strings.Builder
	b.WriteString("# Context: " + text.CodeSpan(text.Line(p.Name, 50)))
	if scope := p.Folder + p.Words; scope != "" {
		b.WriteString(", " + text.CodeSpan(text.ClipStart(text.Line(scope, 400), 70)))
	}
	b.WriteString("\n\n" + text.Count(p.InScope, "file"))
	if len(p.Languages) > 0 {
		b.WriteString(" (" + strings.Join(p.Languages[:min(len(p.Languages), 3)], ", ") + ")")
	}
	b.WriteString(".")
	if p.Unscanned > 0 {
		fmt.Fprintf(&b, " Too many to weigh: %d were not read.", p.Unscanned)
	}
	if p.About != "" {
		b.WriteString(" " + text.EscapeMarkdown(p.About))
	}
	b.WriteString("\n")
	if len(p.Guides) > 0 {
		b.WriteString("Guides: " + codeSpans(p.Guides) + "\n")
	}
	section(&b, "Commands", p.Commands, func(c FolderCommands) string {
		if c.Folder == "" {
			return codeSpans(c.Run)
		}
		return "in " + text.CodeSpan(c.Folder) + ": " + codeSpans(c.Run)
	})
	layout := slices.SortedFunc(slices.Values(p.Layout), func(a, b Folder) int { return strings.Compare(a.Path, b.Path) })
	section(&b, "Layout (files)", layout, func(f Folder) string {
		return strings.TrimSpace(fmt.Sprintf("%s (%d) %s", text.CodeSpan(f.Path), f.Files, text.EscapeMarkdown(f.About)))
	})
	section(&b, "Key files", p.Files, RankedFile.line)
	return b.String()
}

func (e RankedFile) line() string {
	line := text.CodeSpan(e.Path)
	facts := e.Why()
	if e.Lines > 0 {
		facts = strings.TrimSuffix(text.Count(e.Lines, "line")+", "+facts, ", ")
	}
	if facts != "" {
		line += " " + facts
	}
	if len(e.Names) > 0 {
		line += ": " + text.CodeSpan(strings.Join(e.Names, " "))
	}
	return line
}

func section[T any](b *strings.Builder, title string, items []T, line func(T) string) {
	if len(items) > 0 {
		b.WriteString("\n## " + title + "\n\n")
	}
	for _, item := range items {
		b.WriteString("- " + line(item) + "\n")
	}
}

func codeSpans(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = text.CodeSpan(item)
	}
	return strings.Join(quoted, ", ")
}
