package installer

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/text"
	"enforce/policy"
)

// placeholders are the files that only keep a folder in git.
const placeholders = ".gitkeep .keep .gitignore .empty .placeholder README README.md README.txt"

// Exceptions returns the rules to append so that no tracked source is noise
// only because of its folder's name. A rule that names a folder by its whole
// path, such as /build/, is deliberate and gets no exception.
func Exceptions(root string, rules policy.Rules, tracked []string) []string {
	var exceptions []string
	rules = append(slices.Clone(rules), policy.RuleFile{})
	added := &rules[len(rules)-1].Text
	settled := map[string]bool{}
	for _, file := range tracked {
		dir, name := path.Split(file)
		if settled[dir] || text.Listed(placeholders, name) || strings.ContainsAny(dir, "\r\n") {
			continue
		}
		settled[dir] = true
		if !slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool { return text.Listed(policy.AmbiguousFolders, part) }) {
			continue
		}
		// Each folder on the way may need its own. They are kept only if the file then passes.
		before := *added
		count := len(exceptions)
		for {
			rule, covered := rules.Covers(policy.Query{Path: file})
			if !covered {
				break
			}
			exception := exceptionTo(rule.Text, dir, exceptions, root)
			if exception == "" {
				*added = before
				exceptions = exceptions[:count]
				settled[dir] = isFolderRule(rule.Text)
				break
			}
			exceptions = append(exceptions, exception)
			*added += exception + "\n"
		}
	}
	return exceptions
}

func isFolderRule(rule string) bool { return text.HasAnySuffix(rule, "/", "/**") }

// exceptionTo returns a new exception to the rule for a folder in dir, or "".
func exceptionTo(rule, dir string, have []string, root string) string {
	name := strings.TrimPrefix(rule, "**/")
	ending := "/"
	if rest, ok := strings.CutSuffix(name, "/**"); ok && name != rule {
		name = rest
		ending = "/**"
	}
	name = strings.TrimSuffix(name, "/")
	if !text.Listed(policy.AmbiguousFolders, name) {
		return ""
	}
	parent := "/"
	for part := range strings.SplitSeq(dir, "/") {
		exception := "!" + policy.Escape(parent+part) + ending
		if part == name && !slices.Contains(have, exception) && !isVendored(root+parent, name) {
			return exception
		}
		parent += part + "/"
	}
	return ""
}

// isVendored reports whether a tracked folder is a package manager's copy of dependencies.
func isVendored(parent, name string) bool {
	return name == "vendor" && agent.HasAny(parent, "vendor/modules.txt", "go.mod", "composer.json", "Gemfile", "Cargo.toml")
}
