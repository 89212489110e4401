package keyformat

import (
	"strings"

	"enforce/internal/text"
)

const (
	maxLabelPart = 40 // on each side of the vendor's name
	maxSeparator = 80 // values may be aligned in a column
	minValue     = 14
)

var (
	labelAlphabet     = alphabet{digitBits | 1<<'-' | 1<<'.', wordBits}
	separatorAlphabet = alphabet{
		1<<' ' | 1<<'\t' | 1<<'\r' | 1<<'\n' | 1<<'"' | 1<<'\'' | 1<<'*' | 1<<'(' | 1<<',' | 1<<':' | 1<<'=' | 1<<'>' | 1<<'?',
		1<<('\\'-64) | 1<<(']'-64) | 1<<('`'-64) | 1<<('|'-64),
	}
)

// labelledKey matches a row of labelledFormats whose vendor is named at s[vendorAt:vendorEnd].
// The label may go on for some words, as in "Datadog API key: ...".
func labelledKey(row, s string, vendorAt, vendorEnd int) Match {
	if !startsLabelWord(s, vendorAt) {
		return Match{}
	}
	limit := vendorEnd + maxLabelPart
	for at := vendorEnd; at < limit; {
		labelEnd := at + labelAlphabet.span(s[at:], limit-at)
		separator := s[labelEnd : labelEnd+separatorAlphabet.span(s[labelEnd:], maxSeparator)]
		valueAt := labelEnd + len(separator)
		if assigns(separator, at > vendorEnd) {
			value := valueOfShapes(row, s[valueAt:])
			labelAt := vendorAt - labelAlphabet.spanBack(s[:vendorAt], maxLabelPart)
			if value != "" && labelsSecret(s[labelAt:labelEnd], labelEnd == vendorEnd, value) && !isLookalike(value) {
				return Match{valueAt, valueAt + len(value), nameOf(row)}
			}
		}
		if separator != " " {
			break
		}
		at = valueAt
	}
	return Match{}
}

// startsLabelWord accepts the vendor in MY_OKTA_KEY and myOktaKey, but not in booktable.
func startsLabelWord(s string, at int) bool {
	return at == 0 || !text.IsLetter(s[at-1]) || text.IsLower(s[at-1]) && text.IsUpper(s[at]) || endsWithEscape(s[:at])
}

// assigns reports whether the separator gives what follows it to the label. A space
// will do for a flag or in a Dockerfile, but not after several words or across lines.
func assigns(separator string, afterWords bool) bool {
	firstLine, _, wraps := strings.Cut(separator, "\n")
	if afterWords || wraps {
		return strings.ContainsAny(firstLine, "=:>")
	}
	return separator != ""
}

// valueOfShapes returns the longest start of s that has one of the row's shapes, or "".
func valueOfShapes(row, s string) string {
	visible := alphabet{1<<64 - 1<<'#', 1<<64 - 1}
	if visible.span(s, minValue) < minValue {
		return ""
	}
	_, shapes, _ := strings.Cut(strings.TrimSuffix(row, nameOf(row)), " ")
	longest := 0
	for shape := range strings.FieldsSeq(shapes) {
		_, end, ok := matchShape(shape, s, 0)
		if ok && endsValue(s[end:]) {
			longest = max(longest, end)
		}
	}
	return s[:longest]
}

// endsValue rules out the start of a call, a path, a host's name or longer base64.
func endsValue(after string) bool {
	return endsWord(after) && !text.HasAnyPrefix(after, "(", "/", "+") && endsWord(strings.TrimPrefix(after, "."))
}

// labelsSecret tells DATADOG_API_KEY from DATADOG_COMMIT and DISCORD_PUBLIC_KEY.
// With the vendor's name alone, a value that could be a hash or an id is taken for one.
func labelsSecret(label string, endsWithVendor bool, value string) bool {
	label = strings.ToLower(label)
	switch {
	case text.ContainsAny(label, "public", "publishable", "pubkey", "pub_key", "cache"),
		text.ContainsAny(label, "search_key", "searchkey", "search_api", "searchapi"), // made for browsers
		text.HasAnySuffix(label, "sha", "sha1", "sha256", "md5", "hash", "digest", "checksum", "fingerprint"),
		text.HasAnySuffix(label, "id", "commit", "name", "version"):
		return false
	case text.ContainsAny(label, "key", "token", "secret", "pass", "auth", "cred", "login", "contribsys"),
		text.HasAnySuffix(label, "api", "_pat"):
		return true
	}
	return endsWithVendor && !hexAlphabet.hasAll(value)
}
