package tamper_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"enforce/hooks/agent"
	"enforce/hooks/tamper"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
)

func TestTheRetiredHookMayBeRemovedFromReleasedSettings(t *testing.T) {
	s := hooktest.New(t)
	released := s.Read(hooktest.Source("test/cli/testdata/released/claude-settings.json"))
	s.Write(".claude/settings.json", released)
	for name, want := range map[string]string{"PostToolBatch": "pass", "PostToolUse": "ask"} {
		without, err := sjson.Delete(released, "hooks."+name)
		s.Must(err)
		if got := s.Fire("PreToolUse", s.Writing(".claude/settings.json", without), tamper.Check); got.Verdict() != want {
			t.Errorf("without %s: got %s", name, got)
		}
	}
}

func TestCheck(t *testing.T) {
	s := hooktest.New(t)
	command, err := json.Marshal(agent.Named(agents.For("").Hooks(), "PreToolUse").Command())
	s.Must(err)
	settings := `{"model":"a","hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":` + string(command) + `}]}]}}`
	s.Write(".claude/settings.json", settings)
	s.Link("rules.txt", ".enforce/noise.ignore")
	edit := func(old, replacement string) hooktest.Fields {
		return hooktest.Tool("Edit", hooktest.Fields{"file_path": s.Path(".claude/settings.json"), "old_string": old, "new_string": replacement})
	}
	bash, write := hooktest.Bash, s.Writing
	for want, calls := range map[string][]hooktest.Fields{
		"ask": {
			write(".enforce/noise.ignore", ""), write(".enforce/config", "loops off"), write("rules.txt", ""),
			write("~/.config/enforce/private.ignore", ""), write(".claude/settings.json", "{}"),
			write(".claude/settings.local.json", `{"disableAllHooks":true}`), write("~/.claude/settings.json", `{"env":{"ENFORCE_MODE":"off"}}`),
			write(".claude/settings.local.json", `{"disableAllHooks":true,"note":"`+strings.Repeat("x", 1<<20)+`"}`),
			edit("pretooluse", "x"), edit(`"model":"a"`, `"disableAllHooks":true`), edit(`"a",`, `"a",,`),
			edit(`[{"hooks"`, `[{"matcher":"None","hooks"`),
			bash("echo '!.env' >> .enforce/private.ignore"), bash("cd .enforce && sed -i /env/d private.ignore"), bash("rm -rf .enforce"),
			bash("rm .enforce/*"),
			bash("mv .enforce off"), bash("cp /dev/null .enforce/noise.ignore"), bash("cp other/config .enforce"),
			bash("git rm .enforce/noise.ignore"),
			bash("rm -r .claude"), bash("echo {} > ~/.claude/settings.json"), bash("git checkout HEAD~1 .claude/settings.json"),
			bash("find .enforce -delete"),
			bash("jq 'del(.hooks)' .claude/settings.json > t && mv t .claude/settings.json"),
			bash("enforce firewall 'fix the total'"), bash("enforce firewall -clear"), bash("enforce firewall --from 1a2b -- --dry-run"),
			bash("enforce mode read-only"),
			bash("enforce repair auto"), bash("enforce repair --undo"), bash("enforce doctor --fix"), bash("enforce doctor --fix --dry-run=false"),
			write(s.Project().StateDir+"/repairs.json", "{}"), write(s.Project().TaskFile(), "{}"),
			bash("enforce mode off"), bash("~/.local/bin/enforce mode audit"), bash("sh -c 'enforce uninstall'"),
			bash("rm ~/.local/share/enforce/bin/enforce-pretooluse"),
		},
		"pass": {
			write("src/cart.ts", strings.Repeat("\"\n", 1<<20)), write(".enforce/local/notes.md", ""), write("testdata/.enforce/config", ""),
			write(".vscode/settings.json", "{}"),
			write(".claude/settings.json", settings+"\n"), write(".claude/settings.local.json", `{"model":"b"}`), edit(`"a"`, `"b"`),
			bash("cat .enforce/noise.ignore"), bash("git add .enforce .claude"), bash("cp .enforce/noise.ignore /tmp/copy"),
			bash("cp notes.md .claude/"),
			bash("mkdir -p .claude .enforce"), bash(`git commit -m "enforce mode off"`), bash("enforce mode"), bash("enforce mode on"),
			bash("enforce firewall"), bash("enforce firewall --from 1a2b --json"), bash("enforce firewall tax --dry-run"),
			bash("enforce firewall --clear -h"),
			bash("enforce repair --json"), bash("enforce repair auto --dry-run"), bash("enforce doctor"), bash("enforce doctor --fix --dry-run"),
			bash("rm -r .enforce/local"),
			bash("touch .claude/settings.local.json"), bash("enforce status"), bash("enforce uninstall --dry-run"), bash("rm -r claude-docs"),
		},
	} {
		for _, call := range calls {
			if got := s.Fire("PreToolUse", call, tamper.Check); got.Verdict() != want {
				t.Errorf("%.200v: got %s, want %s", call["tool_input"], got.Verdict(), want)
			}
		}
	}
}
