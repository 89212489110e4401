package cli

import (
	"flag"
	"maps"
	"strings"
	"testing"

	"enforce/internal/verbs"
)

// tableRows returns the verbs and subcommands by their full names.
func tableRows() map[string]verbs.Verb {
	rows := map[string]verbs.Verb{}
	for _, group := range verbs.Groups() {
		for _, verb := range group.Verbs {
			rows[verb.Name] = verb
			for _, subcommand := range verb.Subcommands {
				rows[verb.Name+" "+subcommand.Name] = subcommand
			}
		}
	}
	return rows
}

func TestEachVerbHasARowAndAnImplementation(t *testing.T) {
	rows := tableRows()
	implementations := new(app).implementations()
	for name := range maps.Keys(implementations) {
		if rows[name].Effect == verbs.Unknown {
			t.Errorf("%s has no row in internal/verbs, or no effect there", name)
		}
	}
	for name := range maps.Keys(rows) {
		if implementations[name] == nil {
			t.Errorf("%s has no implementation", name)
		}
	}
}

func TestTheTableAgreesWithTheFlags(t *testing.T) {
	rows := tableRows()
	for name, implement := range new(app).implementations() {
		row := rows[name]
		fs := implement().FlagSet
		for _, listed := range strings.Fields(row.WriteFlag + " " + row.PolicyFlag) {
			if fs.Lookup(strings.TrimPrefix(listed, "--")) == nil {
				t.Errorf("%s has no flag %s", name, listed)
			}
		}
		if row.Effect == verbs.ReadsOnly && row.WriteFlag+row.PolicyFlag == "" && !row.OperandsChangePolicy {
			if fs.Lookup("dry-run") != nil {
				t.Errorf("%s has --dry-run, but its row says that it changes nothing", name)
			}
			continue
		}
		var valueFlags []string
		fs.VisitAll(func(f *flag.Flag) {
			if !isSwitch(f) {
				valueFlags = append(valueFlags, "--"+f.Name)
			}
		})
		if want := strings.Join(valueFlags, " "); row.ValueFlags != want {
			t.Errorf("%s: ValueFlags is %q, want %q", name, row.ValueFlags, want)
		}
	}
}
