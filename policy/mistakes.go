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
		l := ruleLinter{text: pattern, project: p}
		if isException {
			l.negation = "!"
		}
		if _, err := compileGlob(pattern); err != nil {
			problems = append(problems, fmt.Errorf("%s: %q is skipped: %w", rule.Place(), rule.Text, err))
		} else if hint := l.mistake(); hint != "" {
			problems = append(problems, fmt.Errorf("%s: %q %s", rule.Place(), rule.Text, hint))
		}
	}
	return problems
}

// ruleLinter looks for mistakes in one rule. Each method returns what is wrong and what to write instead, or "".
type ruleLinter struct {
	// negation is "!" for an exception, and text the rest.
	negation, text string
	// project is nil where there is none to go by.
	project *Project
}

func (l ruleLinter) mistake() string {
	return cmp.Or(
		l.strayCharacter(), l.quotes(), l.otherSyntax(), l.variable(), l.absolutePath(),
		l.backslash(), l.braces(), l.list(), l.dots(),
	)
}

// suggest advises these patterns, each on a line of its own.
func (l ruleLinter) suggest(patterns ...string) string {
	if len(patterns) == 1 {
		return "write " + l.negation + patterns[0]
	}
	return "write a line for each: " + l.negation + strings.Join(patterns, " and "+l.negation)
}

func (l ruleLinter) strayCharacter() string {
	for _, invisible := range "\ufeff\u00a0\u200b" { // from a joined file or a web page
		if strings.Trim(l.text, string(invisible)) != l.text {
			return fmt.Sprintf("starts or ends with the invisible character %U, which counts as part of the name", invisible)
		}
	}
	switch {
	case !utf8.ValidString(l.text):
		return "is not UTF-8; save the file as UTF-8"
	case strings.Contains(l.text, "\x00"):
		return "holds a NUL; save the file as UTF-8"
	case text.HasAnyPrefix(l.text, " ", "\t") || strings.HasSuffix(l.text, "\t"):
		return "starts or ends with white space, which counts as part of the name"
	case text.ContainsAny(l.text, " #", "\t#"):
		return "has a # that is part of the name; a comment needs its own line"
	}
	return ""
}

func (l ruleLinter) quotes() string {
	const marks = "\"'`“”‘’"
	quoted := strings.TrimSuffix(l.text, ",")
	inner := strings.Trim(quoted, marks)
	if inner == "" || strings.HasPrefix(quoted, inner) || strings.HasSuffix(quoted, inner) {
		return ""
	}
	return "has quotes, which count as part of the name; " + l.suggest(inner)
}

// otherSyntax recognises a line that was copied from another kind of file.
func (l ruleLinter) otherSyntax() string {
	if item, ok := strings.CutPrefix(l.text, "- "); ok {
		return "starts with a list's dash, which counts as part of the name; " + l.suggest(strings.Trim(item, `"'`))
	}
	if target, ok := strings.CutPrefix(l.text, "Read("); ok && strings.HasSuffix(target, ")") {
		return "is a client's permission rule; " + l.suggest(strings.TrimPrefix(strings.TrimSuffix(target, ")"), "./"))
	}
	if strings.HasPrefix(l.text, "// ") {
		return "is no comment; start one with #"
	}
	hasAnchor := strings.HasPrefix(l.text, "^") || strings.HasSuffix(l.text, "$") && strings.Contains(l.text, `\.`)
	hasChoice := strings.Contains(l.text, "|") && strings.Contains(l.text, "(")
	if hasAnchor || hasChoice || strings.Contains(l.text, `.*\.`) {
		return "looks like a regular expression; write a glob such as *.pem, and a line for each choice"
	}
	return ""
}

