package secret

import (
	"iter"
	"strings"

	"enforce/internal/text"
)

// setting is a name and a value in a private file, whatever its syntax.
type setting struct {
	name, value string
	// variable means that it is a line of an env file: NAME=value.
	variable bool
	// code means that the value is an expression of a programming language, and no literal.
	code bool
	// outer is the name of the setting in whose value it stands, if it does.
	outer string
}

// maxInner is how many signs in one value are looked at. Each costs a scan of the rest of it.
const maxInner = 32

// settingsIn yields a line's settings, those within a value too, as a connection string has them.
func settingsIn(line string) iter.Seq[setting] {
	return func(yield func(setting) bool) {
		first, valueEnd, inner, outer := true, 0, 0, ""
		for at := 1; at < len(line); at++ {
			if line[at] != '=' && line[at] != ':' {
				continue
			}
			inner++
			if at >= valueEnd {
				inner = 0
				if strings.HasPrefix(line[at:], "://") {
					valueEnd, outer = at+span(line[at:], inURL), "url"
				}
			} else if inner > maxInner || strings.HasPrefix(line[at:], ":-") {
				continue
			}
			a := assignment{Match: Match{Name: nameBefore(line, at)}}
			if a.Name == "" || isRandom(a.Name) && len(a.Name) >= 16 {
				continue
			}
			// A bare value may begin with a character that elsewhere ends one.
			if !a.readValue(line, at) && (!first || a.quoted || a.From == 0 || a.From == len(line)) {
				continue
			}
			s := setting{name: a.Name, value: line[a.From:a.To], code: a.isCode(line)}
			if a.scheme {
				s.name = "authorization"
			}
			if a.quoted {
				s.value = quotedValue(line, a.From, a.To)
			}
			if first && opensLine(line[:at], a.Name) {
				s.variable = !a.colon && !a.spaced
				if !a.quoted && !a.scheme {
					s.value = restOfLine(line[a.From:])
				}
			}
			if at >= valueEnd {
				outer = s.name
			} else if l, _ := bySettingName(s.name); l >= maybe {
				s.outer = outer
			} else { // it is only a part of the value before
				continue
			}
			first, valueEnd = false, max(valueEnd, a.From+len(s.value))
			if !yield(s) {
				return
			}
		}
		for _, s := range otherSettings(line) {
			if !yield(s) {
				return
			}
		}
	}
}

// opensLine reports whether nothing but a keyword, a list's dash or a dotted prefix stands before the name.
func opensLine(start, name string) bool {
	before := strings.TrimSpace(start[:strings.LastIndex(start, name)])
	return before == "" || text.Listed("export set - declare", before) || all(before, func(c byte) bool { return inName(c) || c == '.' })
}

// restOfLine returns a bare value, which may have spaces and any punctuation, less a comment.
func restOfLine(rest string) string {
	value, _, _ := strings.Cut(rest, " #")
	value, _, _ = strings.Cut(value, "\t#")
	return strings.TrimSpace(value)
}

// quotedValue extends a value in double quotes past the quotes that are escaped.
func quotedValue(line string, from, to int) string {
	for line[from-1] == '"' && to < len(line) && line[to] == '"' && line[to-1] == '\\' {
		n := strings.IndexByte(line[to+1:], '"')
		if n < 0 {
			break
		}
		to += 1 + n
	}
	return line[from:to]
}

// otherSettings reads the syntaxes that have no sign between a name and its value.
func otherSettings(line string) (found []setting) {
	// XML: <password>value</password>
	for rest := line; ; {
		before, after, ok := strings.Cut(rest, "</")
		if !ok {
			break
		}
		if i := strings.LastIndexByte(before, '>'); i >= 0 {
			found = append(found, setting{name: after[:span(after, inName)], value: before[i+1:]})
		}
		rest = after
	}
	// PHP: define('DB_PASSWORD', 'value')
	if arguments, ok := strings.CutPrefix(line, "define("); ok {
		from, to, _ := valueAt(arguments, skip(arguments, 0, " "))
		name := arguments[from:to]
		from, to, quoted := valueAt(arguments, skip(arguments, min(to+1, len(arguments)), ", "))
		found = append(found, setting{name: name, value: arguments[from:to], code: !quoted})
	}
	// .netrc: machine host login name password value
	if text.HasAnyPrefix(line, "machine ", "default ", "login ", "password ") {
		_, password, _ := strings.Cut(line, "password ")
		from, to, _ := valueAt(password, skip(password, 0, " "))
		if from < to && !strings.ContainsAny(password[from:from+1], "=:") {
			found = append(found, setting{name: "password", value: password[from:to]})
		}
	}
	return found
}
