package mcp

import (
	"context"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"enforce/internal/agents"
	"enforce/internal/report/spend"
)

// addReadOnlyTools adds the tools that change nothing. Read-only mode goes by their names, so each starts with a verb
// such as get, search, show or read.
func (s *server) addReadOnlyTools() {
	addReadOnlyTool[recapArgs](s, "get_recap",
		"The hand-off note and the end of this project's latest conversation, word for word. Use it to pick up earlier work.")
	addReadOnlyTool[searchArgs](s, "search_sessions",
		"Search what was said in past sessions. Hits name the session and turn for show_session.")
	addReadOnlyTool[showSessionArgs](s, "show_session",
		"A session's conversation, word for word.")
	addReadOnlyTool[reportArgs](s, "get_report",
		"A report from the agents' logs. sessions lists them, oldest first; usage, stats, digest: cost and time; "+
			"receipt, rca, changes: one session's cost, faults, edits; blame: which session wrote a line; friction: repeated mistakes; "+
			"log: what the hooks denied; baton: hand-off notes.")
	addReadOnlyTool[doctorArgs](s, "get_doctor_findings",
		"What in this repository wastes context, and what to do first.")
	addReadOnlyTool[contextPackArgs](s, "get_context_pack",
		"A short map of the repository: layout, build and test commands, key files.")
	addReadOnlyTool[verdictArgs](s, "get_verdict",
		"Whether enforce would deny a read of a path or a shell command, and by which rule. Nothing is run.")
	addReadOnlyTool[savedOutputArgs](s, "read_saved_output",
		"Long command output that was summarised is saved. "+
			"Search it, or read lines of it, instead of running the command again. With no arguments, lists it.")
}

// readOnlyArgs is the arguments of a tool that changes nothing.
type readOnlyArgs interface {
	commandLine() *commandLine
	offset() int
}

func addReadOnlyTool[In readOnlyArgs](s *server, name, description string) {
	tool := &sdk.Tool{
		Name: name, Description: description, InputSchema: schemaOf[In](),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)},
	}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		l := in.commandLine()
		if l.err != nil {
			return nil, nil, l.err
		}
		o := s.execute(ctx, l.args(), true, in.offset(), readOnlyTimeout)
		if l.exitsOneOnNoMatch && o.code == 1 && o.stdout.total > 0 { // it says that nothing matches
			o.code = 0
		}
		return o.result(o.stdout.continuationNote()), nil, nil
	})
}

// schemaOf adds to a type's schema the values that its fields may take, which the SDK then checks.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // the types are this package's own
	}
	maximums := map[string]float64{
		"byte_offset": 1 << 30, "bytes": 100_000, "budget": 25_000, "turns": maxTurns,
		"limit": 200, "context": 10, "from": 1e6, "timeout": maxTimeout,
	}
	for name, field := range schema.Properties {
		if name == "target" {
			field.Description = targetDescription
		}
		if name == "agent" {
			names := agents.Names(agents.All())
			last := len(names) - 1
			field.Description = strings.Join(names[:last], ", ") + " or " + names[last]
		}
		if field.Type == "integer" {
			field.Minimum, field.Maximum = new(0.0), new(maximums[name])
		}
		for _, value := range map[string][]string{"report": reports(), "by": strings.Fields(spend.Groupings)}[name] {
			field.Enum = append(field.Enum, value)
		}
	}
	return schema
}