// variable allows the names that really have a dollar sign, such as $RECYCLE.BIN, *$py.class and routes/$id.tsx.
func (l ruleLinter) variable() string {
	first, rest, _ := strings.Cut(strings.ReplaceAll(l.text, `\`, "/"), "/")
	name := strings.Trim(strings.TrimPrefix(first, "$env:"), "${}()%")
	isUpperCase := name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
	isForWindows := strings.HasPrefix(first, "$env:") || len(first) > 2 && strings.HasPrefix(first, "%") && strings.HasSuffix(first, "%")
	isVariable := strings.HasPrefix(first, "$") && isUpperCase || isForWindows
	const problem = "has a variable, which is not expanded; "
	if !isVariable && (!strings.Contains(l.text, "${") || strings.Contains(l.text, `\${`)) {
		return ""
	}
	if folder := folderOfVariable(strings.ToUpper(name)); isVariable && folder != "" {
		return problem + l.suggest(folder+cmp.Or(rest, "*"))
	}
	return problem + "write the path from the project's root, or from the home folder with ~/"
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
func (l ruleLinter) absolutePath() string {
	written := l.text
	hasDrive := len(written) > 2 && written[1] == ':' && (written[2] == '\\' || written[2] == '/')
	if hasDrive {
		written = strings.ReplaceAll(written, `\`, "/")
	} else if !strings.HasPrefix(written, "/") {
		return ""
	}
	const problem = "is an absolute path, but a first / stands for the project's root; "
	if rule := l.fromKnownFolder(written); rule != "" {
		return problem + l.suggest(rule)
	}
	if !hasDrive && l.startsInProject() {
		return ""
	}
	if rest, ok := underSomeHome(written); ok {
		return problem + l.suggest("~/"+cmp.Or(rest, "*")) + ", or the path from the project's root"
	}
	if hasDrive || l.namesFile(written) {
		return "is an absolute path; " + onlyTwoPlaces
	}
	return ""
}

// fromKnownFolder returns the rule for an absolute path in the project or under the home folder, or "".
func (l ruleLinter) fromKnownFolder(written string) string {
	p := l.project
	if p == nil {
		return ""
	}
	for _, known := range []struct{ folder, prefix string }{{p.Root, "/"}, {p.rootAlias, "/"}, {p.User.Home, "~/"}, {p.realHome, "~/"}} {
		rest, ok := strings.CutPrefix(written+"/", known.folder+"/")
		if !ok || known.folder == "" {
			continue
		}
		// A folder at the top, such as /app, is as likely a name within the project.
		if strings.Count(known.folder, "/") > 1 || !l.startsInProject() && (strings.HasPrefix(rest, ".") || l.namesFile(written)) {
			return known.prefix + cmp.Or(strings.TrimSuffix(rest, "/"), "*")
		}
	}
	return ""
}

// startsInProject reports whether the project has the folder that an anchored rule starts with.
func (l ruleLinter) startsInProject() bool {
	first, _, _ := strings.Cut(l.text[1:], "/")
	return l.project != nil && first != "" && disk.Exists(l.project.files, disk.Abs(l.project.Root, first))
}

// namesFile reports whether the machine has a file there. A folder such as /tmp/ or /var/log/ proves nothing, as projects have those too.
func (l ruleLinter) namesFile(written string) bool {
	if l.project == nil || strings.Count(written, "/") < 2 {
		return false
	}
	info, err := l.project.files.Stat(written)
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

func (l ruleLinter) backslash() string {
	for i := 0; i+1 < len(l.text); i++ {
		if l.text[i] != '\\' {
			continue
		}
		i++
		isLetter := 'a' <= l.text[i]|0x20 && l.text[i]|0x20 <= 'z'
		if isLetter || strings.HasPrefix(l.text, `~\`) {
			return "has a backslash, which only escapes; " + l.suggest(strings.ReplaceAll(l.text, `\`, "/"))
		}
	}
	return ""
}

// braces allows those with no comma, as in a template's folder {{name}}.
func (l ruleLinter) braces() string {
	before, rest, _ := strings.Cut(l.text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	const problem = "has braces, which count as part of the name; "
	switch {
	case !closed || strings.HasSuffix(before, `\`) || strings.HasPrefix(choices, "{"):
		return ""
	case strings.Contains(choices, ","):
		var patterns []string
		for choice := range strings.SplitSeq(choices, ",") {
			patterns = append(patterns, before+strings.TrimSpace(choice)+after)
		}
		return problem + l.suggest(patterns...)
	case strings.Contains(choices, ".."):
		return problem + "for a range, write a class such as [1-3]"
	}
	return ""
}

// list finds several patterns on one line. A name may have a space or a comma, so each part has to look like a pattern.
func (l ruleLinter) list() string {
	parts := strings.FieldsFunc(l.text, func(c rune) bool { return c == ',' || c == ';' || c == ' ' })
	isWord := func(part string) bool {
		isPattern := text.HasAnyPrefix(part, "*.", ".") || strings.HasSuffix(part, "/") && strings.Contains(l.text, "/ ")
		return !isPattern || strings.HasSuffix(part, `\`)
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, isWord) {
		return ""
	}
	return "is read as one name; " + l.suggest(parts...)
}

func (l ruleLinter) dots() string {
	pattern, isFolder := strings.CutSuffix(l.text, "/")
	parts := strings.Split(strings.TrimPrefix(pattern, "/"), "/")
	if !slices.Contains(parts, ".") && !slices.Contains(parts, "..") && !slices.Contains(parts, "") {
		return ""
	}
	below, isHome := strings.CutPrefix(pattern, "~/")
	cleaned := path.Clean(strings.TrimLeft(below, "/"))
	switch {
	case cleaned == ".." || strings.HasPrefix(cleaned, "../"):
		return `never matches, because of ".."; ` + cmp.Or(l.fromHome(cleaned, isFolder, isHome), onlyTwoPlaces)
	case cleaned == ".":
		cleaned = "*"
	case isFolder:
		cleaned += "/"
	}
	if isHome {
		return "never matches; " + l.suggest("~/"+cleaned)
	}
	return "never matches; " + l.suggest("/"+cleaned)
}

// fromHome advises the rule for a path beside the project, if that lies under the home folder.
func (l ruleLinter) fromHome(relative string, isFolder, isHome bool) string {
	if l.project == nil || isHome {
		return ""
	}
	rel, ok := disk.Rel(l.project.realHome, path.Join(l.project.Root, relative))
	if !ok || rel == "" {
		return ""
	}
	if isFolder {
		rel += "/"
	}
	return l.suggest("~/" + rel)
}
