package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// Problems describes each line that is skipped, or that cannot mean what its author meant.
// It goes by the text alone; [Project.RuleProblems] also knows which paths are absolute.
func (rs Rules) Problems() []error { return rs.problems(nil) }

// RuleProblems is [Rules.Problems] for rules that are to hold in this project.
func (p *Project) RuleProblems(rs Rules) []error { return rs.problems(p) }

func (rs Rules) problems(p *Project) []error {
	var problems []error
	for rule := range rs.All() {
		pattern, isException := strings.CutPrefix(rule.Text, "!")
		m := writtenRule{text: pattern, project: p}
		if isException {
			m.sign = "!"
		}
		if _, err := compile(pattern); err != nil {
			problems = append(problems, fmt.Errorf("%s: %q is skipped: %w", rule.Place(), rule.Text, err))
		} else if hint := m.mistake(); hint != "" {
			problems = append(problems, fmt.Errorf("%s: %q %s", rule.Place(), rule.Text, hint))
		}
	}
	return problems
}

// writtenRule is a rule to look for mistakes in. Each method returns what is wrong and what to write instead, or "".
type writtenRule struct {
	// sign is "!" for an exception, and text the rest.
	sign, text string
	// project is nil where there is none to go by.
	project *Project
}

func (m writtenRule) mistake() string {
	return cmp.Or(
		m.strayCharacter(), m.quotes(), m.otherSyntax(), m.variable(), m.absolutePath(),
		m.backslash(), m.braces(), m.list(), m.dots(),
	)
}

// write advises these patterns, each on a line of its own.
func (m writtenRule) write(patterns ...string) string {
	if len(patterns) == 1 {
		return "write " + m.sign + patterns[0]
	}
	return "write a line for each: " + m.sign + strings.Join(patterns, " and "+m.sign)
}

func (m writtenRule) strayCharacter() string {
	for _, invisible := range "\ufeff\u00a0\u200b" { // from a joined file or a web page
		if strings.Trim(m.text, string(invisible)) != m.text {
			return fmt.Sprintf("starts or ends with the invisible character %U, which counts as part of the name", invisible)
		}
	}
	switch {
	case !utf8.ValidString(m.text):
		return "is not UTF-8; save the file as UTF-8"
	case strings.Contains(m.text, "\x00"):
		return "holds a NUL; save the file as UTF-8"
	case text.HasAnyPrefix(m.text, " ", "\t") || strings.HasSuffix(m.text, "\t"):
		return "starts or ends with white space, which counts as part of the name"
	case text.ContainsAny(m.text, " #", "\t#"):
		return "has a # that is part of the name; a comment needs its own line"
	}
	return ""
}

func (m writtenRule) quotes() string {
	const marks = "\"'`“”‘’"
	quoted := strings.TrimSuffix(m.text, ",")
	inner := strings.Trim(quoted, marks)
	if inner == "" || strings.HasPrefix(quoted, inner) || strings.HasSuffix(quoted, inner) {
		return ""
	}
	return "has quotes, which count as part of the name; " + m.write(inner)
}

// otherSyntax knows the lines of other kinds of file.
func (m writtenRule) otherSyntax() string {
	if item, ok := strings.CutPrefix(m.text, "- "); ok {
		return "starts with a list's dash, which counts as part of the name; " + m.write(strings.Trim(item, `"'`))
	}
	if target, ok := strings.CutPrefix(m.text, "Read("); ok && strings.HasSuffix(target, ")") {
		return "is a client's permission rule; " + m.write(strings.TrimPrefix(strings.TrimSuffix(target, ")"), "./"))
	}
	if strings.HasPrefix(m.text, "// ") {
		return "is no comment; start one with #"
	}
	hasAnchor := strings.HasPrefix(m.text, "^") || strings.HasSuffix(m.text, "$") && strings.Contains(m.text, `\.`)
	hasChoice := strings.Contains(m.text, "|") && strings.Contains(m.text, "(")
	if hasAnchor || hasChoice || strings.Contains(m.text, `.*\.`) {
		return "looks like a regular expression; write a glob such as *.pem, and a line for each choice"
	}
	return ""
}

