// Package redact removes secrets from text before it is stored or shown.
//
// It knows a secret by its shape (a vendor's prefix, a PEM block, a URL's
// password) or by the name it is given. It is one pass without regular
// expressions, which a hook has no time to compile.
package redact

import (
	"strings"

	"enforce/internal/text"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// String returns s with each secret replaced by [Mark]. It keeps the number of lines.
func String(s string) string { return redact(s, len(s) >= minSkimmed) }

func redact(s string, skim bool) string {
	var out strings.Builder
	done, examine := 0, 0
	for i := 0; i < len(s); {
		if skim && i >= examine {
			i, examine = nextClue(s, i)
			continue
		}
		if !isWord(s[i]) {
			i++
			continue
		}
		start := i
		for i < len(s) && isWord(s[i]) {
			i++
		}
		from, to := secretAt(s, start, i)
		if to <= from {
			continue
		}
		out.WriteString(s[done:from])
		out.WriteString(Mark)
		out.WriteString(strings.Repeat("\n", strings.Count(s[from:to], "\n")))
		done, i = to, to
	}
	if done == 0 {
		return s
	}
	out.WriteString(s[done:])
	return out.String()
}

// Line is [text.Line] of the redacted text. Redacting comes first, because a
// secret that is cut or coloured may lose its shape.
func Line(s string, n int) string {
	return text.Line(String(text.Plain(text.Clip(s, 8*n+4096))), n)
}

func isWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '-' }

// secretAt returns the span of the secret that the word s[start:end] is or introduces.
func secretAt(s string, start, end int) (from, to int) {
	word, rest := s[start:end], s[end:]
	if len(word) >= minToken {
		if start > 0 && s[start-1] == '\\' { // as in a quoted "\\nghp_..."
			start++
		} else if start > 0 && s[start-1] == '%' { // or "%3Dghp_..."
			start += 2
		} else if rest := strings.TrimLeft(word, "0123456789"); start > 0 && (s[start-1] == '[' || s[start-1] == ';') && strings.HasPrefix(rest, "m") {
			start = end - len(rest) + 1 // or a colour that is spelled out, "\033[31mghp_..."
		}
		if n := tokenLen(s[start:end], rest); n > 0 {
			return start, start + n
		}
	}
	if len(rest) < 2 {
		return 0, 0
	}
	switch c := rest[0]; {
	case c == '.' && len(word) <= 4:
		if n := dottedLen(rest); n > minToken && text.Listed("SG ya29 hvs", word) {
			return start, end + n
		}
	case c == ':' && strings.HasPrefix(rest, "://"):
		from, to = urlSecret(rest)
	case c == '>' && start > 0 && s[start-1] == '<':
		if from, to, _ = valueAt(rest, 1); !couldBeSecret(rest[from:to], secretName(word)) {
			return 0, 0
		}
	case c == ':' && strings.HasPrefix(word, "-u") && start > 0 && s[start-1] == ' ': // curl -uname:password
		from, to, _ = valueAt(rest, 1)
	case (word == "-u" || word == "BY") && (start == 0 || s[start-1] != ' '):
	case c == ' ' && rest[1] != '=' && rest[1] != ':' && rest[1] != ' ':
		from, to = introduced(word, rest)
	case c == ':' || c == '=' || c == '"' || c == '\'' || c == '\\' || c == ' ' || c == '\t' || c == '*':
		from, to = assigned(word, rest)
	}
	return end + from, end + to
}
