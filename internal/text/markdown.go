package text

import "strings"

// CodeSpan returns one line as a Markdown code span, whatever backticks it holds.
func CodeSpan(s string) string {
	fence := fenceFor(s, 1)
	if strings.HasPrefix(s, "`") || strings.HasSuffix(s, "`") || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// CodeBlock returns lines as a fenced block of Markdown.
func CodeBlock(s string) string {
	fence := fenceFor(s, 3)
	return fence + "text\n" + s + "\n" + fence + "\n"
}

// fenceFor returns at least so many backticks, and more than s has in a row.
func fenceFor(s string, least int) string {
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return r != '`' }) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// EscapeMarkdown returns one line so that Markdown shows it as it is, and GitHub notifies no one who is named in it.
func EscapeMarkdown(s string) string {
	var out strings.Builder
	for i, r := range s {
		endsListNumber := (r == '.' || r == ')') && i > 0 && strings.Trim(s[:i], "0123456789") == ""
		switch {
		case strings.ContainsRune("\\`*_[]<>|~&$", r), i == 0 && strings.ContainsRune("#+-=", r), endsListNumber:
			out.WriteByte('\\')
		case i > 0 && s[i-1] == '@':
			out.WriteString("&#8203;")
		}
		out.WriteRune(r)
	}
	return out.String()
}
