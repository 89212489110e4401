package exittrap

import (
	"errors"
	"os"
	"strings"
	"time"

	"enforce/hooks"
	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/agents"
)

// Called reports whether the trap, and not the client, has started this executable.
func Called() bool { return len(os.Args) > 1 && os.Args[1] == Flag }

// Main runs checks that rewrite a result on the output of the shell that is ending, and exits 0 whatever happens.
// After the flag come NAME=value for each variable, the folder in which the shell began, and the line that it ran.
func Main(checks ...event.Check) {
	args := os.Args[2:]
	if len(args) < 2 {
		os.Exit(0)
	}
	last := len(args) - 1
	// A write must be over before the runner's deadline ends the process.
	s := &exitingShell{variables: args[:last-1], dir: args[last-1], line: args[last], writeBy: time.Now().Add(hooks.Deadline - time.Second)}
	process := hooks.System()
	process.Agent = ""
	process.Getenv = s.getenv
	process.Source = s.failure
	process.Stdout = s
	hooks.MainIn(process, event.ToolFailed, append(checks, s.recordRun)...)
}

// exitingShell stands in for a hook's input and output.
type exitingShell struct {
	variables []string
	dir, line string
	writeBy   time.Time
	// output is nil unless the client's file was recognised.
	output *outputFile
}

func (s *exitingShell) getenv(name string) string {
	for _, variable := range s.variables {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// failure returns the event that the client is about to report.
func (s *exitingShell) failure(host agent.Host) (agent.Adapter, *event.Event, error) {
	client := agents.For("").(agent.ExitTrapClient).InTrap()
	e := client.Failure(s.line, s.dir, host)
	output, err := findOutput(func(path string) bool { return client.IsOutputFile(path, host) })
	if output != nil {
		s.output, e.Result.Output = output, output.head
	}
	return client, e, err
}

// Write takes the runner's answer, which is the new output.
func (s *exitingShell) Write(cleaned []byte) (int, error) {
	if time.Now().After(s.writeBy) {
		return 0, errors.New("a failed command's output is left as it was: cleaning it took too long")
	}
	return len(cleaned), s.output.replaceHead(cleaned)
}
