package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"enforce/internal/agents"
	"enforce/internal/report/spend"
	"enforce/internal/text"
)

// addLooks adds the tools that change nothing. Read-only mode goes by their names, so each starts with a verb for looking.
func (s *server) addLooks() {
	addLook[recap](s, "get_recap", "The hand-off note and the end of this project's latest conversation, word for word. Use it to pick up earlier work.")
	addLook[search](s, "search_sessions", "Search what was said in past sessions. Hits name the session and turn for show_session.")
	addLook[conversation](s, "show_session", "A session's conversation, word for word.")
	addLook[anyReport](s, "get_report", "A report from the agents' logs. sessions lists them, oldest first; usage, stats, digest: cost and time; "+
		"receipt, rca, changes: one session's cost, faults, edits; blame: which session wrote a line; friction: repeated mistakes; "+
		"log: what the hooks denied; baton: hand-off notes.")
	addLook[doctor](s, "get_doctor_findings", "What in this repository wastes context, and what to do first.")
	addLook[contextPack](s, "get_context_pack", "A short map of the repository: layout, build and test commands, key files.")
	addLook[check](s, "get_verdict", "Whether enforce would deny a read of a path or a shell command, and by which rule. Nothing is run.")
	addLook[savedOutput](s, "read_saved_output", "Long command output that was summarised is saved. Search it, or read lines of it, instead of running the command again. "+
		"With no arguments, lists it.")
}

// look is the arguments of a tool that changes nothing.
type look interface {
	line() *line
	offset() int
}

func addLook[In look](s *server, name, description string) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schemaOf[In](), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		l := in.line()
		if l.refused != nil {
			return nil, nil, l.refused
		}
		o, last := s.execute(ctx, l.args(), true, in.offset(), lookTimeout), ""
		if l.searches && o.code == 1 && o.stdout.total > 0 { // it says that nothing matches
			o.code = 0
		}
		if next, left := o.stdout.rest(); left > 0 {
			size := text.Size(left)
			if left > farBeyond {
				size = "over " + text.Size(farBeyond)
			}
			last = fmt.Sprintf("[Cut, with %s left. Ask for less, or repeat the call with byte_offset %d.]", size, next)
		} else if in.offset() > 0 && in.offset() >= o.stdout.total {
			last = fmt.Sprintf("[The result has only %d bytes.]", o.stdout.total)
		}
		return o.result(last), nil, nil
	})
}

// schemaOf adds to a type's schema the values that its fields may take, which the SDK then checks.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the types are this package's own
	}
	most := map[string]float64{"byte_offset": 1 << 30, "bytes": 100_000, "budget": 25_000, "turns": maxTurns, "limit": 200, "context": 10, "from": 1e6, "timeout": maxTimeout}
	for name, field := range schema.Properties {
		if name == "agent" {
			names := agents.Names(agents.All())
			last := len(names) - 1
			field.Description = strings.Join(names[:last], ", ") + " or " + names[last]
		}
		if field.Type == "integer" {
			field.Minimum, field.Maximum = new(0.0), new(most[name])
		}
		for _, value := range map[string][]string{"report": reports(), "by": strings.Fields(spend.Groupings)}[name] {
			field.Enum = append(field.Enum, value)
		}
	}
	return schema
}

// paged lets a result that was cut be continued. The cut explains it. A plain "offset" would be taken for a line's number, as in the clients' read tools.
type paged struct {
	Offset int `json:"byte_offset,omitempty"`
}

func (p paged) offset() int { return p.Offset }

// scope is which sessions are meant.
type scope struct {
	Since string `json:"since,omitempty" jsonschema:"such as 7d or 2027-01-31"`
	Agent string `json:"agent,omitempty"`
	All   bool   `json:"all,omitempty" jsonschema:"cover every project"`
}

func (s scope) verb(words string) *line {
	return verb(words).text("since", s.Since).text("agent", s.Agent).when(s.All, "all")
}

type recap struct {
	Bytes  int  `json:"bytes,omitempty" jsonschema:"default 4000"`
	Family bool `json:"family,omitempty" jsonschema:"also look in worktrees and related sibling folders"`
	paged
}

