package summary

import (
	"strings"

	"enforce/internal/failure"
)

// What is remembered of the tests that have not reported yet.
const maxTests, maxLogged = 500, 8

// goTestLogs follows "go test -v", which prints what a test logs as it happens and
// that the test failed only later, perhaps hundreds of lines on.
type goTestLogs struct {
	verbose bool
	current string
	logged  map[string][]numberedLine
}

// add returns, for a line that says a test failed, what that test logged.
func (g *goTestLogs) add(n int, text string) []numberedLine {
	if !g.verbose {
		if i := strings.IndexByte(text, '='); i < 0 || !strings.HasPrefix(text[i:], "=== RUN ") {
			return nil
		}
		g.verbose = true
	}
	body := failure.CleanLine(text)
	if !strings.HasPrefix(body, "=== ") && !strings.HasPrefix(body, "--- ") {
		g.keep(numberedLine{n, text}, body)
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

// keep remembers a line for the current test. Its first must name a Go file.
func (g *goTestLogs) keep(l numberedLine, body string) {
	kept := g.logged[g.current]
	if g.current == "" || len(kept) >= maxLogged {
		return
	}
	if kept == nil && (len(g.logged) >= maxTests || !strings.Contains(body, ".go:")) {
		return
	}
	if g.logged == nil {
		g.logged = map[string][]numberedLine{}
	}
	g.logged[g.current] = append(kept, numberedLine{l.n, strings.Clone(l.text)})
}
