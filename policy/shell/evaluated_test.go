package shell_test

import (
	"testing"

	"enforce/policy/shell"
)

func TestLastEvaluated(t *testing.T) {
	for line, want := range map[string]string{
		`. ./a || true && eval 'ls -l' < /dev/null && pwd -P >| /tmp/x`: "ls -l",
		"eval \"$(direnv export bash)\"\n: && eval 'a\nb'":              "a\nb",
		`{ 'eval' 'first'; } && eval 'x && eval '"'"'y'"'"`:             "x && eval 'y'",
		`eval 'it'\''s'`:              "it's",
		`eval ls`:                     "ls",
		`eval 'a' && eval "b $known"`: "",
		`eval 'open`:                  "",
		`ls`:                          "",
	} {
		if got := shell.LastEvaluated(line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
