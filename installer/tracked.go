package installer

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy"
)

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
		if settled[dir] || text.Listed(".gitkeep .keep .gitignore .empty .placeholder README README.md README.txt", name) || strings.ContainsAny(dir, "\r\n") {
			continue
		}
		settled[dir] = true
		if !slices.ContainsFunc(strings.Split(dir, "/"), func(part string) bool { return text.Listed(policy.AmbiguousFolders, part) }) {
			continue
		}
		// Each folder on the way may need its own. They are kept only if the file then passes.
		before, count := *added, len(exceptions)
		for {
			rule, covered := rules.Covers(policy.Query{Path: file})
			if !covered {
				break
			}
			exception := exceptionTo(rule.Text, dir, exceptions, root)
			if exception == "" {
				*added, exceptions, settled[dir] = before, exceptions[:count], isFolderRule(rule.Text)
				break
			}
			exceptions, *added = append(exceptions, exception), *added+exception+"\n"
		}
	}
	return exceptions
}

func isFolderRule(rule string) bool { return text.HasAnySuffix(rule, "/", "/**") }

// exceptionTo returns a new exception to the rule for a folder in dir, or "".
func exceptionTo(rule, dir string, have []string, root string) string {
	name, ending := strings.TrimPrefix(rule, "**/"), "/"
	if rest, ok := strings.CutSuffix(name, "/**"); ok && name != rule {
		name, ending = rest, "/**"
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
	return name == "vendor" && slices.ContainsFunc([]string{"vendor/modules.txt", "go.mod", "composer.json", "Gemfile", "Cargo.toml"}, func(manifest string) bool {
		return disk.Exists(disk.OS{}, parent+manifest)
	})
}
