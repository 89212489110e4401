// Package exittrap cleans the output of a failed shell command, in a client that lets no hook change it.
//
// As a session starts, [Set] gives the client's shell a trap. When a command fails, the trap calls [Main], which
// rewrites the file that the client is about to read the output from. [Observe] then records whether that worked.
package exittrap

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/policy/shell"
)

//go:embed trap.sh
var script string

// A resumed session keeps the line that an earlier build wrote, so the script's name and the flag carry a format.
const (
	scriptName = "exit-trap-1.sh"
	// Flag is the first argument of an executable that the trap has started.
	Flag = "--exit-trap=1"
)

// A command can change any variable, so the trap is told the values that count.
const (
	// folderVariables are taken from the hook, since a shell's own start-up files may differ on them.
	folderVariables = "HOME XDG_CONFIG_HOME XDG_STATE_HOME"
	// switchVariables are taken as each shell starts, since a session can be resumed with others.
	switchVariables = "ENFORCE_MODE ENFORCE_PRIVATE_LINES ENFORCE_MASKS"
)

// Set is the check that gives the client's shell the trap.
func Set(e *event.Event, env *event.Env) event.Decision {
	client, ok := trappedClient(env)
	if !ok {
		return event.Decision{}
	}
	startupFile := client.StartupFile(env.Getenv)
	if startupFile == "" {
		return event.Decision{}
	}
	scriptFile := env.Project.StateDir + "/" + scriptName
	program := env.Project.User.Bin + "/" + agent.Hook{Kind: event.ToolFailed}.Program()
	line := startupLine(scriptFile, env.Project.StateDir+skillMark, program, variables(client, env.Getenv))
	if err := errors.Join(writeScript(scriptFile), appendOnce(startupFile, line)); err != nil {
		env.Faults = append(env.Faults, fmt.Errorf("set the exit trap: %w", err))
		return event.Decision{}
	}
	env.State.ExitTrap().Written = e.Time
	return event.Decision{}
}

// trappedClient returns the client if it needs the trap, and this hook can give it one.
func trappedClient(env *event.Env) (agent.ExitTrapClient, bool) {
	client, needsTrap := env.Client.(agent.ExitTrapClient)
	return client, needsTrap && Supported && env.Live && env.Project.StateDir != ""
}

// variables returns shell words of the form NAME=value.
func variables(client agent.ExitTrapClient, getenv func(string) string) (words []string) {
	for _, name := range append(strings.Fields(folderVariables), client.TrapVariables()...) {
		if value := getenv(name); value != "" {
			words = append(words, shell.QuoteWord(name+"="+value))
		}
	}
	for name := range strings.FieldsSeq(switchVariables) {
		words = append(words, `"`+name+"=${"+name+`-}"`)
	}
	return words
}

// startupLine loads the script in bash and zsh, and does nothing in another shell or once the script is gone.
// The script is a file of its own because the line becomes part of each command's entry in ps.
func startupLine(scriptFile, mark, program string, variables []string) string {
	quoted := shell.QuoteWord(scriptFile)
	return fmt.Sprintf(`[ -z "${BASH_VERSION-}${ZSH_VERSION-}" ] || [ ! -r %s ] || . %s %s %s %s %s`,
		quoted, quoted, shell.QuoteWord(mark), shell.QuoteWord(program), Flag, strings.Join(variables, " "))
}

func writeScript(file string) error {
	if present, err := os.ReadFile(file); err == nil && string(present) == script {
		return nil
	}
	if err := os.MkdirAll(path.Dir(file), 0o700); err != nil {
		return err
	}
	// It is synced, since a part of it would be a syntax error in every command.
	return disk.Replace(file, []byte(script), 0o600)
}

// appendOnce adds the line to a file, unless it is the last of ours there.
func appendOnce(file, line string) error {
	present, err := os.ReadFile(file)
	if err != nil && !disk.Missing(err) {
		return err
	}
	latest := ""
	addition := line + "\n"
	for existing := range strings.Lines(string(present)) {
		if strings.Contains(existing, Flag) {
			latest = existing
		}
	}
	if latest == addition {
		return nil
	}
	if len(present) > 0 && present[len(present)-1] != '\n' {
		addition = "\n" + addition
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(addition)
	return errors.Join(err, f.Close())
}
