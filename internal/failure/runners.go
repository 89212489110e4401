package failure

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

// CommandKind is what kind of output a program has.
type CommandKind int

// The roles.
const (
	Other         CommandKind = iota
	ProjectScript             // runs a project's own script, which may print anything
	BuildOrTest               // tests, builds, lints or installs
	LogViewer                 // shows the log of some other run
)

const (
	compilers = "gcc g++ cc c++ clang clang++"
	runners   = compilers + " pytest py.test tox nox unittest mypy pyright basedpyright ty ruff flake8 pylint black jest vitest mocha ava tsc tsgo vue-tsc " +
		"eslint biome oxlint stylelint playwright cypress webpack esbuild rollup tsup golangci-lint staticcheck gotestsum rustc javac ninja cmake ctest configure " +
		"mvn mvnw gradle gradlew ant sbt msbuild xcodebuild rspec rubocop phpunit shellcheck pre-commit bats"
	// tools are runners under one of the verbs.
	tools = "go cargo dotnet bun deno swift mix bazel zig flutter dart next vite docker podman docker-compose " +
		"pip pip3 conda gem bundle composer apt apt-get brew uv poetry rails manage.py"
	verbs = "test tests t build check checks lint vet clippy nextest fmt typecheck compile install i ci add sync restore download verify e2e spec"
	// launchers run a program that is named among their arguments, and tasks may also run a script of that name.
	launchers = "npx bunx pnpx uvx node sh bash coverage pipenv docker podman docker-compose"
	tasks     = "make gmake npm pnpm yarn bun deno just mise task turbo nx lerna rake hatch pdm uv poetry bundle"
)

// KindOfCommand judges a command by its name and arguments.
func KindOfCommand(name string, args []string) CommandKind {
	script := strings.ContainsAny(name, "/.")
	name = strings.TrimSuffix(strings.TrimSuffix(path.Base(name), "@latest"), ".js")
	var words []string
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && len(words) < 8 {
			words = append(words, arg)
		}
	}
	has := func(list string) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			flag, _, _ := strings.Cut(arg, "=")
			return text.Listed(list, flag)
		})
	}
	first := strings.Join(words[:min(len(words), 1)], "")
	container := text.Listed("docker podman docker-compose kubectl", name)
	switch {
	// These print something that was asked for.
	case has("--help -h --version --list --listTests --collect-only --dry-run --showConfig --exit-zero -list -bench -gcflags dependencies dependency:tree dependency:list help"),
		text.Listed(compilers, name) && has("-E -S -M -MM"), name == "make" && has("-n -p -pn -np"):
		return Other
	case name == "gh" && (first == "run" || first == "api" && strings.HasSuffix(words[len(words)-1], "/logs")), name == "journalctl", name == "glab" && first == "ci", container && has("logs"):
		return LogViewer
	case text.Listed(runners, strings.TrimRight(name, "-.0123456789")), name == "node" && has("--test"), name == "prettier" && has("--check -c"),
		text.Listed(tools, name) && !text.Listed("run exec", first) && slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool { return text.Listed(verbs, word) }):
		return BuildOrTest
	case name == "go" && first == "run":
		return ProjectScript
	case text.Listed(tasks, name):
		if role := launched(words); role == BuildOrTest || len(words) == 0 || slices.ContainsFunc(words, isVerb) {
			return BuildOrTest
		}
		return ProjectScript
	case text.Listed(launchers, name) && (!container || has("run exec")), strings.HasPrefix(name, "python"):
		return launched(words)
	case script && isVerb(name): // ./run-tests.sh
		return BuildOrTest
	case script && slices.ContainsFunc(parts(name), isVerb): // build_report.py
		return ProjectScript
	}
	return Other
}

// launched returns the role of the first of the words that has one.
func launched(words []string) CommandKind {
	for i, word := range words {
		if role := KindOfCommand(word, words[i+1:]); role != Other {
			return role
		}
	}
	return Other
}

func parts(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
}

// isVerb reports a script's name such as "test:unit" or "run-tests.sh", but not "build-schema".
func isVerb(name string) bool {
	name, _, _ = strings.Cut(name, ":")
	found := false
	for _, part := range parts(name) {
		if text.Listed(verbs, part) {
			found = true
		} else if !text.Listed("run all unit integration prod release type sh py", part) {
			return false
		}
	}
	return found
}
