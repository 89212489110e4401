package pack

import (
	"path"
	"strings"

	"enforce/internal/text"
)

// fileKind is what a file is for, going by its path.
type fileKind int

const (
	other fileKind = iota
	code
	test
	sample // an example, a benchmark or a test's data
	prose
	settings
)

func kindOf(name string) fileKind {
	dir, base := path.Split(strings.ToLower(name))
	dir = "/" + dir
	isCode := language(name) != ""
	switch {
	case isSamplePath(dir, base):
		return sample
	case isCode && isTestPath(dir, base):
		return test
	case isCode:
		return code
	case text.Listed(".md .mdx .rst .adoc", path.Ext(base)):
		return prose
	case text.Listed(".json .yaml .yml .toml .ini .cfg .tf", path.Ext(base)), text.Listed("makefile dockerfile justfile go.mod", base):
		return settings
	}
	return other
}

// isSamplePath takes a folder, in lower case and between slashes, and a file's name.
func isSamplePath(dir, base string) bool {
	isSkippedByGo := strings.Contains(dir, "/_") && (path.Ext(base) == ".go" || base == "go.mod")
	return isSkippedByGo || text.ContainsAny(dir, "/testdata/", "/fixtures/", "/__fixtures__/", "/__snapshots__/",
		"/examples/", "/_examples/", "/example/", "/third_party/", "/_vendor/", "/vendor/")
}

func isTestPath(dir, base string) bool {
	stem := strings.TrimSuffix(base, path.Ext(base))
	return text.ContainsAny(dir, "/test/", "/tests/", "/__tests__/", "/spec/", "/e2e/") ||
		strings.HasPrefix(stem, "test_") || text.HasAnySuffix(stem, "_test", ".test", ".spec", "_spec", "conftest")
}

// language returns the language of a source file; "" for any other file.
func language(name string) string { return languages[strings.ToLower(path.Ext(name))] }

var languages = map[string]string{
	".go": "Go", ".py": "Python", ".pyi": "Python", ".rs": "Rust", ".rb": "Ruby", ".php": "PHP",
	".java": "Java", ".kt": "Kotlin", ".scala": "Scala",
	".js": "JavaScript", ".jsx": "JavaScript", ".mjs": "JavaScript", ".cjs": "JavaScript",
	".ts": "TypeScript", ".tsx": "TypeScript", ".mts": "TypeScript", ".cts": "TypeScript",
	".vue": "Vue", ".svelte": "Svelte", ".astro": "Astro", ".css": "CSS", ".scss": "CSS", ".html": "HTML",
	".c": "C", ".h": "C", ".cc": "C++", ".cpp": "C++", ".hpp": "C++", ".cs": "C#", ".swift": "Swift", ".dart": "Dart", ".zig": "Zig",
	".ex": "Elixir", ".exs": "Elixir", ".lua": "Lua", ".hs": "Haskell", ".sh": "Shell", ".sql": "SQL", ".proto": "Protobuf",
}
