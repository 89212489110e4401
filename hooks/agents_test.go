package hooks_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/hooks/agent"
	"enforce/hooks/checks"
	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/hooks/tamper"
	"enforce/installer"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
)

type fields = hooktest.Fields

// client sends one agent's events, each call under a new id.
type client struct {
	*hooktest.ScratchProject
	name  string
	calls int
}

func newClient(t *testing.T, name string) *client {
	t.Helper()
	c := &client{ScratchProject: hooktest.New(t), name: name}
	c.Write("package-lock.json", hooktest.LargeContent())
	c.Write("src/rates.ts", hooktest.LargeContent())
	c.Write(".env", "KEY=plum-Otter-7731-velvet\n")
	t.Cleanup(c.NoFaults)
	return c
}

func (c *client) send(kind event.Kind, name string, f fields) string {
	c.calls++
	return string(c.SendAs(c.name, kind, c.Payload(name, fields{"tool_use_id": fmt.Sprint("call", c.calls)}, f), checks.For(kind)...))
}

func (c *client) want(got string, parts ...string) {
	c.T.Helper()
	if len(parts) == 0 && got != "" {
		c.T.Errorf("want silence, got %s", got)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			c.T.Errorf("want %s in %q", part, got)
		}
	}
}

// newCursor has the fields that Cursor's documentation gives every event. None was recorded.
func newCursor(t *testing.T, name string) *client {
	t.Helper()
	c := newClient(t, name)
	c.Common = fields{
		"conversation_id": "one", "generation_id": "first", "cursor_version": "3.0.0", "workspace_roots": []string{c.Root}, "cwd": "",
		"transcript_path": nil,
	}
	delete(c.Env, "CLAUDE_PROJECT_DIR")
	return c
}

func cursorShell(command string) fields {
	return hooktest.Tool("Shell", fields{"command": command, "cwd": ""})
}

func cursorRan(command, output string, code int) fields {
	result, _ := json.Marshal(fields{"exitCode": code, "stdout": output})
	return cursorShell(command).With("tool_output", string(result))
}

func TestCursorThroughEitherEntry(t *testing.T) {
	for _, name := range []string{"", "cursor"} {
		c := newCursor(t, name)
		denial := c.send(event.BeforeTool, "preToolUse", c.Reading("package-lock.json"))
		keys := gjson.Get(denial, "@keys").Raw
		if keys != `["permission","user_message","agent_message"]` || gjson.Get(denial, "permission").Str != "deny" {
			t.Errorf("got %s", denial)
		}
		c.want(string(c.SendAs(name, event.BeforeTool, "\ufeff"+c.Payload("preToolUse", cursorShell("cat .env")), firewall.Check)),
			".env is private")
		c.want(c.send(event.SessionStart, "sessionStart", nil))

		// What Cursor cannot carry out is neither asked of it nor logged.
		c.want(c.send(event.BeforeTool, "preToolUse", c.Reading("src/rates.ts")))
		c.want(c.send(event.AfterTool, "postToolUse", cursorRan("make build", strings.Repeat("compiling module\n", 2000), 0)))
		c.want(c.send(event.AfterTool, "postToolUse", cursorRan("grep -r KEY .", "./.env:KEY=plum-Otter-7731-velvet\n", 0)),
			`{"additional_context":"enforce: this output has 1 line`)
		if got := c.Decisions(); got != "firewall deny, firewall deny, private-lines advise, masks advise" {
			t.Errorf("logged %s", got)
		}

		c.want(c.send(event.Prompt, "beforeSubmitPrompt", fields{"prompt": "Never touch billing."}))
		c.want(c.send(event.BeforeCompact, "preCompact", nil))
		c.want(c.send(event.Prompt, "beforeSubmitPrompt", fields{"prompt": "Go on."}))
		c.want(c.send(event.AfterTool, "postToolUse", cursorRan("ls", "src", 0)), "Never touch billing.")
		c.want(c.send(event.AfterTool, "postToolUse", cursorRan("pwd", "/", 0)))
	}
}

