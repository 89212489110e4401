package timeline

import (
	"strings"
	"unicode"

	"enforce/internal/text"
)

// Resolved reports whether the log shows a way past the failure at i: the same call
// worked later, or after something had changed, one that does the same job.
func (t *Timeline) Resolved(i int) bool {
	failed := &t.Entries[i]
	// A failing check needs a change before the success of another says anything about it.
	changed := errorKind(failed) != FailingCheck
	for j := i + 1; j < len(t.Entries); j++ {
		e := &t.Entries[j]
		changed = changed || e.EditsFiles
		switch {
		case !e.Succeeded() || e.repeatsError:
		case e.callHash == failed.callHash, failed.IsRunner && e.Command.Contains(failed.Command):
			return true
		case !changed:
		case e.CommandName == failed.CommandName && e.toolName == failed.toolName && e.file == failed.file,
			failed.IsRunner && e.IsRunner && coversPurpose(e, failed):
			return true
		}
		changed = changed || e.hasEffects && e.CommandName != failed.CommandName // it may have been a formatter or an install
	}
	return false
}

// runnerPurpose is what a runner is for, going by the words of its command.
type runnerPurpose int

const (
	tests runnerPurpose = 1 << iota
	lints
	builds
)

func purposeOf(command string) (p runnerPurpose) {
	for _, word := range strings.FieldsFunc(command, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch {
		case text.Listed("test tests pytest unittest jest vitest mocha rspec phpunit ctest nextest gotestsum tox e2e", word):
			p |= tests
		case text.Listed("lint eslint oxlint stylelint ruff flake pylint clippy rubocop biome staticcheck shellcheck", word):
			p |= lints
		case text.Listed("build compile vet tsc typecheck mypy pyright fmt format prettier black install sync", word):
			p |= builds
		}
	}
	return p
}

// coversPurpose reports whether one runner's success shows that another would pass. Any success shows that the code
// builds, but a build or a linter says nothing of the tests. A runner of no known purpose, such as `make check`, may do it all.
func coversPurpose(passed, failed *Entry) bool {
	needed := purposeOf(failed.CommandName.String()) &^ builds
	return needed == 0 || passed.purposes == 0 || needed&passed.purposes != 0
}
