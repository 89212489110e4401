package instructions

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

// load writes a project and reads its instructions. Content that starts with "-> " makes a link.
func load(t *testing.T, files map[string]string) *Set {
	t.Helper()
	s := hooktest.Bare(t)
	for name, content := range files {
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			s.Link(name, target)
		} else {
			s.Write(name, content)
		}
	}
	return Load(s.Project(), slices.Collect(maps.Keys(files)))
}

func TestWhoLoadsWhat(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"AGENTS.md alone": {map[string]string{"AGENTS.md": "x"}, "AGENTS.md[claude codex cursor opencode pi]"},
		"both": {
			map[string]string{"AGENTS.md": "@a.md", "CLAUDE.md": "y", "a.md": "z"},
			"CLAUDE.md[claude cursor] AGENTS.md[codex cursor opencode pi]",
		},
		"link": {map[string]string{"AGENTS.md": "x", "GEMINI.md": "-> AGENTS.md"}, "AGENTS.md[claude codex gemini cursor opencode pi]"},
		"imports, a cycle and code": {
			map[string]string{
				"GEMINI.md": "\ufeff@d/a.md\r\n`x @b.md `\r\n```\r\n@b.md\r\n```\r\nme@b.md",
				"d/a.md":    "@../GEMINI.md @c.md", "d/c.md": "", "b.md": "",
			},
			"GEMINI.md[gemini] d/a.md[gemini] d/c.md[gemini]",
		},
		"Gemini's setting": {
			map[string]string{".gemini/settings.json": `{"context":{"fileName":["N.md"]}}`, "N.md": "", "GEMINI.md": ""},
			"N.md[gemini]",
		},
	} {
		var got []string
		for _, f := range load(t, c.files).Files {
			got = append(got, fmt.Sprint(f.Path, f.Agents()))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestOnlyWhatEverySessionGetsIsAlwaysLoaded(t *testing.T) {
	s := load(t, map[string]string{
		"CLAUDE.md": "<!-- a note -->\n@.env @gone.md @ann\n", ".env": "KEY=1\n", "web/CLAUDE.md": "web\n",
		".claude/rules/all.md": "all\n", ".claude/rules/go.md": "---\npaths: ['*.go']\n---\ngo\n",
	})
	if got, want := s.AlwaysLoadedBytes("claude"), len("@.env @gone.md @ann\nKEY=1\nall\n"); got != want || len(s.Files) != 5 {
		t.Errorf("%d bytes of %d files, want %d of 5", got, len(s.Files), want)
	}
	if env := s.Files[1]; env.Text != "" || env.Unread != "private" {
		t.Errorf("read %+v", env)
	}
	if want := []Import{{Place{"CLAUDE.md", 2}, "gone.md"}}; !slices.Equal(s.DanglingImports, want) {
		t.Errorf("dangling: %v", s.DanglingImports)
	}
}