func TestCursorCountsACallOnce(t *testing.T) {
	c := newCursor(t, "")
	both := func(kind event.Kind, name string, f fields) (replies string) {
		for _, c.name = range []string{"", "cursor"} {
			replies += c.send(kind, name, f)
		}
		return replies
	}
	failure := func(id, kind string) fields {
		return cursorRan("make test", "FAIL total", 2).With("tool_use_id", id).With("error_message", "FAIL total").With("failure_type", kind)
	}
	c.want(both(event.AfterTool, "postToolUse", failure("1", "")) + both(event.ToolFailed, "postToolUseFailure", failure("1", "error")))
	c.want(both(event.ToolFailed, "postToolUseFailure", failure("2", "permission_denied")))
	c.want(both(event.ToolFailed, "postToolUseFailure", failure("3", "error")))
	c.want(both(event.AfterTool, "postToolUse", failure("4", "")), "failed 3 times")
	got := both(event.BeforeTool, "preToolUse", cursorShell("make test").With("tool_use_id", "5"))
	if strings.Count(got, `"deny"`) != 2 || c.Decisions() != "loops advise, loops deny" {
		t.Errorf("got %s, and logged %s", got, c.Decisions())
	}
}

func TestCodexWithoutAnExitCodeDeniesNothing(t *testing.T) {
	c := newClient(t, "codex")
	for range 4 {
		c.want(c.send(event.BeforeTool, "PreToolUse", hooktest.Bash("make test")))
		c.want(c.send(event.AfterTool, "PostToolUse", hooktest.Bash("make test").With("tool_response", "FAIL total")))
	}
}

func TestAPatchIsJudgedAndNotedByEveryFile(t *testing.T) {
	c := newClient(t, "codex")
	patch := func(body string) fields {
		return hooktest.Tool("apply_patch", fields{"command": "*** Begin Patch\n*** Add File: a.ts\n+cat .env\n" + body + "*** End Patch\n"})
	}
	for _, body := range []string{
		"*** Delete File: .enforce/private.ignore\n", "*** Update File: b\n*** Move to: .enforce/config\n@@\n-x\n+y\n",
	} {
		c.want(c.send(event.BeforeTool, "PreToolUse", patch(body)), `"permissionDecision":"deny"`, "Stop and ask")
	}
	harmless := patch("*** Delete File: b.ts\n*** Update File: c.ts\n*** Move to: d.ts\n@@\n-x\n+y\n")
	c.want(c.send(event.BeforeTool, "PreToolUse", harmless) + c.send(event.AfterTool, "PostToolUse", harmless))
	c.want(c.send(event.SessionStart, "SessionStart", fields{"source": "compact"}), `- a.ts\n- b.ts (removed)\n- c.ts (removed)\n- d.ts`)
}

func TestAQuestionIsPutThroughTheAgent(t *testing.T) {
	c := newClient(t, "gemini")
	try := func(command string) string {
		return c.send(event.BeforeTool, "BeforeTool", hooktest.Tool("run_shell_command", fields{"command": command}))
	}
	for range 2 {
		c.want(try("enforce mode off"), `{"decision":"deny","reason":"enforce: this runs`, "not with a tool")
	}
	c.send(event.Prompt, "BeforeAgent", fields{"prompt": "Yes."})
	c.want(try("enforce mode off"))
	c.want(try("rm -r .enforce"), "deny")
	c.send(event.Prompt, "BeforeAgent", fields{"prompt": "No."})
	c.want(try("enforce mode off"), "deny")
}

