package doctor

import (
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/policy"
)

// surelyPrivate has names under which a file nearly always holds a secret. A client's ignore file
// cannot go by content, so of the defaults it gets these alone, and other files by their paths.
const surelyPrivate = ".env .env.local .env.*.local .dev.vars id_rsa id_dsa id_ecdsa id_ed25519 *.p12 *.pfx *.ppk *.kdbx " +
	".netrc .pgpass .git-credentials .vault-token *.tfstate *.tfstate.backup"

// filesComment stands above the lines for single files.
const filesComment = "# By what these files hold:"

// privateCandidate is a file that a default private rule in force names.
type privateCandidate struct {
	path      string
	hasSecret bool
}

// ignoreFileCopy is the private rules for a client's own ignore file, in a form that needs no look at a file's content.
type ignoreFileCopy struct {
	root              string
	private           policy.Rules
	privateCandidates []privateCandidate
	tracked           []string
}

// plan returns the change to an agent's ignore file, and whether that has a copy already.
func (m ignoreFileCopy) plan(t installer.Target) (*installer.Change, bool, error) {
	return t.PlanIgnoreFile(m.lines)
}

func (m ignoreFileCopy) lines(previous []string) []string {
	lines := append(m.sureNames(), m.ownRules()...)
	byName := policy.Rules{{Text: strings.Join(lines, "\n")}}.Compiled(false)
	files := m.absentFiles(previous)
	for _, file := range m.privateCandidates {
		_, covered := byName.Covers(policy.Query{Path: file.path})
		if file.hasSecret && !covered {
			files = append(files, ruleForPath(file.path))
		} else if !file.hasSecret && covered && m.isHarmlessForTeam(file.path) {
			files = append(files, "!"+ruleForPath(file.path))
		}
	}
	if files == nil {
		return lines
	}
	slices.Sort(files)
	return slices.Concat(lines, []string{filesComment}, slices.Compact(files))
}

func (m ignoreFileCopy) isCandidate(file string) bool {
	rule, ok := m.private.Covers(policy.Query{Path: file})
	return ok && rule.Suspicion()
}

func (m ignoreFileCopy) sureNames() []string {
	var names []string
	for name := range strings.FieldsSeq(surelyPrivate) {
		if m.isCandidate(strings.ReplaceAll(name, "*", "x")) {
			names = append(names, name)
		}
	}
	if slices.Contains(names, ".env") {
		names = append(names, "!.env/") // a virtualenv
	}
	return names
}

// ownRules returns those that the user wrote, with any default exceptions that come after one.
func (m ignoreFileCopy) ownRules() []string {
	var own []string
	for rule := range m.private.All() {
		isDefaultException := rule.Exception() && strings.Contains(policy.DefaultPrivate(), "\n"+rule.Text+"\n")
		isHome := strings.HasPrefix(strings.TrimPrefix(rule.Text, "!"), "~/")
		if !isHome && !rule.Suspicion() && (own != nil || !isDefaultException) {
			own = append(own, rule.Text)
		}
	}
	return own
}

// isHarmlessForTeam reports whether every teammate has the same file, and no rule of the user's names it.
func (m ignoreFileCopy) isHarmlessForTeam(file string) bool {
	_, own := policy.Rules{{Text: strings.Join(m.ownRules(), "\n")}}.Covers(policy.Query{Path: file})
	return !own && slices.Contains(m.tracked, file)
}

// absentFiles keeps the lines for files that this checkout lacks, since the ignore file is shared and a teammate may have them.
func (m ignoreFileCopy) absentFiles(previous []string) []string {
	start := slices.Index(previous, filesComment)
	if start < 0 {
		return nil
	}
	var kept []string
	for _, line := range previous[start+1:] {
		file, isPath := strings.CutPrefix(strings.ReplaceAll(line, `\`, ""), "/")
		if isPath && m.isCandidate(file) && !disk.Exists(disk.OS{}, disk.Abs(m.root, file)) {
			kept = append(kept, line)
		}
	}
	return kept
}