func (r recap) line() *line {
	return verb("snap").number("bytes", r.Bytes).when(r.Family, "family")
}

type search struct {
	Pattern    string `json:"pattern" jsonschema:"Go regexp"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Literal    bool   `json:"literal,omitempty"`
	Context    int    `json:"context,omitempty"`
	Tools      bool   `json:"tools,omitempty" jsonschema:"search tool calls and results too"`
	Limit      int    `json:"limit,omitempty"`
	scope
	paged
}

func (s search) line() *line {
	l := s.verb("grep")
	l.searches = true
	return l.when(s.IgnoreCase, "i").when(s.Literal, "F").number("C", s.Context).when(s.Tools, "tools").number("limit", s.Limit).operand(s.Pattern)
}

// maxTurns keeps a call from loading all of a long session.
const maxTurns = 20

type conversation struct {
	Session string `json:"session,omitempty" jsonschema:"a prefix of its id; default the latest, likely your own"`
	From    int    `json:"from,omitempty" jsonschema:"the first turn to show; without it, the last turns"`
	Turns   int    `json:"turns,omitempty" jsonschema:"how many; default 3"`
	Tools   bool   `json:"tools,omitempty" jsonschema:"include tool calls and results in full"`
	paged
}

func (c conversation) line() *line {
	l, turns := verb("show").when(c.Tools, "tools").operand(c.Session), cmp.Or(c.Turns, 3)
	if c.From == 0 {
		return l.number("turns", turns)
	}
	return l.text("turn", fmt.Sprintf("%d-%d", c.From, c.From+turns-1))
}

func reports() []string {
	return strings.Fields("sessions usage stats digest receipt rca changes blame friction backtest authorship instructions log baton")
}

type anyReport struct {
	Report string `json:"report"`
	Target string `json:"target,omitempty" jsonschema:"a session id for receipt, rca, changes (default the latest) and log; PATH[:LINE] for blame"`
	By     string `json:"by,omitempty" jsonschema:"for usage"`
	scope
	paged
}

func (r anyReport) line() *line {
	if !slices.Contains(reports(), r.Report) {
		return &line{refused: errors.New("report must be one of: " + strings.Join(reports(), ", "))}
	}
	l := r.verb(cmp.Or(map[string]string{"instructions": "instructions audit", "baton": "baton list"}[r.Report], r.Report)).text("by", r.By)
	if r.Report == "log" {
		return l.text("session", r.Target)
	}
	return l.operand(r.Target)
}

type doctor struct{ paged }

func (doctor) line() *line { return verb("doctor") }

type contextPack struct {
	Scope  string `json:"scope,omitempty" jsonschema:"a folder, or a word such as auth"`
	Budget int    `json:"budget,omitempty" jsonschema:"in tokens"`
	paged
}

func (c contextPack) line() *line {
	return verb("context").number("budget", c.Budget).operand(c.Scope)
}

type check struct {
	Path    string `json:"path,omitempty"`
	Command string `json:"command,omitempty"`
}

func (check) offset() int { return 0 }

func (c check) line() *line {
	if (c.Path == "") == (c.Command == "") {
		return &line{refused: errors.New("give a path or a command")}
	}
	return verb("check").text("command", c.Command).operand(c.Path)
}

type savedOutput struct {
	Search string `json:"search,omitempty" jsonschema:"plain text; lower case matches either case"`
	ID     string `json:"id,omitempty" jsonschema:"'3' for 3.log, or 'last'"`
	Lines  string `json:"lines,omitempty" jsonschema:"such as 120:180"`
	Limit  int    `json:"limit,omitempty" jsonschema:"of hits"`
	paged
}

func (s savedOutput) line() *line {
	switch {
	case s.Search != "" && s.Lines != "":
		return &line{refused: errors.New("give search or lines, not both")}
	case s.Search != "":
		return verb("shield search").text("id", s.ID).number("limit", s.Limit).operand(s.Search)
	case s.Limit > 0:
		return &line{refused: errors.New(`limit goes with search; to read a part, give lines, such as "120:180"`)}
	case s.ID != "" || s.Lines != "":
		return verb("shield show").text("lines", s.Lines).operand(cmp.Or(s.ID, "last"))
	}
	return verb("shield list")
}
