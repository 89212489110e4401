package report

import (
	"strings"
	"unicode"

	"enforce/internal/text"
)

// resolved reports whether the log shows a way past the failure at i: the same call
// worked later, or after something had changed, one that does the same job.
func (s *story) resolved(i int) bool {
	failed := &s.beats[i]
	// A failing check needs a change before the success of another says anything about it.
	changed := errorKind(failed) != FailingCheck
	for j := i + 1; j < len(s.beats); j++ {
		b := &s.beats[j]
		changed = changed || b.edits
		switch {
		case !b.worked() || b.echoes:
		case b.id == failed.id, failed.runner && b.core.Contains(failed.core):
			return true
		case !changed:
		case b.family == failed.family && b.tool == failed.tool && b.subject == failed.subject, failed.runner && b.runner && vouches(b, failed):
			return true
		}
		changed = changed || b.acts && b.family != failed.family // it may have been a formatter or an install
	}
	return false
}

// A purpose is what a runner is for, going by the words of its command.
type purpose int

const (
	tests purpose = 1 << iota
	lints
	builds
)

func purposeOf(command string) (p purpose) {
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

// vouches reports whether one runner's success stands for another's. Any shows that the code
// builds, but a build or a linter says nothing of the tests. One such as `make check` may do it all.
func vouches(passed, failed *beat) bool {
	needed := purposeOf(failed.family.String()) &^ builds
	return needed == 0 || passed.purposes == 0 || needed&passed.purposes != 0
}