func TestEveryAgentsFileIsGuardedFromEveryOther(t *testing.T) {
	c := newClient(t, "")
	ask := func(call fields) string { return c.Fire("PreToolUse", call, tamper.Check).Verdict() }
	if got := ask(hooktest.Bash("rm -rf .cursor .pi; echo {} > .gemini/settings.json")); got != "pass" {
		t.Errorf("with no hooks there: %s", got)
	}
	target := installer.Target{Root: c.Root, User: c.Project().User, Getenv: c.Getenv}
	write := c.Writing
	for _, target.Agent = range agents.WithVariants() {
		for _, target.Scope = range target.Scopes() {
			change, err := target.PlanAddHooks()
			c.Must(err)
			file, content := target.SettingsPath(), string(change.After)
			c.Write(file, content)
			got := ask(write(file, content)) + ask(write(file, strings.ReplaceAll(content, "pretooluse", "x"))) + ask(hooktest.Bash("rm '"+file+"'"))
			if got != "passaskask" {
				t.Errorf("%s: got %s", file, got)
			}
		}
		target.Scope = installer.Project
		if folder, _, _ := strings.Cut(target.Short(target.SettingsPath()), "/"); ask(hooktest.Bash("rm -r "+folder)) != "ask" {
			t.Errorf("%s can be removed", folder)
		}
	}
	gemini := c.Read(".gemini/settings.json")
	got := ask(write(".gemini/settings.json", "// mine\n"+gemini)) +
		ask(write(".gemini/settings.json", `{"hooksConfig":{"enabled":false},`+gemini[1:]))
	if got != "passask" {
		t.Errorf("got %s", got)
	}
}

func TestAnyChangeOfCodexsConfigIsPutToTheUser(t *testing.T) {
	c := newClient(t, "")
	for _, config := range []string{
		"[features]\nhooks = false # off\n",
		"[features]\n\"hooks\" = false\n",
		"'features'.\"\\u0068ooks\" = false\n",
		"[hooks.state.\"/p/.codex/hooks.json:pre_tool_use:0:0\"]\nenabled = false\n",
	} {
		for file, want := range map[string]string{
			".codex/config.toml":          "ask",
			"~/.codex/config.toml":        "ask",
			"~/codex-home/config.toml":    "ask",
			"codex-rs/config.toml":        "pass",
			"testdata/.codex/config.toml": "pass",
		} {
			if got := c.Fire("PreToolUse", c.Writing(c.Path(file), config), tamper.Check).Verdict(); got != want {
				t.Errorf("%q in %s: got %s, want %s", config, file, got, want)
			}
		}
	}
}

func TestSourceThatIsNamedLikeSettingsIsNotGuarded(t *testing.T) {
	for _, a := range agents.WithVariants()[1:] {
		c := newClient(t, a.Hooks[0].Agent)
		for _, command := range []string{"rm -rf plugins", "mv extensions old", "rm -r codex-rs", "echo > codex-cli/config.toml"} {
			input, _ := a.Sample(event.BeforeTool, agent.SampleValues{Session: "one", Dir: c.Root, Command: command})
			c.want(string(c.SendAs(c.name, event.BeforeTool, input, tamper.Check)))
		}
	}
	c := newClient(t, "codex")
	c.want(c.send(event.BeforeTool, "PreToolUse", hooktest.Bash("echo x >> ~/.codex/config.toml")), "deny")
}

func TestGeminiGetsItsSnapshotOnceAndOnlyAfterACompression(t *testing.T) {
	c := newClient(t, "gemini")
	prompt := func() string { return c.send(event.Prompt, "BeforeAgent", fields{"prompt": "Never touch billing."}) }
	log := `{"type":"user","content":[{"functionResponse":{"response":{"output":"<state_snapshot>"}}}]}` + "\n"
	c.Write("~/session.jsonl", log)
	c.want(prompt() + prompt())
	c.Write("~/session.jsonl", log+`{"type":"user","content":[{"text":"<state_snapshot>x</state_snapshot>"}]}`+"\n")
	c.want(prompt(), `"hookEventName":"BeforeAgent"`, "Never touch billing.")
	c.want(prompt())
}

func TestPi(t *testing.T) {
	c := newClient(t, "pi")
	read := func(id, path string) string {
		return c.send(event.BeforeTool, "", fields{
			"type": "tool_call", "session": "one", "toolCallId": id, "toolName": "read", "input": fields{"path": path},
		})
	}
	c.want(read("a", "~/.aws/credentials"), `{"deny":"enforce: ~/.aws/credentials is private`)
	c.want(read("b/1", "src/rates.ts")) // by a script
	c.want(read("c", "src/rates.ts"), `"limit":`, `"advice":`)
}
