package cli_test

import (
	"slices"
	"strings"
	"testing"

	"enforce/hooks/agent"
	"enforce/internal/hooktest"
)

func TestHooksLinkOnlyWhatTheyNeed(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	checks := map[string]string{
		"PreToolUse":         "exittrap firewall loops masks readonly reads tamper task",
		"PostToolUse":        "compaction hidden loops masks notes reads shield",
		"PostToolUseFailure": "exittrap hidden loops masks notes shield",
		"PostToolBatch":      "loops pressure",
		"UserPromptSubmit":   "attach compaction handoff loops masks notes pressure tamper",
		"PreCompact":         "compaction notes",
		"SessionStart":       "compaction exittrap handoff masks notes",
	}
	checks[agent.ClaudeSkillEvent] = checks["PreToolUse"]
	for _, hook := range (agent.Claude{}).Hooks() {
		out, err := hooktest.Go(t.Context(), "list", "-deps", "enforce/cmd/"+hook.Program())
		if err != nil {
			t.Fatal(err)
		}
		var linked []string
		for pkg := range strings.FieldsSeq(out) {
			if name, ok := strings.CutPrefix(pkg, "enforce/hooks/"); ok && !slices.Contains([]string{"agent", "event", "stack"}, name) {
				linked = append(linked, name)
			}
			for _, heavy := range []string{"net", "os/exec", "os/user", "runtime/cgo", "database/sql", "text/template", "html", "enforce/internal/cli", "enforce/installer"} {
				if pkg == heavy || strings.HasPrefix(pkg, heavy+"/") {
					t.Errorf("%s links %s", hook.Program(), pkg)
				}
			}
		}
		slices.Sort(linked)
		if strings.Join(linked, " ") != checks[hook.Name] {
			t.Errorf("%s links the checks %v", hook.Program(), linked)
		}
	}
}
