package policy

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
	"enforce/internal/text"
)

// maxExamined is the size past which a file is judged by its name alone.
const maxExamined = 8 << 20

// Suspicion reports whether it is one of the default private rules, under which a file's content decides.
func (r Rule) Suspicion() bool {
	return r.amongDefaults && !r.Exception() && strings.Contains(privateRules, "\n"+r.Text+"\n")
}

// Private returns the private rule that covers a file. One that the user wrote
// always does, and a default one only if the file holds a secret.
func (p *Project) Private(l Location) (Rule, bool) {
	rule, ok := p.privateRule(l)
	if !ok || rule.Suspicion() && !p.confirms(l) {
		return Rule{}, false
	}
	return rule, true
}

// NamedPrivate is [Project.Private] for a path as it is written, whose links are not followed.
func (p *Project) NamedPrivate(path string) bool {
	_, private := p.Private(p.LocateWithoutDisk(path))
	return private
}

// OncePrivate reports a file that is harmless today, but that a default rule names: an older revision may hold secrets.
func (p *Project) OncePrivate(path string) bool {
	l := p.LocateWithoutDisk(path)
	rule, named := p.privateRule(l)
	return named && rule.Suspicion() && !p.confirms(l) && !p.IsTestFixture(l)
}

// Suspect reports whether a private rule names a file, or a default one would. It does not ask the disk.
func (p *Project) Suspect(l Location) bool {
	_, named := p.privateRule(l)
	return named || p.suspectByDefault(l)
}

// Sensitive reports whether a file is private, or would be with the default rules beneath the project's own.
// It is for what enforce itself copies or quotes, which must be safe before any policy is installed.
func (p *Project) Sensitive(l Location) bool {
	_, private := p.Private(l)
	return private || p.suspectByDefault(l) && p.confirms(l)
}

func (p *Project) suspectByDefault(l Location) bool {
	if p.privateWithDefaults == nil {
		p.privateWithDefaults = append(Rules{NewRuleFile("", DefaultPrivate())}, p.Rules(p.Policy, PrivateFile)...)
	}
	name := l.real.rel
	if name == "" {
		name = path.Base(l.Real)
	}
	_, covered := p.privateWithDefaults.Covers(Query{Path: name, FoldCase: l.real.foldCase})
	return covered
}

// privateRule judges a file by both its names, and prefers a rule that the user wrote to a suspicion.
// The user's file is judged apart from the project's, so that no project can lift one of its rules.
func (p *Project) privateRule(l Location) (found Rule, ok bool) {
	for _, s := range slices.Compact([]relativePaths{l.written, l.real}) {
		for _, folder := range [...]string{p.User.Config, s.policy} {
			rules := p.Rules(folder, PrivateFile)
			hit, matched := s.match(rules, nil)
			if !matched && s.outside != "" {
				hit, matched = rules.match(Query{Path: s.outside, FoldCase: s.foldCase}, isOwnRule)
			}
			if !matched || hit.Exception() {
				continue
			}
			if own, written := s.match(rules, Rule.Suspicion); written && !own.Exception() {
				return own, true
			}
			found, ok = hit, true
		}
	}
	return found, ok
}

// isOwnRule reports one that the user wrote for the project's own files, and that is no exception.
func isOwnRule(r Rule) bool { return !r.Exception() && !r.Suspicion() }

// Examine looks for the secrets in a file, once.
func (p *Project) Examine(l Location) (secret.FileSecrets, error) {
	if known, ok := p.examined[l.Real]; ok {
		return known, nil
	}
	content, err := disk.ReadText(p.files, l.Real, maxExamined)
	if err != nil {
		return secret.FileSecrets{}, err
	}
	if p.examined == nil {
		p.examined = map[string]secret.FileSecrets{}
	}
	file := strings.Clone(l.Real)
	p.examined[file] = secret.InFile(file, content)
	return p.examined[file], nil
}

// confirms reports whether a file that a default rule names holds a secret.
// A team commits weak passwords for development on purpose, and real keys for its tests.
func (p *Project) confirms(l Location) bool {
	switch content, err := p.Examine(l); {
	case disk.Missing(err):
		isUsersOwn := l.real.rel == "" && strings.HasPrefix(l.real.homeRel, ".")
		return isUsersOwn || mostlySecret(path.Base(l.Written))
	case err != nil:
		return true
	case content.Strong():
		return !p.IsTestFixture(l)
	default:
		return (content.Weak || len(content.Values) > 0) && !p.IsTracked(l)
	}
}

// mostlySecret reports a name that speaks for a file which cannot be looked at, as one in git's history cannot.
func mostlySecret(name string) bool {
	name = strings.ToLower(name)
	if !strings.Contains(name, "key") && text.ContainsAny(name, "cert", "chain", "bundle", "ca.pem") || strings.Contains(name, "pub") {
		return false
	}
	return text.HasAnyPrefix(name, ".env", ".dev.vars", "id_", "service") ||
		text.ContainsAny(name, "secret", "credential", "pass", "netrc", ".tfstate") ||
		text.Listed(".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .pypirc", path.Ext(name)) || name == "terraform.tfvars"
}
