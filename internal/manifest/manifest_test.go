package manifest

import (
	"strings"
	"testing"
)

func TestTasks(t *testing.T) {
	for _, c := range []struct {
		runner        Runner
		content, want string
		all           bool
	}{
		{Make(), "A := b:c\r\nB = x:y\r\nbuild \\\r\n test: dep # c\r\n\techo a: b\r\nlint::\r\n", "build test lint", true},
		{Make(), "include x.mk\nall:\n", "all", false},
		{Make(), "test-%:\n$(TOOLS):\n", "", false},
		{Just(), "set shell := ['sh']\nv := 'a:b'\nalias t := test\n@test *args='x':\n  go test\nbuild: test\n", "t test build", true},
		{Scripts(), `{"scripts":{"test:unit":"x","a":"y"}}`, "test:unit a", true},
		{Scripts(), `{"scripts":`, "", false},
	} {
		if names, all := c.runner.Tasks(c.content); strings.Join(names, " ") != c.want || all != c.all {
			t.Errorf("%q: got %q, %v", c.content, names, all)
		}
	}
}
