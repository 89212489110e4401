package shell_test

import (
	"slices"
	"strings"
	"testing"

	"enforce/internal/verbs"
	"enforce/policy/shell"
)

// These lists are written apart from the table of verbs, so that a change of a verb's effect has to be made twice.
const (
	enforceReads = `status, completion bash, version, help install, check a, log, mode, firewall, doctor, context auth, friction, repair,
		backtest, usage, stats, receipt, digest, rca, changes, blame a, authorship, sessions, snap, grep a, show, watch, tail, serve, mcp,
		skill, skill show, instructions, instructions audit, instructions ablate, baton, baton list,
		shield last, shield list, shield show 1, shield show -- 1, shield search -- rm, shield -- ls, --help, --version,
		firewall --from 1a2b, install --dry-run, uninstall -h, doctor --fix --dry-run, mode off -dry-run, baton set --help`
	enforceWrites = `install, demo, skill install, skill uninstall, instructions apply, baton set a, baton clear, context --write,
		serve --export out, serve --export --dry-run, mcp --allow-run, shield -- rm a, shield -- rm --help a --dry-run, shield rm --dry-run,
		install --dry-run=false, baton set -- --dry-run, baton $verb, unheard-of`
	enforceChangesPolicy = `uninstall, import, mode off, firewall tax, firewall --clear, doctor --fix, repair auto, repair --undo`
)

func commandLines(list string) (lines []string) {
	for line := range strings.SplitSeq(list, ",") {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func TestTheEffectOfEachVerb(t *testing.T) {
	check := func(line string, readOnly bool, policyChange string) {
		if got := shell.WhyNotReadOnly("enforce "+line) == ""; got != readOnly {
			t.Errorf("enforce %s: read-only is %v", line, got)
		}
		if got := (shell.Command{Name: "enforce", Args: strings.Fields(line)}).PolicyChange(); got != policyChange {
			t.Errorf("enforce %s: the change of policy is %q, want %q", line, got, policyChange)
		}
	}
	for _, line := range commandLines(enforceReads) {
		check(line, true, "")
	}
	for _, line := range commandLines(enforceWrites) {
		check(line, false, "")
	}
	for _, line := range commandLines(enforceChangesPolicy) {
		check(line, false, line)
	}
}

func TestEachVerbHasItsEffectTested(t *testing.T) {
	tested := commandLines(enforceReads + "," + enforceWrites + "," + enforceChangesPolicy)
	var check func(parent string, listed []verbs.Verb)
	check = func(parent string, listed []verbs.Verb) {
		for _, verb := range listed {
			name := parent + verb.Name + " "
			for _, flag := range []string{"", verb.WriteFlag, verb.PolicyFlag} {
				if !slices.ContainsFunc(tested, func(line string) bool { return strings.HasPrefix(line+" ", name+flag) }) {
					t.Errorf("no case for enforce %s%s", name, flag)
				}
			}
			check(name, verb.Subcommands)
		}
	}
	for _, group := range verbs.Groups() {
		check("", group.Verbs)
	}
}
