//go:build e2e

package e2e

import (
	"strings"

	"enforce/internal/disk"
)

// expect checks a character for each step: "D" denied, "A" advised, "." left alone.
func (s *shop) expect(want string, steps ...*step) {
	s.T.Helper()
	got := ""
	for _, step := range steps {
		switch {
		case step.denied():
			got += "D"
		case step.advised():
			got += "A"
		case step.result == "":
			got += "?"
		default:
			got += "."
		}
	}
	if got != want {
		s.T.Errorf("got %s, want %s", got, want)
		for _, step := range steps {
			s.T.Logf("%s %v: %.400s", step.tool, step.input, step.seen())
		}
	}
}

func (s *shop) contains(text string, parts ...string) {
	s.T.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.T.Errorf("%q is missing from:\n%.6000s", part, text)
		}
	}
}

func (s *shop) lacks(text string, parts ...string) {
	s.T.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			s.T.Errorf("%q should not be in:\n%.6000s", part, text)
		}
	}
}

func (s *shop) expectCount(want int, text, part string) {
	s.T.Helper()
	if got := strings.Count(text, part); got != want {
		s.T.Errorf("%q is there %d times, want %d:\n%.6000s", part, got, want, text)
	}
}

func (s *shop) absent(names ...string) {
	s.T.Helper()
	for _, name := range names {
		if disk.Exists(disk.OS{}, s.Path(name)) {
			s.T.Errorf("%s was written", name)
		}
	}
}

// expectTold checks what enforce said at each step: the given text, or for "" nothing.
func (s clientShop) expectTold(steps []*step, want ...string) {
	s.T.Helper()
	for i, step := range steps {
		if said := strings.Contains(step.result, "enforce"); said != (want[i] != "") || !strings.Contains(step.result, want[i]) {
			s.T.Errorf("step %d, %v: want %q in:\n%.1500s", i, step.input, want[i], step.result)
		}
	}
}
