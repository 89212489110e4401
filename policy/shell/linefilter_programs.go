package shell

import (
	"regexp"
	"slices"
	"strings"

	"enforce/internal/text"
)

// cutStep follows "cut -d X -f LIST".
func cutStep(o options) lineStep {
	return lineStep{cuts: true, compile: func() lineFunc {
		delimiter, _ := o.value("-d --delimiter")
		list, _ := o.value("-f --fields")
		if !o.only("-d -f -s --delimiter --fields --only-delimited") || len(delimiter) != 1 || !text.Listed("1 -1 1-1", list) {
			return nil
		}
		return func(l MarkedLine) []MarkedLine {
			end := strings.Index(l.Text, delimiter)
			if end < 0 {
				return keepIf(!o.has("-s --only-delimited"), l)
			}
			return []MarkedLine{l.slice(0, end)}
		}
	}}
}

// searchStep follows grep and its like.
func searchStep(name string, o options, pattern string) lineStep {
	parts := o.has("-o --only-matching")
	inverts := o.has("-v --invert-match")
	return lineStep{cuts: parts, compile: func() lineFunc {
		if changesLines(name, o) {
			return nil
		}
		var patterns []*regexp.Regexp
		for one := range strings.SplitSeq(pattern, "\n") {
			patterns = append(patterns, compilePattern(one, searchDialect(name, o), o.has("-i --ignore-case")))
		}
		// With -w or -x fewer lines match than the patterns alone would say.
		overstates := o.has("-w -x") && (inverts || parts)
		exact := !slices.Contains(patterns, nil) && !o.has("-A -B -C -f") && !overstates
		switch {
		case parts && (!exact || inverts):
			return nil
		case !exact:
			return func(l MarkedLine) []MarkedLine { return []MarkedLine{l} }
		case parts:
			return func(l MarkedLine) []MarkedLine { return matches(patterns, l) }
		}
		return func(l MarkedLine) []MarkedLine {
			isMatch := len(matches(patterns, l)) > 0
			return keepIf(isMatch != inverts, l)
		}
	}}
}

// changesLines reports whether a search may print more than lines, their matches and a name or number before them.
func changesLines(name string, o options) bool {
	const plain = "-e -f -E -F -G -P -i -v -o -w -x -n -N -h -H -s -a -I -r -R -m -g -A -B -C --regexp --extended-regexp " +
		"--fixed-strings --perl-regexp --ignore-case --invert-match --only-matching --line-number --no-filename --recursive " +
		"--line-buffered --color --include --glob --hidden"
	return !o.only(plain) || name == "rg" && o.has("-r") || slices.Contains(o.values("--color"), "always")
}

func searchDialect(name string, o options) regexDialect {
	switch {
	case name == "fgrep" || o.has("-F --fixed-strings"):
		return fixed
	case !strings.HasSuffix(name, "grep") || o.has("-P --perl-regexp"):
		return perl
	case name == "egrep" || o.has("-E --extended-regexp"):
		return extended
	}
	return basic
}

func matches(patterns []*regexp.Regexp, l MarkedLine) (found []MarkedLine) {
	for _, pattern := range patterns {
		for _, at := range pattern.FindAllStringIndex(l.Text, -1) {
			found = append(found, l.slice(at[0], at[1]))
		}
	}
	return found
}

// awkStep follows a program of one rule, with "=" between fields, that shows no field but the first.
func awkStep(o options, program string) lineStep {
	return lineStep{cuts: true, compile: func() lineFunc {
		separator, _ := o.value("-F")
		rule := strings.ReplaceAll(program, " ", "")
		if rest, ok := strings.CutPrefix(rule, `BEGIN{FS="="}`); ok {
			separator, rule = "=", rest
		}
		if !o.only("-F") || !text.Listed("= [=]", separator) || !showsOnlyFirstField(rule) {
			return nil
		}
		condition, _, _ := strings.Cut(strings.TrimPrefix(program, `BEGIN{FS="="}`), "{")
		selected := awkCondition(condition)
		return func(l MarkedLine) []MarkedLine {
			first, _, _ := strings.Cut(l.Text, "=")
			return keepIf(selected(l.Text), l.slice(0, len(first)))
		}
	}}
}

