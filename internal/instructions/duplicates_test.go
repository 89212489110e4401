package instructions

import (
	"fmt"
	"slices"
	"testing"
)

func TestWhatIsADuplicateAndWhyItStays(t *testing.T) {
	for content, want := range map[string][]string{
		"**Client**\n- Speaks HTTP\n\n**Server**\n- Speaks HTTP\n":         nil,
		"- Web\n  - Has tests\n- API\n  - Has tests\n":                     nil,
		"Commits:\n- Never name a tool\n\nReviews:\n- Never name a tool":   nil,
		"- Use tabs\n- Use\u00a0tabs\u200b\n":                              {""},
		"## A\n- Use tabs\n## B\n- Use tabs\n":                             nil,
		"- Use tabs\n- use **tabs**.\n":                                    {"it is not written exactly the same"},
		"- a b\r- a b\r":                                                   {"its file is not UTF-8 with line feeds"},
		"\xff\xfe-\x00 \x00a\x00 \x00b\x00\n\x00-\x00 \x00a\x00 \x00b\x00": {"its file is not UTF-8 with line feeds"},
	} {
		var got []string
		for _, d := range load(t, map[string]string{"AGENTS.md": content}).Duplicates(t.Context()) {
			got = append(got, d.KeepReason)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestALineAfterDifferentScriptsIsNoDuplicate(t *testing.T) {
	for _, line := range []string{
		"Never run it without asking first.", "This needs the VPN.", "They are slow.", "Otherwise use `make`.", "Never run without asking.",
		"Do not edit by hand.", "Needs the VPN.", "Pass `--dry-run`.", "Use `--force`.", "Always get approval.", "Never run the script twice.",
		"Use a long timeout.", "Nie ohne Nachfrage starten.", "実行前に 確認すること",
	} {
		for _, layout := range []string{
			"- `reset.sh` wipes the data.\n- %[1]s\n- `deploy.sh` ships.\n- %[1]s\n",
			"- Use `reset.sh` to wipe.\n- %[1]s\n- Use `deploy.sh` to ship.\n- %[1]s\n",
			"- Use the reset script.\n- Be brief.\n- %[1]s\n- Use the deploy script.\n- Be brief.\n- %[1]s\n",
			"- reset\n- Notes\n  - %[1]s\n- deploy\n- Notes\n  - %[1]s\n",
			"There is reset.\n\nRules:\n- %[1]s\n\nThere is deploy.\n\nRules:\n- %[1]s\n",
			"There is reset.\n\nMind the time.\n\n%[1]s\n\nThere is deploy.\n\nMind the time.\n\n%[1]s\n",
			"## Reset\nIt wipes.\n## Warning\n- %[1]s\n## Deploy\nIt ships.\n## Warning\n- %[1]s\n",
		} {
			expectNoDuplicate(t, map[string]string{"AGENTS.md": fmt.Sprintf(layout, line)})
		}
	}
}

func TestEqualWordsWithAnotherMeaningAreNoDuplicate(t *testing.T) {
	for _, content := range []string{
		"- `web/` is the site.\n- Use `biome`.\n- `api/` is the server.\n- Use `biome`.\n",
		"- Use tabs.\n- YAML:\n- Use spaces.\n- Makefiles:\n- Use tabs.\n",
		"- Use tabs.\n- On Windows\n- Use tabs.\n",
		"- Stop nginx\n- Migrate\n- Start nginx\n- Seed\n- Stop nginx\n",
		"1. Use tabs\n2. Rebase\n3. Use tabs\n",
		"1. Use tabs\n\n- Use tabs\n",
		"- Use tabs\n  - except in YAML\n- Use tabs\n",
		"- Web\n\n  Use tabs.\n- API\n\n  Use tabs.\n",
		"| Rule |\n|---|\n| Use tabs |\n| Use tabs |\n",
		"```\nUse tabs\n```\n\n```\nUse tabs\n```\n",
		"- Never edit `*.go`.\n- Never edit `.go`.\n- Use `Make`.\n- Use `make`.\n",
		"- Use the style below.\n- Use the style below.\n",
	} {
		expectNoDuplicate(t, map[string]string{"AGENTS.md": content})
	}
	const rule = "## Style\n- Use tabs.\n"
	for _, files := range []map[string]string{
		{"AGENTS.md": rule, "CLAUDE.md": rule},
		{"AGENTS.md": rule, "web/AGENTS.md": rule},
		{".claude/rules/web.md": rule, ".claude/rules/api.md": rule},
		{"CLAUDE.md": rule + "## For the API\n@api.md\n", "api.md": rule},
		{"CLAUDE.md": rule + "## For the API\n@api/AGENTS.md\n", "api/AGENTS.md": rule},
		{"CLAUDE.md": "- Never edit this file.\n", "CLAUDE.local.md": "- Never edit this file.\n"},
		{"CLAUDE.md": "## Reset\n## Mind\n- Never run it.\n", "CLAUDE.local.md": "## Deploy\n## Mind\n- Never run it.\n"},
		{"CLAUDE.md": "- Follow [a].\n\n[a]: one.md\n", "CLAUDE.local.md": "- Follow [a].\n\n[a]: two.md\n"},
	} {
		expectNoDuplicate(t, files)
	}
}

func expectNoDuplicate(t *testing.T, files map[string]string) {
	t.Helper()
	for _, d := range load(t, files).Duplicates(t.Context()) {
		t.Errorf("%q: %s is taken for a duplicate of %s", files, d.Place, d.Of.Place)
	}
}
