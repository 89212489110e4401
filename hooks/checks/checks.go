// Package checks finds the list of checks for any kind of event.
//
// Each list is a package of its own, so that a hook's executable links only the checks of its event.
// This package links them all, and is for replays and tests.
package checks

import (
	"enforce/hooks/checks/aftertool"
	"enforce/hooks/checks/beforecompact"
	"enforce/hooks/checks/beforetool"
	"enforce/hooks/checks/prompt"
	"enforce/hooks/checks/sessionstart"
	"enforce/hooks/checks/toolfailed"
	"enforce/hooks/event"
)

// For returns the checks that the hook for a kind of event runs.
func For(kind event.Kind) []event.Check {
	switch kind {
	case event.BeforeTool:
		return beforetool.Checks()
	case event.AfterTool:
		return aftertool.Checks()
	case event.ToolFailed:
		return toolfailed.Checks()
	case event.Prompt:
		return prompt.Checks()
	case event.BeforeCompact:
		return beforecompact.Checks()
	case event.SessionStart:
		return sessionstart.Checks()
	}
	return nil
}
