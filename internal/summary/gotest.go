package summary

import (
	"strings"

	"enforce/internal/failure"
)

// What is remembered of the tests that have not reported yet.
const maxTests, maxLogged = 500, 8

// goTests follows "go test -v", which prints what a test logs as it happens and
// that the test failed only later, perhaps hundreds of lines on.
type goTests struct {
	verbose bool
	current string
	logged  map[string][]line
}

// add returns, for a line that says a test failed, what that test logged.
func (g *goTests) add(n int, text string) []line {
	if !g.verbose {
		if i := strings.IndexByte(text, '='); i < 0 || !strings.HasPrefix(text[i:], "=== RUN ") {
			return nil
		}
		g.verbose = true
	}
	body := failure.CleanLine(text)
	if !strings.HasPrefix(body, "=== ") && !strings.HasPrefix(body, "--- ") {
		if kept := g.logged[g.current]; g.current != "" && len(kept) < maxLogged && (kept != nil || len(g.logged) < maxTests && strings.Contains(body, ".go:")) {
			if g.logged == nil {
				g.logged = map[string][]line{}
			}
			g.logged[g.current] = append(kept, line{n, strings.Clone(text)})
		}
		return nil
	}
	verb, rest, _ := strings.Cut(body[len("=== "):], " ")
	name, _, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	switch verb {
	case "RUN", "CONT", "NAME":
		g.current = strings.Clone(name)
	case "PASS:", "SKIP:", "FAIL:":
		logged := g.logged[name]
		delete(g.logged, name)
		g.current = ""
		if verb == "FAIL:" {
			return logged
		}
	}
	return nil
}
