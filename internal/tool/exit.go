package tool

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"enforce/internal/text"
)

// timedOut is the exit code that timeout(1) gives, for a client that gives none.
const timedOut = 124

// Failed reports whether an exit code means that a command failed. It does not
// when the last program says "no" with 1: no match, the files differ, false.
func Failed(command string, code int) bool {
	const longest = 8 << 10 // which bounds the parser's depth
	if code != 1 || len(command) > longest {
		return code != 0
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return err != nil || len(file.Stmts) == 0 || !asks(file.Stmts[len(file.Stmts)-1])
}

func asks(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.BinaryCmd: // "test -f x && cat x" can end at either side
		return asks(cmd.Y) || cmd.Op == syntax.AndStmt && asks(cmd.X) && onlyPrints(cmd.Y)
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			return false
		}
		name := path.Base(cmd.Args[0].Lit())
		if name == "git" && len(cmd.Args) > 1 {
			return text.Listed("grep diff check-ignore", cmd.Args[1].Lit())
		}
		return text.Listed("grep egrep fgrep rg ag diff cmp test [ pgrep which", name)
	}
	return false
}

func onlyPrints(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && text.Listed("echo printf cat sed head tail ls", call.Args[0].Lit())
}
