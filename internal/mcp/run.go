package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// In seconds.
const defaultTimeout, maxTimeout = 120, 1800

type runArgs struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"in seconds; default 120"`
}

func (s *server) addRunTool() {
	tool := &sdk.Tool{
		Name: "run_shielded", InputSchema: schemaOf[runArgs](),
		Description: "Run a bash command in the project, with no input, and get its exit code and a summary of its output. " +
			"All of that is saved for read_saved_output. What it leaves running is killed.",
	}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in runArgs) (*sdk.CallToolResult, any, error) {
		command := strings.TrimSpace(in.Command)
		if command == "" || command[0] == '-' || command[0] == '+' { // which bash would take for its own options
			return nil, nil, errors.New("give a command")
		}
		if refusal := s.Refusal(command); refusal != "" {
			return nil, nil, errors.New(refusal.String())
		}
		args := verb("shield").operand("bash").operand("-c").operand(command).args()
		o := s.execute(ctx, args, false, 0, time.Duration(cmp.Or(in.Timeout, defaultTimeout))*time.Second)
		last := fmt.Sprintf("Exit code %d", o.code)
		if _, left := o.stdout.rest(); left > 0 { // which happens only if the output could not be saved
			last = fmt.Sprintf("[Cut, with %d bytes left. To see the end, pipe the command into tail.]\n%s", left, last)
		}
		return o.result(last), nil, nil
	})
}
