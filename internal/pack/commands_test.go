package pack

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{
			"package.json", `{"packageManager":"pnpm@9","scripts":{"test:all":"x","build:all":"x","lint":"x","lint:all":"x"}}`,
			"pnpm run build:all, pnpm run test:all, pnpm run lint",
		},
		{"pyproject.toml", "[dependency-groups]\ndev = ['pytest>=8']\n", "pytest"},
		{"pyproject.toml", "[tool.poetry.group.dev.dependencies]\npytest = '^8'\n", "pytest"},
		{"setup.py", `setup(extras_require={"test": ["pytest"]})`, "pytest"},
		{"Makefile", "define HELP\nbuild: makes it\nendef\ntest:\n", "make test"},
	} {
		if got := strings.Join(openRepo(t, map[string]string{c.file: c.content}).commandsIn(""), ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.content, got, c.want)
		}
	}
}
