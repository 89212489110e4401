package instructions

import (
	"strings"
	"testing"
)

// The lines that start with "×" are those that must go.
func TestOnlyWhatChangesNothingIsRemoved(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"one list":             {"AGENTS.md": "# A\n- Use tabs.\n- Be brief.\n×- Use tabs.\n×* Use tabs."},
		"CRLF and a BOM":       {"AGENTS.md": "\ufeff- Use tabs\r\n  always.\r\n- Use x\r\n×- Use tabs\r\n×  always.\r\n\r\nEnd  \r\n"},
		"a repeated section":   {"AGENTS.md": "## A\n- Use tabs.\n## B\n- Use tabs.\n## A\n×- Use tabs.\n- Be brief.\n"},
		"a paragraph twice":    {"AGENTS.md": "Use tabs.\n\n×Use tabs.\n\nBe brief.\n"},
		"other parents":        {"AGENTS.md": "# Web\n## Style\n- Use tabs.\n# API\n## Style\n- Use tabs.\n"},
		"a minor heading":      {"AGENTS.md": "### Web\n### Notes\n- Use tabs.\n### API\n### Notes\n- Use tabs.\n"},
		"other introductions":  {"AGENTS.md": "Always:\n- run tests\n\nNever:\n- run tests\n- x\n"},
		"other parent items":   {"AGENTS.md": "- Web\n  - run tests\n- API\n  - run tests\n"},
		"an item with its own": {"AGENTS.md": "- Run tests\n  - unit\n- Run tests\n  - e2e\n"},
		"steps":                {"AGENTS.md": "1. Run tests\n2. Rebase\n3. Run tests\n## Release steps\n- Run it\n- Tag\n- Run it\n"},
		"steps in words": {
			"AGENTS.md": "- Run tests\n- Fix it\n- Run tests\n- Then commit\n## A\nTo release:\n- Run it\n- Tag\n- Run it\n",
		},
		"an exception":         {"AGENTS.md": "- Use tabs\n- Be brief\n- Use tabs\n- This does not apply to YAML\n"},
		"an example":           {"AGENTS.md": "<example>\n\n- Use a\n- Use a\n\n</example>\n\n- Use c\n×- Use c\n"},
		"prose in turn":        {"AGENTS.md": "On a Mac use brew.\n\nThen restart it.\n\nOn Linux use apt.\n\nThen restart it.\n"},
		"code":                 {"AGENTS.md": "```\n- Use a\n- Use a\n```\n\n    - Use a\n    - Use a\n\n- Use a\n\n~~~~\n~~~\n- Use a\n"},
		"comments and quotes":  {"AGENTS.md": "<!--\n- Use a\n-->\n- Use a\n\n> - Use c\n> - Use c\n"},
		"tags":                 {"AGENTS.md": "<web>\n\n- Use a\n\n</web>\n<api>\n\n- Use a\n\n</api>\n"},
		"front matter":         {".claude/rules/a.md": "---\npaths:\n- Use a\n- Use a\n---\n"},
		"not exact":            {"AGENTS.md": "- Use `a  b`.\n- Use `a b`.\n- use `a b`.\n"},
		"an emptied list":      {"AGENTS.md": "## A\nNever:\n- Use a\n## A\nNever:\n- Use a\n\nBe brief.\n"},
		"other agents":         {"AGENTS.md": "- Use a\n", "CLAUDE.md": "- Use a\n", "GEMINI.md": "- Use a\n"},
		"a link":               {"AGENTS.md": "- Use a\n- Use c\n×- Use c\n", "CLAUDE.md": "-> AGENTS.md"},
		"an import":            {"AGENTS.md": "# AGENTS.md\n## A\n- Use a\n", "CLAUDE.md": "# CLAUDE.md\n@AGENTS.md\n## A\n×- Use a\n- Use c\n"},
		"an imported document": {"README.md": "- Use a\n", "CLAUDE.md": "- Use a\n\n@README.md\n"},
		"a subfolder":          {"AGENTS.md": "- Use a\n", "web/AGENTS.md": "- Use a\n"},
		"a personal file":      {"CLAUDE.local.md": "×- Use a\n", "CLAUDE.md": "- Use a\n"},
		"a personal import":    {"CLAUDE.local.md": "@mine.md\n", "mine.md": "- Use a\n", ".claude/rules/a.md": "- Use a\n"},
		"amid other orders":    {"AGENTS.md": "- Use `uv`.\n- Run `ci` for any fix.\n- Never edit `gen/`.\n×- Run `ci` for any fix.\n"},
		"twice in a row":       {"AGENTS.md": "- `a.sh` wipes the data.\n- Never run it.\n×- Never run it.\n- It takes an hour.\n"},
		"a copied section":     {"AGENTS.md": "## A\n- Da: a.sh\n- Nur hier\n", "CLAUDE.md": "@AGENTS.md\n## A\n×- Da: a.sh\n×- Nur hier\n"},
		"a copy that goes on":  {"AGENTS.md": "## A\n- Da: a.sh\n", "CLAUDE.md": "@AGENTS.md\n## A\n- Da: a.sh\n- Nur hier\n"},
		"a topic for the rest": {"AGENTS.md": "## A\n- web is old\n", "CLAUDE.md": "@AGENTS.md\n## A\n- web is old\n- Use tabs\n"},
		"a far line needs it":  {"AGENTS.md": "- Use `a.sh`.\n- Use `b.sh`.\n- Use `a.sh`.\n- Be brief.\n- It needs the VPN.\n"},
		"an item needs it":     {"AGENTS.md": "- Use `a.sh`.\n- Use `b.sh`.\n- Use `a.sh`.\n- Needs the VPN.\n"},
		"prose needs it":       {"AGENTS.md": "- Use `a.sh`.\n- Use `b.sh`.\n- Use `a.sh`.\n\nIt needs the VPN.\n"},
		"code needs it":        {"AGENTS.md": "- Use black.\n- Use ruff.\n- Use black.\n\n```\nmake fmt\n```\n"},
		"imported data":        {"CLAUDE.md": "@a.yaml\n", "a.yaml": "- Use a\n- Use a\n"},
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
