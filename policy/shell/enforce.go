package shell

import (
	"slices"
	"strings"

	"enforce/internal/verbs"
)

// enforceEffect returns what a run of enforce with these arguments may change.
// For a change of the policy, cause has the words that ask for it.
func enforceEffect(args []string) (effect verbs.Effect, cause string) {
	if len(args) == 0 || slices.Equal(args, []string{"--version"}) {
		return verbs.ReadsOnly, ""
	}
	verb, rest := verbs.Find(args)
	given := parseOptions(withTwoDashes(rest), verb.ValueFlags)
	switch {
	case verb.Effect == verbs.RunsCommand:
		return verbs.RunsCommand, ""
	case isDryRun(given) || given.has("--help --h"):
		return verbs.ReadsOnly, ""
	case verb.Subcommands != nil && len(given.operands) > 0: // a variable, say, which may name any of them
		return verbs.Unknown, ""
	case verb.PolicyFlag != "" && given.has(verb.PolicyFlag):
		return verbs.ChangesPolicy, verb.Name + " " + verb.PolicyFlag
	case verb.OperandsChangePolicy && len(given.operands) > 0:
		return verbs.ChangesPolicy, verb.Name + " " + strings.Join(given.operands, " ")
	case verb.WriteFlag != "" && given.has(verb.WriteFlag):
		return verbs.WritesFiles, ""
	case verb.Effect == verbs.ChangesPolicy:
		return verbs.ChangesPolicy, verb.Name
	}
	return verb.Effect, ""
}

// withTwoDashes writes each flag with two dashes, since enforce takes one or two.
func withTwoDashes(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		if isFlag(arg) && arg[1] != '-' {
			args[i] = "-" + arg
		}
	}
	return args
}

func isDryRun(given options) bool {
	value, ok := given.value("--dry-run")
	return ok && (value == "" || value == "true")
}

// PolicyChange returns the verb, such as "mode off", with which the command changes what enforce does; "" if it is no such command.
func (c Command) PolicyChange() string {
	if c.Name != "enforce" {
		return ""
	}
	_, cause := enforceEffect(c.Args)
	return cause
}

// shielded returns the command that "enforce shield --" runs, or nil.
func shielded(args []string) []string {
	verb, rest := verbs.Find(args)
	if i := slices.Index(rest, "--"); i >= 0 && verb.Effect == verbs.RunsCommand {
		return rest[i+1:]
	}
	return nil
}

func enforceIsReadOnly(args []string) bool {
	effect, _ := enforceEffect(args)
	return effect == verbs.ReadsOnly
}