// variable passes over the names that really have a dollar sign, such as $RECYCLE.BIN, *$py.class and routes/$id.tsx.
func (m writtenRule) variable() string {
	first, rest, _ := strings.Cut(strings.ReplaceAll(m.text, `\`, "/"), "/")
	name := strings.Trim(strings.TrimPrefix(first, "$env:"), "${}()%")
	isUpperCase := name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
	isVariable := strings.HasPrefix(first, "$") && isUpperCase || strings.HasPrefix(first, "$env:") ||
		len(first) > 2 && strings.HasPrefix(first, "%") && strings.HasSuffix(first, "%")
	const fault = "has a variable, which is not expanded; "
	if !isVariable && (!strings.Contains(m.text, "${") || strings.Contains(m.text, `\${`)) {
		return ""
	}
	if folder := folderOfVariable(strings.ToUpper(name)); isVariable && folder != "" {
		return fault + m.write(folder+cmp.Or(rest, "*"))
	}
	return fault + "write the path from the project's root, or from the home folder with ~/"
}

func folderOfVariable(name string) string {
	switch name {
	case "HOME", "USERPROFILE", "HOMEPATH":
		return "~/"
	case "XDG_CONFIG_HOME":
		return "~/.config/"
	case "APPDATA":
		return "~/AppData/Roaming/"
	case "LOCALAPPDATA":
		return "~/AppData/Local/"
	case "PWD", "CLAUDE_PROJECT_DIR":
		return "/"
	}
	return ""
}

const onlyTwoPlaces = "a rule reaches only the project and, with ~/, the home folder"

// absolutePath tells a path of the machine from one such as /data/, which starts at the project's root.
func (m writtenRule) absolutePath() string {
	written := m.text
	hasDrive := len(written) > 2 && written[1] == ':' && (written[2] == '\\' || written[2] == '/')
	if hasDrive {
		written = strings.ReplaceAll(written, `\`, "/")
	} else if !strings.HasPrefix(written, "/") {
		return ""
	}
	const fault = "is an absolute path, but a first / stands for the project's root; "
	if rule := m.fromKnownFolder(written); rule != "" {
		return fault + m.write(rule)
	}
	if !hasDrive && m.startsInProject() {
		return ""
	}
	if rest, ok := underSomeHome(written); ok {
		return fault + m.write("~/"+cmp.Or(rest, "*")) + ", or the path from the project's root"
	}
	if hasDrive || m.namesFile(written) {
		return "is an absolute path; " + onlyTwoPlaces
	}
	return ""
}

// fromKnownFolder returns the rule for an absolute path in the project or under the home folder, or "".
func (m writtenRule) fromKnownFolder(written string) string {
	p := m.project
	if p == nil {
		return ""
	}
	for _, known := range []struct{ folder, prefix string }{{p.Root, "/"}, {p.alias, "/"}, {p.User.Home, "~/"}, {p.realHome, "~/"}} {
		rest, ok := strings.CutPrefix(written+"/", known.folder+"/")
		if !ok || known.folder == "" {
			continue
		}
		// A folder at the top, such as /app, is as likely a name within the project.
		if strings.Count(known.folder, "/") > 1 || !m.startsInProject() && (strings.HasPrefix(rest, ".") || m.namesFile(written)) {
			return known.prefix + cmp.Or(strings.TrimSuffix(rest, "/"), "*")
		}
	}
	return ""
}

// startsInProject reports whether the project has the folder that an anchored rule starts with.
func (m writtenRule) startsInProject() bool {
	first, _, _ := strings.Cut(m.text[1:], "/")
	return m.project != nil && first != "" && disk.Exists(m.project.files, disk.Abs(m.project.Root, first))
}

// namesFile reports whether the machine has a file there. A folder such as /tmp/ or /var/log/ shows nothing, as projects have those too.
func (m writtenRule) namesFile(written string) bool {
	if m.project == nil || strings.Count(written, "/") < 2 {
		return false
	}
	info, err := m.project.files.Stat(written)
	return err == nil && info.Mode().IsRegular()
}

// underSomeHome returns what follows a folder such as /home/x/ or C:/Users/x/.
func underSomeHome(written string) (rest string, ok bool) {
	_, below, _ := strings.Cut(strings.Replace(written, "/mnt/c/Users/", "/Users/", 1), "/")
	parts := strings.SplitN(strings.TrimPrefix(below, "/"), "/", 3)
	if len(parts) < 3 || parts[0] != "home" && parts[0] != "Users" || parts[1] == "**" {
		return "", false
	}
	return parts[2], true
}

func (m writtenRule) backslash() string {
	for i := 0; i+1 < len(m.text); i++ {
		if m.text[i] != '\\' {
			continue
		}
		i++
		isLetter := 'a' <= m.text[i]|0x20 && m.text[i]|0x20 <= 'z'
		if isLetter || strings.HasPrefix(m.text, `~\`) {
			return "has a backslash, which only escapes; " + m.write(strings.ReplaceAll(m.text, `\`, "/"))
		}
	}
	return ""
}

// braces passes over those with no comma, as in a template's folder {{name}}.
func (m writtenRule) braces() string {
	before, rest, _ := strings.Cut(m.text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	const fault = "has braces, which count as part of the name; "
	switch {
	case !closed || strings.HasSuffix(before, `\`) || strings.HasPrefix(choices, "{"):
		return ""
	case strings.Contains(choices, ","):
		var patterns []string
		for choice := range strings.SplitSeq(choices, ",") {
			patterns = append(patterns, before+strings.TrimSpace(choice)+after)
		}
		return fault + m.write(patterns...)
	case strings.Contains(choices, ".."):
		return fault + "for a range, write a class such as [1-3]"
	}
	return ""
}

// list finds several patterns on one line. A name may have a space or a comma, so each part has to look like a pattern.
func (m writtenRule) list() string {
	parts := strings.FieldsFunc(m.text, func(c rune) bool { return c == ',' || c == ';' || c == ' ' })
	isWord := func(part string) bool {
		isPattern := text.HasAnyPrefix(part, "*.", ".") || strings.HasSuffix(part, "/") && strings.Contains(m.text, "/ ")
		return !isPattern || strings.HasSuffix(part, `\`)
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, isWord) {
		return ""
	}
	return "is read as one name; " + m.write(parts...)
}

func (m writtenRule) dots() string {
	pattern, isFolder := strings.CutSuffix(m.text, "/")
	parts := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
	if !slices.Contains(parts, ".") && !slices.Contains(parts, "..") && !slices.Contains(parts, "") {
		return ""
	}
	below, isHome := strings.CutPrefix(pattern, "~/")
	cleaned := path.Clean(strings.TrimLeft(below, "/"))
	switch {
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return `never matches, because of ".."; ` + cmp.Or(m.fromHome(cleaned, isFolder, isHome), onlyTwoPlaces)
	case cleaned == ".":
		cleaned = "*"
	case isFolder:
		cleaned += "/"
	}
	if isHome {
		return "never matches; " + m.write("~/"+cleaned)
	}
	return "never matches; " + m.write("/"+cleaned)
}

// fromHome advises the rule for a path beside the project, if that lies under the home folder.
func (m writtenRule) fromHome(relative string, isFolder, isHome bool) string {
	if m.project == nil || isHome {
		return ""
	}
	rel, ok := disk.Rel(m.project.realHome, path.Join(m.project.Root, relative))
	if !ok || rel == "" {
		return ""
	}
	if isFolder {
		rel += "/"
	}
	return m.write("~/" + rel)
}