// showsOnlyFirstField takes out of an awk rule, without its spaces, each piece that cannot show another field. Nothing may be left.
func showsOnlyFirstField(rule string) bool {
	literals := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(^|[!~(&|])/(?:[^/\\]|\\.)*/`)
	rule = literals.ReplaceAllString(rule, `${1}""`)
	oneRule := regexp.MustCompile(`^[^{};\n]*\{[^{}]*\}$`)
	printsLine := regexp.MustCompile(`print(?:$|[^f$("lN]|\(\))`)
	const (
		testOfField = `length\(\$\d\)|\$\d(?:[=!]=|!?~)""|\$\d\?`
		firstField  = `\$1(?:[-+"(){},;?:!&|~<>]|[=!]=)`
		grammar     = `printf?|if|else|NF|NR|[=!<>]=|[-+\d"(){},;?:!&|~<>\s]`
	)
	harmless := regexp.MustCompile(testOfField + "|" + firstField + "|" + grammar)
	return oneRule.MatchString(rule) && !printsLine.MatchString(rule) && harmless.ReplaceAllString(rule, "") == ""
}

// awkCondition returns a test that every line passes which meets the condition. Terms that it does not know are left out.
func awkCondition(condition string) func(line string) bool {
	var tests []func(string) bool
	for term := range strings.SplitSeq(condition, "&&") {
		term, negated := strings.CutPrefix(strings.TrimSpace(term), "!")
		if text.Listed("NF>1 NF>=2", strings.ReplaceAll(term, " ", "")) {
			term = "/=/"
		}
		pattern, rest, closed := cutDelimited(strings.TrimPrefix(term, "/"), '/')
		if !strings.HasPrefix(term, "/") || !closed || rest != "" || text.ContainsAny(condition, "||", "?", "!(") {
			continue
		}
		if re := compilePattern(pattern, extended, false); re != nil {
			tests = append(tests, func(line string) bool { return re.MatchString(line) != negated })
		}
	}
	return func(line string) bool {
		return !slices.ContainsFunc(tests, func(test func(string) bool) bool { return !test(line) })
	}
}

// jqKeys returns the object of which a query shows only the keys, or nil.
func jqKeys(o options, query string) *JSONKeys {
	if !strings.Contains(query, "key") || !o.only("-r -c -S -M -C -e --raw-output --compact-output --sort-keys") {
		return nil
	}
	query = strings.ReplaceAll(query, " ", "")
	path := ""
	if object, rest, piped := strings.Cut(query, "|"); piped && strings.HasPrefix(object, ".") {
		path, query = object[1:], rest
	}
	if strings.ContainsFunc(path, func(r rune) bool { return r != '.' && !isNameCharacter(r) }) || strings.HasPrefix(path, ".") {
		return nil
	}
	query = strings.Replace(query, "keys_unsorted", "keys", 1)
	const forKeys = `keys keys[] keys|.[] keys|length keys|sort keys|join(",") to_entries[]|.key to_entries[].key to_entries|map(.key)`
	if !text.Listed(forKeys, query) {
		return nil
	}
	return &JSONKeys{Path: path}
}

func isNameCharacter(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// keysOnly marks the files that reach a query for keys as they are.
func (s stream) keysOnly(keys *JSONKeys) stream {
	return s.changeParts(func(p *OutputPart) {
		if keys != nil && p.isUntouchedFile() {
			p.Keys = keys
		}
	})
}

// isUntouchedFile reports whether the part is a whole file that no command has changed or cut.
func (p OutputPart) isUntouchedFile() bool {
	isCut := p.Ranged() || p.Width != 0
	isChanged := p.Reformatted || p.beyondFilter || p.Filter != nil
	return p.IsPlainRead() && !isCut && !isChanged
}
