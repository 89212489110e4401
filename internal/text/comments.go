package text

import "strings"

// BlankComments returns JSON with spaces in place of its // and /* */ comments,
// so that every line and offset stays where it was.
func BlankComments(json string) string {
	out := []byte(json)
	quoted := false
	for i := 0; i < len(json); i++ {
		length := 0
		rest := json[i:]
		switch {
		case rest[0] == '"':
			quoted = !quoted
		case quoted && rest[0] == '\\':
			i++
		case quoted:
		case strings.HasPrefix(rest, "//"):
			length = strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			inside, _, closed := strings.Cut(rest[2:], "*/")
			length = len(inside) + len("/**/")
			if !closed {
				return string(out)
			}
		}
		for at := i; at < i+length; at++ {
			if out[at] != '\n' && out[at] != '\r' {
				out[at] = ' '
			}
		}
		i += max(length-1, 0)
	}
	return string(out)
}
