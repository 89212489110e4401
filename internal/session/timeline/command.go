package timeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"enforce/internal/failure"
	"enforce/internal/text"
	"enforce/policy/shell"
)

const (
	// subcommandPrograms do different jobs depending on their first operand.
	subcommandPrograms = "git gh glab go cargo npm pnpm yarn bun deno make gmake just task mise turbo nx " +
		"uv poetry pipenv pdm hatch pip pip3 bundle rake gem composer docker podman kubectl helm terraform " +
		"dotnet swift mix mvn mvnw gradle gradlew bazel brew apt apt-get npx bunx pnpx uvx ruff golangci-lint"
	// nestingSubcommands are the verbs after which another word says what is done.
	nestingSubcommands = "run run-script exec dlx x compose mod tool pip"
	// optionsWithValue are the options of those programs whose value is a word of its own.
	optionsWithValue = "-C -f -F -w -R --file --prefix --filter --workspace --dir --directory --cwd --project --package --with --repo"
)

// commandName names the command that a command line is about, without what varies
// from run to run, and reports whether that is a runner. An error line that names one of the commands decides for it.
func commandName(script *shell.Script, errorLine string) (name string, runner bool) {
	commands := slices.DeleteFunc(slices.Clone(script.Mutating), func(c shell.Command) bool {
		return c.Name == "" || text.Listed("export local declare source . mkdir", c.Name)
	})
	if len(commands) == 0 {
		for _, part := range script.ShownPrograms {
			commands = append(commands, *part.Command)
		}
	}
	missing := MissingCommandName(errorLine)
	best := shell.Command{Name: missing}
	most := 0
	for _, c := range commands {
		role := failure.KindOfCommand(c.Name, c.Args)
		score := [...]int{failure.Other: 1, failure.LogViewer: 1, failure.ProjectScript: 2, failure.BuildOrTest: 3}[role]
		if base := path.Base(c.Name); base == missing || text.HasAnyPrefix(errorLine, base+": ", c.Name+": ") {
			score = 4
		} else if base == "git" && isGitError(errorLine) {
			score = 4
			if most < 4 { // the first git command that fails stops a chain
				score = 5
			}
		}
		if score >= most && (missing == "" || score > 1) {
			best = c
			most = score
			runner = role == failure.BuildOrTest
		}
	}
	if best.Name == "" { // it only looks at files
		words := strings.Fields(script.MainCommand)
		if i := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") }); i >= 0 {
			best.Name = words[i]
		}
	}
	return cmp.Or(strings.Join(commandWords(best.Name, best.Args), " "), "a command"), runner
}

// commandWords returns a program and those of its arguments that say which job it does.
func commandWords(name string, args []string) []string {
	if !isWord(strings.TrimLeft(name, "./")) {
		return nil
	}
	base := path.Base(name)
	words := []string{name}
	if strings.HasPrefix(name, "/") {
		words[0] = base
	}
	interpreter := text.Listed("python node ruby perl php sh bash zsh", strings.TrimRight(base, ".0123456789"))
	for i := 0; i < len(args) && (interpreter || text.Listed(subcommandPrograms, base)); i++ {
		switch arg := args[i]; {
		case interpreter && arg == "-m" && i+1 < len(args):
			return slices.Concat(words, []string{arg}, commandWords(args[i+1], args[i+2:]))
		case interpreter && text.Listed("-c -e -", arg):
			return words
		case text.Listed(optionsWithValue, arg):
			i++
		case text.HasAnyPrefix(arg, "-", "+") || strings.Contains(arg, "="):
		case !isWord(strings.TrimLeft(arg, "./@")):
			return words
		case len(words) == 1 && takesSubcommand(base, arg):
			words = append(words, arg)
		case len(words) > 1 && text.Listed("uv poetry pipenv pdm bundle", base): // these run another program
			return append(words, commandWords(arg, args[i+1:])...)
		default:
			return append(words, arg)
		}
	}
	return words
}

// takesSubcommand reports whether a program's subcommand is followed by another word that says what is done.
func takesSubcommand(program, subcommand string) bool {
	if program == "gh" {
		return subcommand != "api"
	}
	return text.Listed(nestingSubcommands, subcommand) && program != "golangci-lint"
}

// isWord reports whether s is a literal name, with nothing that a shell would expand.
func isWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r <= ' ' || 0xe000 <= r && r <= 0xf8ff || strings.ContainsRune("*?{}()$\"'`;|&", r)
	})
}

func isGitError(line string) bool {
	return strings.HasPrefix(line, "fatal: ") || text.ContainsAny(line, "Your local changes", ".gitignore files", "pathspec ")
}

// MissingCommandName returns the name in a shell's report that there is no such command, or "".
func MissingCommandName(line string) string {
	if _, name, ok := strings.Cut(line, "command not found: "); ok { // zsh
		return strings.TrimSpace(name)
	}
	for _, ending := range [...]string{": command not found", ": not found"} {
		if before, ok := strings.CutSuffix(line, ending); ok && strings.Contains(before, ": ") {
			return before[strings.LastIndex(before, ": ")+2:]
		}
	}
	return ""
}
