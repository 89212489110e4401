// Package firewall keeps private files, and floods of noise, out of the agent's context.
package firewall

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
)

// RuleClass is which of the policy's files a rule comes from.
type RuleClass string

// The classes of rule.
const (
	Noise   RuleClass = "noise"
	Private RuleClass = "private"
)

// RuleMatch is a part of a call's output, with the rule that covers it.
type RuleMatch struct {
	Class  RuleClass
	Rule   policy.Rule
	Look   shell.OutputPart
	Denied bool
	// longLines means that the look has few enough lines but too many bytes.
	longLines bool
	// viaSearch means that the look is at a file that a search of some folder would come upon.
	viaSearch bool
}

// Check denies a call that would show a private file or too much of a noisy one.
func Check(e *event.Event, env *event.Env) event.Decision {
	found := Matches(e, env)
	if len(found) == 0 || !found[0].Denied {
		return event.Decision{}
	}
	return deny(found[0], e, env)
}

// Matches judges what the call would show. It stops at the first denial, which it puts first.
func Matches(e *event.Event, env *event.Env) []RuleMatch {
	var found []RuleMatch
	for _, look := range outputParts(e, env) {
		f, covered := judge(look, e, env)
		if f.Denied {
			return slices.Insert(found, 0, f)
		}
		if covered {
			found = append(found, f)
		}
		if e.Call.Runs == "" {
			continue
		}
		if f, ok := privateFileInSearch(look, env); ok {
			return slices.Insert(found, 0, f)
		}
	}
	return found
}

func judge(look shell.OutputPart, e *event.Event, env *event.Env) (RuleMatch, bool) {
	project := env.Project
	at := project.Locate(look.Path)
	look.Path = at.Written
	target := at
	if look.Kind != shell.File {
		target = at.Inside(exampleName(look.NameGlob))
	}
	if look.Kind != shell.Listing {
		if rule, ok := project.Private(target); ok && (look.Kind != shell.File || !disk.IsDir(env.Files, at.Real)) {
			return RuleMatch{Class: Private, Rule: rule, Look: look, Denied: !showsOnlyNames(look, rule, env.Files)}, true
		}
	}
	rule, ok := project.Noise(target)
	f := RuleMatch{Class: Noise, Rule: rule, Look: look}
	if !ok || rule.Exception() {
		return f, ok
	}
	// "grep -r x *" is no more aimed at the noise among its operands than "grep -r x ." is.
	if look.GlobDir != "" && !look.IsPlainRead() && !project.NoisyFolder(project.Locate(look.GlobDir)) {
		return RuleMatch{}, false
	}
	if look.Kind == shell.File {
		f.Denied, f.longLines = showsTooMuch(look, rule, at.Real, e, env)
		return f, true
	}
	// A name can excuse a walk through a noisy folder, but does not make a folder noisy.
	if !project.NoisyFolder(at) {
		return RuleMatch{}, false
	}
	f.Denied = !bounded(look, project.Config)
	// The client's cap, or one line for each file that matches, will do for one package, though not for all of node_modules.
	if f.Denied && (e.Call.Capped || look.OnlyMatching) {
		f.Denied = !project.NoisyFolder(project.Locate(disk.Parent(at.Written)))
	}
	return f, true
}

// exampleName returns a file name that the glob matches.
func exampleName(glob string) string {
	if glob == "" {
		return ""
	}
	glob = path.Base(glob)
	if before, rest, ok := strings.Cut(glob, "{"); ok {
		choices, after, _ := strings.Cut(rest, "}")
		first, _, _ := strings.Cut(choices, ",")
		glob = before + first + after
	}
	return strings.TrimSuffix(strings.NewReplacer("*", "", "?", "x").Replace(glob), ".")
}

func bounded(look shell.OutputPart, c policy.Config) bool {
	fewBytes := 0 < look.Bytes && look.Bytes <= c.LookBytes
	fewLines := 0 < look.Count && look.Count <= c.LookLines
	return look.LinesSelected || fewBytes || fewLines
}

// showsTooMuch reports whether a look at a noise file shows too much, and whether long lines are why.
func showsTooMuch(look shell.OutputPart, rule policy.Rule, file string, e *event.Event, env *event.Env) (denied, long bool) {
	c := env.Project.Config
	switch {
	case look.JustWritten, 0 < look.Bytes && look.Bytes <= c.LookBytes, e.Call.Action == tool.Read && isMedia(file):
		return false, false
	case look.Reformatted:
		return !bounded(look, c), false
	case look.LinesSelected:
		long = look.Width == 0 && hasLongLine(env.Files, file, c.LookBytes)
		return long, long
	}
	size, measured := measure(env.Files, file, look, c)
	if !measured {
		return !bounded(look, c) && !disk.IsDir(env.Files, file), false
	}
	if size.lines > c.LookLines || size.bytes > c.LookBytes {
		return true, size.lines <= c.LookLines
	}
	return !look.Ranged() && !rule.AllowsSmallFiles, false
}

func isMedia(file string) bool {
	return text.Listed(".png .jpg .jpeg .gif .webp .pdf", strings.ToLower(path.Ext(file)))
}
