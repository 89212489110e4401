package tool

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"enforce/internal/text"
)

// ExitTimedOut is the exit code that timeout(1) gives, for a client that gives none.
const ExitTimedOut = 124

// Failed reports whether an exit code means that a command failed. It does not
// when the last program says "no" with 1: no match, the files differ, false.
func Failed(command string, code int) bool {
	const longest = 8 << 10 // which bounds the parser's depth
	if code != 1 || len(command) > longest {
		return code != 0
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return err != nil || !lastAnswersWithExit(file.Stmts)
}

func lastAnswersWithExit(stmts []*syntax.Stmt) bool {
	return len(stmts) > 0 && answersWithExit(stmts[len(stmts)-1])
}

// answersWithExit reports whether a statement's exit code of 1 is an answer of "no".
func answersWithExit(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.TestClause:
		return true
	case *syntax.Subshell:
		return lastAnswersWithExit(cmd.Stmts)
	case *syntax.Block:
		return lastAnswersWithExit(cmd.Stmts)
	case *syntax.BinaryCmd: // "test -f x && cat x" can end at either side
		return answersWithExit(cmd.Y) || cmd.Op == syntax.AndStmt && answersWithExit(cmd.X) && onlyPrints(cmd.Y)
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && programAnswersWithExit(path.Base(cmd.Args[0].Lit()), cmd.Args[1:])
	}
	return false
}

func programAnswersWithExit(name string, args []*syntax.Word) bool {
	for ; name == "git" && len(args) > 0; args = args[1:] {
		arg := args[0].Lit()
		switch {
		case text.Listed("-C -c", arg) && len(args) > 1:
			args = args[1:]
		case !strings.HasPrefix(arg, "-"):
			return text.Listed("grep diff check-ignore merge-base", arg)
		}
	}
	if name == "command" {
		return len(args) > 0 && args[0].Lit() == "-v"
	}
	return text.Listed("grep egrep fgrep rg ag diff cmp test [ pgrep which type lsof", name)
}

func onlyPrints(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && text.Listed("echo printf cat sed head tail ls", call.Args[0].Lit())
}
