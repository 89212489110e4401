package instructions

import (
	"strings"
	"testing"
)

// The lines that start with "×" are those that must go.
func TestOnlyWhatChangesNothingIsRemoved(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"one list":             {"AGENTS.md": "# A\n- Use tabs.\n- Be brief.\n×- Use tabs.\n×* Use tabs."},
		"CRLF and a BOM":       {"AGENTS.md": "\ufeff- Use tabs\r\n  always.\r\n- x\r\n×- Use tabs\r\n×  always.\r\n\r\nEnd  \r\n"},
		"a repeated section":   {"AGENTS.md": "## A\n- Use tabs.\n## B\n- Use tabs.\n## A\n×- Use tabs.\n- Be brief.\n"},
		"a paragraph twice":    {"AGENTS.md": "Use tabs.\n\n×Use tabs.\n\nBe brief.\n"},
		"other parents":        {"AGENTS.md": "# Web\n## Style\n- Use tabs.\n# API\n## Style\n- Use tabs.\n"},
		"a minor heading":      {"AGENTS.md": "### Web\n### Notes\n- Use tabs.\n### API\n### Notes\n- Use tabs.\n"},
		"other introductions":  {"AGENTS.md": "Always:\n- run tests\n\nNever:\n- run tests\n- x\n"},
		"other parent items":   {"AGENTS.md": "- Web\n  - run tests\n- API\n  - run tests\n"},
		"an item with its own": {"AGENTS.md": "- Run tests\n  - unit\n- Run tests\n  - e2e\n"},
		"steps":                {"AGENTS.md": "1. Run tests\n2. Rebase\n3. Run tests\n## Release steps\n- Run it\n- Tag\n- Run it\n"},
		"steps in words":       {"AGENTS.md": "- Run tests\n- Fix it\n- Run tests\n- Then commit\n## A\nTo release:\n- Run it\n- Tag\n- Run it\n"},
		"an exception":         {"AGENTS.md": "- Use tabs\n- Be brief\n- Use tabs\n- This does not apply to YAML\n"},
		"an example":           {"AGENTS.md": "<example>\n\n- a b\n- a b\n\n</example>\n\n- c d\n×- c d\n"},
		"prose in turn":        {"AGENTS.md": "On a Mac use brew.\n\nThen restart it.\n\nOn Linux use apt.\n\nThen restart it.\n"},
		"code":                 {"AGENTS.md": "```\n- a b\n- a b\n```\n\n    - a b\n    - a b\n\n- a b\n\n~~~~\n~~~\n- a b\n"},
		"comments and quotes":  {"AGENTS.md": "<!--\n- a b\n-->\n- a b\n\n> - c d\n> - c d\n"},
		"tags":                 {"AGENTS.md": "<web>\n\n- a b\n\n</web>\n<api>\n\n- a b\n\n</api>\n"},
		"front matter":         {".claude/rules/a.md": "---\npaths:\n- a b\n- a b\n---\n"},
		"not exact":            {"AGENTS.md": "- Use `a  b`.\n- Use `a b`.\n- use `a b`.\n"},
		"an emptied list":      {"AGENTS.md": "## A\nNever:\n- a b\n## A\nNever:\n- a b\n\nBe brief.\n"},
		"other agents":         {"AGENTS.md": "- a b\n", "CLAUDE.md": "- a b\n", "GEMINI.md": "- a b\n"},
		"a link":               {"AGENTS.md": "- a b\n- c d\n×- c d\n", "CLAUDE.md": "-> AGENTS.md"},
		"an import":            {"AGENTS.md": "# AGENTS.md\n## A\n- a b\n", "CLAUDE.md": "# CLAUDE.md\n@AGENTS.md\n## A\n×- a b\n- c d\n"},
		"an imported document": {"README.md": "- a b\n", "CLAUDE.md": "- a b\n\n@README.md\n"},
		"a subfolder":          {"AGENTS.md": "- a b\n", "web/AGENTS.md": "- a b\n"},
		"a personal file":      {"CLAUDE.local.md": "×- a b\n", "CLAUDE.md": "- a b\n"},
		"a personal import":    {"CLAUDE.local.md": "@mine.md\n", "mine.md": "- a b\n", ".claude/rules/a.md": "- a b\n"},
		"imported data":        {"CLAUDE.md": "@a.yaml\n", "a.yaml": "- a b\n- a b\n"},
	} {
		saved := map[string]string{}
		for file, content := range files {
			saved[file] = strings.ReplaceAll(content, "×", "")
		}
		s := load(t, saved)
		duplicates := s.Duplicates(t.Context())
		for _, f := range s.Files {
			want := ""
			for line := range strings.Lines(files[f.Path]) {
				if !strings.HasPrefix(line, "×") {
					want += line
				}
			}
			if got, err := f.Without([]byte(saved[f.Path]), Removable(f, duplicates)); err != nil || string(got) != want {
				t.Errorf("%s: %s is %q (%v), want %q", name, f.Path, got, err, want)
			}
		}
	}
}
