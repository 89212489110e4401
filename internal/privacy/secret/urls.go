package secret

import (
	"iter"
	"strconv"
	"strings"

	"enforce/internal/text"
)

// urlSpan is the span of a URL after its "://".
type urlSpan struct{ from, to int }

const maxAddress = 2 << 10

func urls(s string) iter.Seq[urlSpan] {
	return func(yield func(urlSpan) bool) {
		for at := 0; ; {
			n := strings.Index(s[at:], "://")
			if n < 0 {
				return
			}
			from := at + n + len("://")
			at = from + span(s[from:min(len(s), from+maxAddress)], inURL)
			if !yield(urlSpan{from, at}) {
				return
			}
			// One URL may stand in another's query, or follow it in a list.
			if next := strings.Index(s[from:at], "://"); next >= 0 {
				at = from + next
			}
		}
	}
}

func inURL(c byte) bool { return c > ' ' && c != '"' && c != '\'' && c != '`' && c != '\\' }

// minUserToken is longer than a user's name, as in git@host.
const minUserToken = 20

// login finds the password in "user:password@host", or a token that stands for the user.
func (a urlSpan) login(s string) (Match, bool) {
	rest := s[a.from:a.to]
	if strings.IndexByte(rest, '@') < 0 {
		return Match{}, false
	}
	host, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(host, '@')
	colon := strings.IndexByte(host, ':')
	if at < 0 && colon > 0 && host[0] != '[' && !all(host[colon+1:], text.IsDigit) && !isReference(host[colon+1:]) {
		at = strings.IndexByte(rest, '@') // there is no port, so the slash is in the password
	}
	switch {
	case 0 <= colon && colon+1 < at && rest[colon+1:at] != "x-oauth-basic":
		return Match{From: a.from + colon + 1, To: a.from + at, Name: "url-password"}, true
	case 0 <= colon && colon < at:
		at = colon
	}
	return Match{From: a.from, To: a.from + at, Name: "url-token"}, at >= minUserToken && isRandom(rest[:at])
}

// isExample reports a URL whose host is one of those kept for documentation.
func (a urlSpan) isExample(s string) bool {
	rest := s[a.from:a.to]
	host := rest[strings.LastIndexByte(rest, '@')+1:]
	host = host[:span(host, func(c byte) bool { return inName(c) || c == '.' })]
	login, _ := a.login(s)
	isReserved := text.Listed("host hostname example.com example.org", host)
	return isReserved && !Value{Text: s[login.From:login.To]}.IsRandom()
}

// pathTokens returns the long random parts of the URL's path and query, which is where a webhook or an API has its key.
func (a urlSpan) pathTokens(s string) (tokens []string) {
	_, rest, _ := strings.Cut(s[a.from:a.to], "/")
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune("/?&=#;,", r) }) {
		if len(part) >= 12 && !strings.Contains(part, ".") && isRandom(part) && !isUUID(part) && looksSecret(part) {
			tokens = append(tokens, part)
		}
	}
	return tokens
}

func isUUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-'
}

// percentEncoded and percentDecoded stand in for net/url, whose imports slow the start of every hook. The bytes in kept stay as they are.
func percentEncoded(s, kept string) string {
	const digits = "0123456789ABCDEF"
	var out []byte
	for _, c := range []byte(s) {
		if inName(c) || strings.IndexByte(kept, c) >= 0 {
			out = append(out, c)
		} else {
			out = append(out, '%', digits[c>>4], digits[c&15])
		}
	}
	return string(out)
}

func percentDecoded(s string) string {
	var out []byte
	for i := 0; i < len(s); i++ {
		code, err := strconv.ParseUint(s[i+1:min(i+3, len(s))], 16, 8)
		if s[i] == '%' && err == nil && i+3 <= len(s) {
			out = append(out, byte(code))
			i += 2
		} else {
			out = append(out, s[i])
		}
	}
	return string(out)
}
