package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// pagingArgs lets a result that was cut be continued, as the note at the cut explains.
// A plain "offset" would be taken for a line's number, as in the clients' read tools.
type pagingArgs struct {
	Offset int `json:"byte_offset,omitempty"`
}

func (p pagingArgs) offset() int { return p.Offset }

// sessionFilterArgs is which sessions are meant.
type sessionFilterArgs struct {
	Since string `json:"since,omitempty" jsonschema:"such as 7d or 2027-01-31"`
	Agent string `json:"agent,omitempty"`
	All   bool   `json:"all,omitempty" jsonschema:"cover every project"`
}

func (s sessionFilterArgs) verb(words string) *commandLine {
	return verb(words).option("since", s.Since).option("agent", s.Agent).switchIf(s.All, "all")
}

type recapArgs struct {
	Bytes  int  `json:"bytes,omitempty" jsonschema:"default 4000"`
	Family bool `json:"family,omitempty" jsonschema:"also look in worktrees and related sibling folders"`
	pagingArgs
}

func (r recapArgs) commandLine() *commandLine {
	return verb("snap").number("bytes", r.Bytes).switchIf(r.Family, "family")
}

type searchArgs struct {
	Pattern    string `json:"pattern" jsonschema:"Go regexp"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Literal    bool   `json:"literal,omitempty"`
	Context    int    `json:"context,omitempty"`
	Tools      bool   `json:"tools,omitempty" jsonschema:"search tool calls and results too"`
	Limit      int    `json:"limit,omitempty"`
	sessionFilterArgs
	pagingArgs
}

func (s searchArgs) commandLine() *commandLine {
	l := s.verb("grep")
	l.exitsOneOnNoMatch = true
	l.switchIf(s.IgnoreCase, "i").switchIf(s.Literal, "F").switchIf(s.Tools, "tools")
	return l.number("C", s.Context).number("limit", s.Limit).operand(s.Pattern)
}

// maxTurns keeps a call from loading all of a long session.
const maxTurns = 20

type showSessionArgs struct {
	Session string `json:"session,omitempty" jsonschema:"a prefix of its id; default the latest, likely your own"`
	From    int    `json:"from,omitempty" jsonschema:"the first turn to show; without it, the last turns"`
	Turns   int    `json:"turns,omitempty" jsonschema:"how many; default 3"`
	Tools   bool   `json:"tools,omitempty" jsonschema:"include tool calls and results in full"`
	pagingArgs
}

func (c showSessionArgs) commandLine() *commandLine {
	l := verb("show").switchIf(c.Tools, "tools").operand(c.Session)
	turns := cmp.Or(c.Turns, 3)
	if c.From == 0 {
		return l.number("turns", turns)
	}
	return l.option("turn", fmt.Sprintf("%d-%d", c.From, c.From+turns-1))
}

func reports() []string {
	return strings.Fields("sessions usage stats digest receipt rca changes blame friction backtest authorship instructions log baton")
}

const targetDescription = "a session id for receipt, rca, changes (default the latest) and log; PATH[:LINE] for blame"

type reportArgs struct {
	Report string `json:"report"`
	Target string `json:"target,omitempty"` // see targetDescription
	By     string `json:"by,omitempty" jsonschema:"for usage"`
	sessionFilterArgs
	pagingArgs
}

func (r reportArgs) commandLine() *commandLine {
	if !slices.Contains(reports(), r.Report) {
		return &commandLine{err: errors.New("report must be one of: " + strings.Join(reports(), ", "))}
	}
	subcommands := map[string]string{"instructions": " audit", "baton": " list"}
	l := r.verb(r.Report+subcommands[r.Report]).option("by", r.By)
	if r.Report == "log" {
		return l.option("session", r.Target)
	}
	return l.operand(r.Target)
}

type doctorArgs struct{ pagingArgs }

func (doctorArgs) commandLine() *commandLine { return verb("doctor") }

type contextPackArgs struct {
	Scope  string `json:"scope,omitempty" jsonschema:"a folder, or a word such as auth"`
	Budget int    `json:"budget,omitempty" jsonschema:"in tokens"`
	pagingArgs
}

func (c contextPackArgs) commandLine() *commandLine {
	return verb("context").number("budget", c.Budget).operand(c.Scope)
}

type verdictArgs struct {
	Path    string `json:"path,omitempty"`
	Command string `json:"command,omitempty"`
}

func (verdictArgs) offset() int { return 0 }

func (c verdictArgs) commandLine() *commandLine {
	if (c.Path == "") == (c.Command == "") {
		return &commandLine{err: errors.New("give a path or a command")}
	}
	return verb("check").option("command", c.Command).operand(c.Path)
}

type savedOutputArgs struct {
	Search string `json:"search,omitempty" jsonschema:"plain text; lower case matches either case"`
	ID     string `json:"id,omitempty" jsonschema:"'3' for 3.log, or 'last'"`
	Lines  string `json:"lines,omitempty" jsonschema:"such as 120:180"`
	Limit  int    `json:"limit,omitempty" jsonschema:"of hits"`
	pagingArgs
}

func (s savedOutputArgs) commandLine() *commandLine {
	switch {
	case s.Search != "" && s.Lines != "":
		return &commandLine{err: errors.New("give search or lines, not both")}
	case s.Search != "":
		return verb("shield search").option("id", s.ID).number("limit", s.Limit).operand(s.Search)
	case s.Limit > 0:
		return &commandLine{err: errors.New(`limit goes with search; to read a part, give lines, such as "120:180"`)}
	case s.ID != "" || s.Lines != "":
		return verb("shield show").option("lines", s.Lines).operand(cmp.Or(s.ID, "last"))
	}
	return verb("shield list")
}
