package hooks_test

import (
	"strings"
	"testing"

	"enforce/hooks/event"
	"enforce/internal/agents/claude"
	"enforce/internal/hooktest"
)

const madeUp = "API_KEY=madeUp4Test9Value7\n"

func TestCommandsOutsideBashGetItsChecks(t *testing.T) {
	for name, route := range map[string]func(c *client, command string) string{
		"monitor": func(c *client, command string) string {
			return c.send(event.BeforeTool, "PreToolUse", hooktest.Tool("Monitor", fields{"command": command}))
		},
		"skill": func(c *client, command string) string {
			return c.send(event.BeforeTool, claude.SkillEvent, hooktest.Bash(command))
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, "")
			c.want(route(c, "cat .env"), `"deny"`, ".env is private")
			c.want(route(c, "rm .enforce/private.ignore"), `"ask"`)
			for range 4 {
				c.send(event.ToolFailed, "PostToolUseFailure", hooktest.Bash("make test").Failed("FAIL total"))
			}
			c.want(c.send(event.BeforeTool, "PreToolUse", hooktest.Bash("make test")), "loop guard")
			c.want(route(c, "make test"))

			c.Env["ENFORCE_MODE"] = "read-only"
			c.want(route(c, "touch a"), "read-only mode")
			c.want(route(c, "git status"))
			c.want(route(c, "enforce mode on"), `"ask"`)
		})
	}
}

func TestWhatCodexTypesIsJudged(t *testing.T) {
	c := newClient(t, "codex")
	c.want(c.send(event.BeforeTool, "PreToolUse", hooktest.Tool("write_stdin", fields{"chars": "cat .env\n"})), ".env is private")
	c.want(c.send(event.BeforeTool, "PreToolUse", hooktest.Tool("write_stdin", fields{"chars": "y\n"})))
}

func TestEditsThatRevealAPrivateFile(t *testing.T) {
	c := newClient(t, "")
	c.Write(".dev.vars", madeUp)
	before := func(call fields) string { return c.send(event.BeforeTool, "PreToolUse", call) }
	edit := func(name string) fields {
		return hooktest.Tool("Edit", fields{"file_path": c.Path(name), "old_string": "KEY", "new_string": "NAME"})
	}
	c.want(before(edit(".dev.vars")), `"ask"`, "or sed -i")
	c.want(before(c.Writing("web/.dev.vars", "API_KEY=\n")), `"ask"`)
	c.want(before(hooktest.Tool("mcp__files__edit_file", fields{"path": c.Path(".env")})), `"ask"`)
	c.want(before(edit(".env")))
	c.want(before(c.Writing(".env.local", "API_KEY=\n")))
	c.want(before(edit("src/rates.ts")))
	c.want(before(hooktest.Bash("echo PORT=1 >> .dev.vars; sed -i s/1/2/ .dev.vars")))
}

func (c *client) prompt(text string) string {
	return c.send(event.Prompt, "UserPromptSubmit", fields{"prompt": text})
}

func TestAPromptWithAPrivateFileIsHeldOnce(t *testing.T) {
	c := newClient(t, "")
	c.WriteAll(map[string]string{
		"sub/.env": madeUp, "my dir/.env": madeUp, "~/.aws/credentials": "aws_secret_access_key=" + madeUp, "venv/.env/a": "",
	})
	for _, prompt := range []string{
		"@.env", "see @sub/.env, please", `see @"my dir/.env"`, "see @.env#L1-3", "and\n@~/.aws/credentials?",
		"@./.env)", "看。@.env。", "/review @.env",
		"@src/rates.ts @" + c.Root[:strings.LastIndex(c.Root, "/")] + ` @"` + c.Path(".env") + `"`,
	} {
		c.want(c.prompt(prompt), `{"decision":"block","reason":"enforce: this prompt was not sent`)
		c.Common["session_id"] = prompt
		c.want(c.prompt(prompt))
	}
	for _, prompt := range []string{"see .env", "mail me@.env", "`@.env`", "@gone/.env", "@venv/.env", "@sub", "@src/rates.ts", "@", `@"`} {
		c.want(c.prompt(prompt))
	}
}

func TestAHeldPromptIsNoRequest(t *testing.T) {
	for mode, noted := range map[string]bool{"on": false, "audit": true} {
		c := newClient(t, "")
		c.prompt("Fix the total.")
		c.Env["ENFORCE_MODE"] = mode
		if held := c.prompt("Never print @.env") != ""; held == noted || c.Decisions() != "attachment deny" {
			t.Errorf("%s: held %v, logged %q", mode, held, c.Decisions())
		}
		c.Env["ENFORCE_MODE"] = "on"
		c.send(event.BeforeCompact, "PreCompact", nil)
		restored := c.send(event.SessionStart, "SessionStart", fields{"source": "compact"})
		if strings.Contains(restored, "Never print") != noted {
			t.Errorf("%s: %s", mode, restored)
		}
	}
}

func TestNoPromptIsHeldWithoutState(t *testing.T) {
	c := &client{ScratchProject: hooktest.New(t)}
	c.WriteAll(map[string]string{".env": madeUp, "~/.local/state": "a file where the folder should be"})
	c.want(c.prompt("@.env"))
}

func TestCursorHoldsAPromptByItsAttachments(t *testing.T) {
	c := newCursor(t, "cursor")
	send := func(id, file string) string {
		attached := []fields{{"type": "file", "file_path": c.Path(file)}}
		return c.send(event.Prompt, "beforeSubmitPrompt", fields{"generation_id": id, "prompt": "Look.", "attachments": attached})
	}
	c.want(send("a", "src/rates.ts"))
	c.want(send("b", ".env"), `{"continue":false,"user_message":"enforce: this prompt was not sent`)
	c.want(send("c", ".env"))
}
