package private

import (
	"slices"
	"strings"
	"unicode"

	"enforce/internal/redact"
	"enforce/internal/text"
)

const maxValues = 200

// keepValue adds a line's value, if it could be a secret. The longest come first, since one may begin with another.
func (f *Filter) keepValue(line string) {
	value := valueOf(line)
	at, known := slices.BinarySearchFunc(f.values, value, func(a, b string) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
	if value != "" && !known && len(f.values) < maxValues {
		f.values = slices.Insert(f.values, at, value)
	}
}

// valueOf returns the value in NAME=value or name: value, unless it is a plain
// word, a number, or a setting that ordinary text has too, such as an address or a path.
func valueOf(line string) string {
	i := strings.IndexAny(line, "=:")
	if i < 0 || line[0] == '#' {
		return ""
	}
	name, value := strings.ToUpper(strings.Trim(line[:i], ` "'`)), strings.TrimSpace(line[i+1:])
	if text.HasAnyPrefix(value, `"`, "'") {
		value, _, _ = strings.Cut(value[1:], value[:1])
	} else {
		value, _, _ = strings.Cut(value, " #")
		value = strings.TrimRight(value, " ,")
	}
	switch last := name[strings.LastIndexAny(name, "_-. ")+1:]; {
	case len(value) < 10, strings.Trim(value, "abcdefghijklmnopqrstuvwxyz_./") == "", strings.Trim(value, "0123456789.") == "":
		return ""
	case text.HasAnySuffix(last, "KEY", "TOKEN", "SECRET", "PASS", "PASSWORD", "PWD", "SALT"), hasRandomRun(value), strings.Contains(value, "://") && strings.ContainsAny(value, "@?"):
		return value
	case strings.Contains(value, "/"), text.Listed("HOST HOSTNAME DOMAIN REGION ZONE NAME MODEL ENV ENVIRONMENT VERSION BRANCH IMAGE BUCKET PROJECT FILE DIR LEVEL LANG LOCALE", last):
		return ""
	}
	return value
}

// hasRandomRun reports ten letters and digits in a row, with some of each.
func hasRandomRun(value string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), func(run string) bool {
		return len(run) >= 10 && strings.ContainsFunc(run, unicode.IsLetter) && strings.ContainsFunc(run, unicode.IsDigit)
	})
}

// Mask replaces the private files' values wherever they stand in the text.
func (f *Filter) Mask(s string) string {
	for _, value := range f.values {
		s = strings.ReplaceAll(s, value, redact.Mark)
	}
	return s
}
