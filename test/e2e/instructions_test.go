//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"enforce/internal/instructions"
)

func TestInstructionsAreThoseThatTheClientSends(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"AGENTS.md alone":    {"AGENTS.md": "@a.md", "a.md": "", "GEMINI.md": ""},
		"beside a local one": {"AGENTS.md": "", "CLAUDE.local.md": ""},
		"beside rules":       {"AGENTS.md": "", ".claude/rules/all.md": ""},
		"imports": {
			"CLAUDE.md": "@1.md `see @code.md ` and\n\n<!-- @comment.md -->", "AGENTS.md": "", ".claude/CLAUDE.md": "", "code.md": "",
			"comment.md": "", "src/CLAUDE.md": "",
			"1.md": "@d/2.md#top", "d/2.md": "@3.md", "d/3.md": "@4.md", "d/4.md": "@5.md", "d/5.md": "@6.md", "d/6.md": "",
			".claude/rules/go.md": "---\npaths: ['*.go']\n---",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			for file, content := range files {
				s.Write(file, content+"\n\nThis is file "+file+".\n")
			}
			sent, loaded := s.play(nextTurn()).prompted, map[string]bool{}
			for _, f := range instructions.Load(s.Project(), []string{"src/CLAUDE.md"}).Files {
				loaded[f.Path] = f.AlwaysLoadedBytes("claude") > 0
			}
			for file := range files {
				if got := strings.Contains(sent, "This is file "+file+"."); got != loaded[file] {
					t.Errorf("%s: sent is %v, but loaded is %v", file, got, loaded[file])
				}
			}
		})
	}
}
