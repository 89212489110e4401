package failure

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

// CommandKind is what kind of output a program has.
type CommandKind int

// The kinds of command.
const (
	Other         CommandKind = iota
	ProjectScript             // runs a project's own script, which may print anything
	BuildOrTest               // tests, builds, lints or installs
	LogViewer                 // shows the log of some other run
)

const (
	compilers            = "gcc g++ cc c++ clang clang++"
	buildAndTestPrograms = compilers + " pytest py.test tox nox unittest mypy pyright basedpyright ty ruff flake8 pylint black " +
		"jest vitest mocha ava tsc tsgo vue-tsc " +
		"eslint biome oxlint stylelint playwright cypress webpack esbuild rollup tsup " +
		"golangci-lint staticcheck gotestsum rustc javac ninja cmake ctest configure " +
		"mvn mvnw gradle gradlew ant sbt msbuild xcodebuild rspec rubocop phpunit shellcheck pre-commit bats"
	// multiPurposeTools build or test when they are given one of the verbs.
	multiPurposeTools = "go cargo dotnet bun deno swift mix bazel zig flutter dart next vite docker podman docker-compose " +
		"pip pip3 conda gem bundle composer apt apt-get brew uv poetry rails manage.py"
	buildAndTestVerbs = "test tests t build check checks lint vet clippy nextest fmt typecheck compile " +
		"install i ci add sync restore download verify e2e spec"
	// launchers run a program that is named among their arguments, and tasks may also run a script of that name.
	launchers   = "npx bunx pnpx uvx node sh bash coverage pipenv docker podman docker-compose"
	taskRunners = "make gmake npm pnpm yarn bun deno just mise task turbo nx lerna rake hatch pdm uv poetry bundle"
)

// KindOfCommand judges a command by its name and arguments.
func KindOfCommand(name string, args []string) CommandKind {
	isScript := strings.ContainsAny(name, "/.")
	c := newCommand(name, args)
	switch {
	case c.printsAnswer():
		return Other
	case c.showsLog():
		return LogViewer
	case c.buildsOrTests():
		return BuildOrTest
	case c.name == "go" && c.verb == "run":
		return ProjectScript
	case text.Listed(taskRunners, c.name):
		if len(c.words) == 0 || kindOfLaunched(c.words) == BuildOrTest || slices.ContainsFunc(c.words, isBuildOrTestName) {
			return BuildOrTest
		}
		return ProjectScript
	case text.Listed(launchers, c.name) && (!c.isContainerTool() || c.has("run exec")), strings.HasPrefix(c.name, "python"):
		return kindOfLaunched(c.words)
	case isScript && isBuildOrTestName(c.name): // ./run-tests.sh
		return BuildOrTest
	case isScript && slices.ContainsFunc(nameParts(c.name), isBuildOrTestName): // build_report.py
		return ProjectScript
	}
	return Other
}

// command is a program, without its folder, and its arguments.
type command struct {
	name string
	args []string
	// words has the first few arguments that are not flags, and verb the first of those.
	words []string
	verb  string
}

func newCommand(name string, args []string) command {
	c := command{name: strings.TrimSuffix(strings.TrimSuffix(path.Base(name), "@latest"), ".js"), args: args}
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && len(c.words) < 8 {
			c.words = append(c.words, arg)
		}
	}
	if len(c.words) > 0 {
		c.verb = c.words[0]
	}
	return c
}

// has reports whether an argument, less any "=value", is in the list.
func (c command) has(list string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		flag, _, _ := strings.Cut(arg, "=")
		return text.Listed(list, flag)
	})
}

func (c command) isContainerTool() bool {
	return text.Listed("docker podman docker-compose kubectl", c.name)
}

// printsAnswer reports a command whose output is what was asked for, such as help or a list.
func (c command) printsAnswer() bool {
	const questions = "--help -h help --version --list --listTests --collect-only --dry-run --showConfig --exit-zero " +
		"-list -bench -gcflags dependencies dependency:tree dependency:list"
	switch {
	case c.has(questions):
		return true
	case text.Listed(compilers, c.name):
		return c.has("-E -S -M -MM")
	}
	return c.name == "make" && c.has("-n -p -pn -np")
}

func (c command) showsLog() bool {
	switch c.name {
	case "gh":
		return c.verb == "run" || c.verb == "api" && strings.HasSuffix(c.words[len(c.words)-1], "/logs")
	case "glab":
		return c.verb == "ci"
	case "journalctl":
		return true
	}
	return c.isContainerTool() && c.has("logs")
}

func (c command) buildsOrTests() bool {
	switch {
	case text.Listed(buildAndTestPrograms, strings.TrimRight(c.name, "-.0123456789")):
		return true
	case c.name == "node":
		return c.has("--test")
	case c.name == "prettier":
		return c.has("--check -c")
	case !text.Listed(multiPurposeTools, c.name) || text.Listed("run exec", c.verb):
		return false
	}
	return slices.ContainsFunc(c.words[:min(len(c.words), 3)], func(word string) bool { return text.Listed(buildAndTestVerbs, word) })
}

// kindOfLaunched returns the kind of the first of the words that is not Other.
func kindOfLaunched(words []string) CommandKind {
	for i, word := range words {
		if kind := KindOfCommand(word, words[i+1:]); kind != Other {
			return kind
		}
	}
	return Other
}

func nameParts(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

// isBuildOrTestName reports a script's name such as "test:unit" or "run-tests.sh", but not "build-schema".
func isBuildOrTestName(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	found := false
	for _, part := range nameParts(name) {
		if text.Listed(buildAndTestVerbs, part) {
			found = true
		} else if !text.Listed("run all unit integration prod release type sh py", part) {
			return false
		}
	}
	return found
}
