package installer

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/policy"
)

const prismoFile = ".prismo/blocked-context.txt"

func importComment(name string) string { return "Imported from " + text.Line(name, 200) + "." }

// Import plans the addition of an ignore file's rules to the noise or the private rules.
func (t Target) Import(ctx context.Context, file string, private bool) (*Change, error) {
	var (
		f       *RuleFile
		tracked []string
		err     error
	)
	if private {
		f, err = t.openRules(policy.PrivateFile, policy.DefaultPrivate())
	} else {
		f, tracked, err = t.openNoise(ctx)
	}
	if err != nil {
		return nil, err
	}
	if err := t.importInto(f, file); err != nil {
		return nil, err
	}
	return f.Change, f.except(t.Root, tracked)
}

// Unimported returns the agents for which the project has an ignore file that neither the client reads nor the policy has taken in.
func (t Target) Unimported() []agent.Descriptor {
	var policies string
	for _, name := range []string{policy.NoiseFile, policy.PrivateFile} {
		rules, _ := disk.ReadText(disk.OS{}, t.PolicyDir()+"/"+name, policy.MaxFileSize)
		policies += rules
	}
	return slices.DeleteFunc(agents.All(), func(a agent.Descriptor) bool {
		name := a.UnreadIgnoreFile
		return name == "" || t.Scope == User || !agent.HasAny(t.Root, name) || strings.Contains(policies, importComment(name))
	})
}

func (t Target) importInto(f *RuleFile, file string) error {
	name, inside := disk.Rel(t.Root, file)
	if !inside {
		name = path.Base(file)
	} else if _, err := t.open(file); err != nil { // a link out of the project could copy a secret into it
		return err
	}
	content, err := disk.ReadText(disk.OS{}, file, policy.MaxFileSize)
	if err := cmp.Or(err, wantUTF8([]byte(content))); err != nil {
		return fmt.Errorf("import %s: %w", name, err)
	}
	if t.holdsSecrets(file, content) {
		private := t.Short(t.PolicyDir() + "/" + policy.PrivateFile)
		return fmt.Errorf("import %s: it holds secrets, not rules; to keep agents from reading it, add its path to %s", name, private)
	}
	source := policy.Rules{{File: name, Text: content}}
	have := f.Rules().Compiled(false)
	isPrismo := path.Base(file) == path.Base(prismoFile)
	var rules []string
	total := 0
	excepting := false
	for rule := range source.All() {
		line := rebase(rule.Text, path.Dir(name))
		if isPrismo {
			line = fromPrismo(strings.TrimSpace(rule.Text))
		}
		if line == "" {
			continue
		}
		total++
		// A rule that adds nothing would only cancel the exceptions above it.
		excepting = excepting || rule.Exception()
		if excepting || !covers(have, line) {
			rules = append(rules, line)
		}
	}
	if strings.Contains(strings.ReplaceAll(f.text, "\r", ""), "\n"+strings.Join(rules, "\n")+"\n") {
		rules = nil
	}
	f.Notes = append(f.Notes, fmt.Sprintf("%s from %s (%d already covered)", text.Count(len(rules), "rule"), name, total-len(rules)))
	if !isPrismo {
		for _, problem := range source.Problems() {
			f.Notes = append(f.Notes, problem.Error())
		}
	}
	if len(rules) == 0 && !strings.Contains(f.text, importComment(name)) {
		rules = []string{"# Every rule in it was already covered."}
	}
	return f.Add(importComment(name), rules)
}

// holdsSecrets reports whether a file is named or reads like a private one. Its lines must not reach a policy, which is committed.
func (t Target) holdsSecrets(file, content string) bool {
	project := policy.Open(disk.OS{}, t.Root, t.Getenv)
	return project.Suspect(project.Locate(file)) || privacy.WithoutProject().Scrub(content).String() != text.Plain(content)
}

// rebase makes a rule from an ignore file in dir mean the same from the project's root.
func rebase(rule, dir string) string {
	if dir == "." {
		return rule
	}
	pattern, negated := strings.CutPrefix(rule, "!")
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	pattern = "/" + policy.Escape(dir) + "/" + strings.TrimPrefix(pattern, "/")
	if negated {
		return "!" + pattern
	}
	return pattern
}

// fromPrismo translates a rule of getprismo's, which matches at any depth and has no exceptions or classes.
func fromPrismo(rule string) string {
	if strings.HasPrefix(rule, "#") {
		return ""
	}
	rule = strings.ReplaceAll(strings.ReplaceAll(rule, `\`, "/"), "[", `\[`)
	rule, isDir := strings.CutSuffix(rule, "/**")
	rule = strings.Trim(strings.TrimPrefix(rule, "./"), "/")
	switch {
	case rule == "":
		return ""
	case strings.Contains(rule, "/") && !strings.HasPrefix(rule, "**/"), rule[0] == '!':
		rule = "**/" + rule
	}
	if isDir {
		rule += "/"
	}
	return rule
}

// covers reports whether the rules already match what a plain rule would.
func covers(rules policy.Rules, rule string) bool {
	if strings.ContainsAny(rule, `?[\`) || strings.HasPrefix(rule, "~/") {
		return false
	}
	sample := strings.ReplaceAll(strings.TrimPrefix(rule, "/"), "*", "\x01")
	if strings.HasSuffix(sample, "/") {
		sample += "\x01"
	}
	samples := []string{sample}
	if !strings.Contains(strings.TrimSuffix(rule, "/"), "/") {
		samples = append(samples, "\x01/"+sample)
	}
	for _, p := range samples {
		_, asFile := rules.Covers(policy.Query{Path: p})
		_, asFolder := rules.Covers(policy.Query{Path: p + "/\x01"})
		if !asFile && (!asFolder || strings.Contains(path.Base(p)[1:], ".")) {
			return false
		}
	}
	return true
}
