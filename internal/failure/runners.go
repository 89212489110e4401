package failure

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

// Role is what kind of output a program has.
type Role int

// The roles.
const (
	Other   Role = iota
	Task         // runs a project's own script, which may print anything
	Runner       // tests, builds, lints or installs
	Display      // shows the log of some other run
)

const (
	runners = "pytest py.test tox nox unittest mypy pyright basedpyright ty ruff flake8 pylint black jest vitest mocha ava tsc tsgo vue-tsc eslint biome oxlint " +
		"prettier stylelint playwright cypress webpack esbuild rollup tsup golangci-lint staticcheck gotestsum gcc g++ cc c++ clang clang++ rustc javac ninja cmake ctest " +
		"mvn mvnw gradle gradlew ant sbt msbuild xcodebuild rspec rubocop phpunit shellcheck pre-commit bats"
	// tools are runners under one of the verbs.
	tools = "go cargo dotnet bun deno swift mix bazel zig next vite docker podman pip pip3 gem bundle composer apt apt-get brew uv poetry rails"
	tasks = "make gmake npm pnpm yarn just mise task turbo nx lerna rake hatch pdm"
	verbs = "test tests t build check checks lint vet clippy nextest fmt typecheck compile install i ci add sync restore verify e2e spec"
	// launchers run the program that follows them.
	launchers = "npx bunx pnpx uvx"
)

// RoleOf judges a command by its name and arguments.
func RoleOf(name string, args []string) Role {
	name = path.Base(name)
	var words []string
	for _, arg := range args {
		if text.Listed("--help -h --version --list --listTests --collect-only --dry-run --showConfig --exit-zero -list -bench -E", strings.SplitN(arg, "=", 2)[0]) {
			return Other // these print something that was asked for
		}
		if !strings.HasPrefix(arg, "-") && len(words) < 6 {
			words = append(words, arg)
		}
	}
	first := strings.Join(words[:min(len(words), 1)], "")
	switch {
	case name == "gh" && first == "run", name == "journalctl", name == "glab" && first == "ci",
		text.Listed("docker podman kubectl docker-compose", name) && strings.Contains(" "+strings.Join(words[:min(len(words), 2)], " "), " logs"):
		return Display
	case text.Listed(runners, strings.TrimRight(name, "-.0123456789")), name == "node" && len(args) > 0 && args[0] == "--test":
		return Runner
	case strings.HasPrefix(name, "python"), text.Listed("sh bash node", name), text.Listed(launchers, name):
		if first == "" {
			return Other
		}
		return RoleOf(strings.TrimSuffix(first, "@latest"), words[1:])
	case text.Listed(tools, name) && (text.Listed(verbs, first) || first == "compose" && namesVerb(words)):
		return Runner
	case text.Listed(tasks, name) || text.Listed("bun uv poetry bundle deno", name):
		return roleOfTask(name, words)
	case namesVerb([]string{name}) && strings.Contains(name, "."), name == "manage.py" && first == "test": // ./run-tests.sh
		return Runner
	}
	return Other
}

func roleOfTask(name string, words []string) Role {
	for i, word := range words {
		if RoleOf(word, words[i+1:]) == Runner { // uv run pytest
			return Runner
		}
	}
	if namesVerb(words) || len(words) == 0 && name != "uv" {
		return Runner
	}
	return Task
}

// namesVerb reports a word such as "test:unit" or "run-tests.sh".
func namesVerb(words []string) bool {
	for _, word := range words {
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(":-_.", r) }) {
			if len(part) > 1 && text.Listed(verbs, part) && !strings.Contains(word, "/") {
				return true
			}
		}
	}
	return false
}

// Proven reports whether output has a line that a runner prints only when it fails.
// With terse, as for cargo, any line that starts "error: " is one.
func Proven(output string, terse bool) bool {
	previous, doubtful := "", false
	for line := range strings.Lines(output) {
		if line == previous {
			continue
		}
		previous = line
		switch mark := Classify(line); {
		case mark.Proof && mark.Level != Case && text.ContainsAny(mark.Body, "not found", "No module", "panic: ", "fatal error", "Build failed", "ImportError"):
			doubtful = true // a test that passes may print this too
		case mark.Proof, terse && strings.HasPrefix(mark.Body, "error: "):
			return true
		case doubtful && allPassed(mark.Body):
			doubtful = false
		}
	}
	return doubtful
}

func allPassed(line string) bool {
	return slices.ContainsFunc([]string{"ok *", "PASS", "OK*", "0 fail", "test result: ok*", "*% passed*", "% passing*", "*, 0 failures*"}, func(pattern string) bool {
		return match(pattern, line)
	})
}

// LogLike reports whether a line reads like part of a log: it has a time, a
// level, a test's result, or opens with what is being done, as in "Compiling".
func LogLike(line string) bool {
	mark := Classify(line)
	body := strings.TrimLeft(mark.Body, "[>=+# ")
	word, _, more := strings.Cut(body, " ")
	word = strings.TrimRight(word, "]:")
	return mark.Level >= Verdict || mark.Level == Warning || passed(mark.Body) || len(withoutTimestamp(line)) < len(line) && !strings.Contains(line, ",") ||
		more && (text.Listed("INFO DEBUG TRACE NOTICE info debug Task Step cc gcc g++ clang", word) || strings.Contains(line, "[INFO]") || strings.Contains(line, " INFO ") ||
			len(word) > 5 && text.HasAnySuffix(word, "ing", "ed") && word != "string" && word != "protected" && word != "unsigned" && strings.Trim(word, letters) == "" ||
			clockLen("", word) > 0 && !strings.Contains(line, ","))
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
