package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"enforce/internal/text"
)

// splitMainCommand splits a command line into its [Script.MainCommand] and its [Script.DisplaySuffix].
// A leading cd is dropped if the folder that it leads to is known.
func splitMainCommand(source string, file *syntax.File, dirKnown bool) (body, trim string) {
	stmts := file.Stmts
	if len(stmts) == 0 || strings.Contains(source, "<<") { // a here-document lies outside its statement
		return source, ""
	}
	for len(stmts) > 1 && isCallOf(stmts[len(stmts)-1], "echo printf true") {
		stmts = stmts[:len(stmts)-1]
	}
	start, end := stmts[0].Pos().Offset(), mainCommandEnd(stmts[len(stmts)-1])
	if dirKnown {
		for _, link := range chainLinks(stmts[0].Cmd) {
			if isCallOf(link.X, "cd") && link.Op == syntax.AndStmt && link.Y.Pos().Offset() < end {
				start = link.Y.Pos().Offset()
			}
		}
	}
	end = min(end, uint(len(source)))
	if start > end {
		return source, ""
	}
	body, trim = normalizeSpace(source[start:end]), normalizeSpace(source[end:])
	if before, rest, ok := strings.Cut(body, " -- "); ok && isShieldCall(before) {
		return rest, strings.TrimSpace("shield " + trim)
	}
	return body, trim
}

// isShieldCall reports whether the words before a "--" are "enforce shield", with at most --json.
func isShieldCall(words string) bool {
	return strings.HasSuffix(strings.TrimSuffix(words, " --json"), "enforce shield") && strings.Count(words, " ") <= 2
}

// mainCommandEnd returns the offset at which a statement's display suffix begins.
func mainCommandEnd(s *syntax.Stmt) uint {
	for {
		chain, ok := s.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		piped := isPipe(chain)
		if piped && isCallOf(chain.Y, "tail head cat") || !piped && isCallOf(chain.Y, "echo printf true :") {
			s = chain.X
			continue
		}
		if piped {
			break
		}
		s = chain.Y
	}
	if s.Semicolon.IsValid() && !s.Background {
		return s.Semicolon.Offset()
	}
	return s.End().Offset()
}

// isCallOf reports whether s is a call of one of the programs, with its output left alone.
func isCallOf(s *syntax.Stmt, programs string) bool {
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && len(s.Redirs) == 0 && len(call.Args) > 0 && text.Listed(programs, call.Args[0].Lit())
}

// normalizeSpace leaves one space between words, and drops each 2>&1.
func normalizeSpace(s string) string {
	var b strings.Builder
	b.Grow(len(s) + 1)
	for line := range strings.Lines(s) {
		space := ""
		for word := range strings.FieldsSeq(line) {
			if word != "2>&1" {
				b.WriteString(space)
				b.WriteString(word)
				space = " "
			}
		}
		b.WriteByte('\n')
	}
	return strings.TrimSpace(b.String())
}
