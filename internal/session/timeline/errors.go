package timeline

import (
	"strings"

	"enforce/internal/failure"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// Kinds of error, by what it takes to get past them.
const (
	MissingCommand = "missing command"
	MissingPackage = "missing dependency"
	MissingFile    = "missing file"
	Permission     = "permission"
	Network        = "network"
	Timeout        = "timeout"
	BadArguments   = "wrong arguments"
	RejectedEdit   = "rejected edit"
	FailingCheck   = "failing test or build"
	OtherError     = "error"
)

func errorKind(e *Entry) privacy.Text {
	line := strings.ToLower(e.Failure.KeyLine.String())
	has := func(words ...string) bool { return text.ContainsAny(line, words...) }
	switch {
	case e.Action == tool.Write:
		return RejectedEdit
	case e.IsRunner && failure.Classify(e.Failure.KeyLine.String()).Level == failure.TestFailed: // a test's own message may say anything
		return FailingCheck
	case MissingCommandName(e.Failure.KeyLine.String()) != "", has("executable file not found"):
		return MissingCommand
	case has("no module named", "cannot find module", "no required module", "cannot find package", "missing go.sum"):
		return MissingPackage
	case has("permission denied", "operation not permitted", "eacces", "read-only file system"):
		return Permission
	case has("could not resolve host", "connection refused", "econnrefused", "enotfound",
		"error connecting", "no such host", "network is unreachable"):
		return Network
	case has("timed out", "deadline exceeded"):
		return Timeout
	case has("no such file", "does not exist", "enoent", "did not match any file", "no matches found"):
		return MissingFile
	case has("unknown flag", "unknown option", "unrecognized ", "invalid option", "illegal option",
		"unknown command", "missing script", "usage: ", "inputvalidationerror"):
		return BadArguments
	case e.IsRunner:
		return FailingCheck
	}
	return OtherError
}
