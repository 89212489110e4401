//go:build e2e

package e2e

import (
	"fmt"
	"net/http/httptest"
	"testing"
)

const (
	madeUpValue = "madeUp4Test9Value7"
	madeUpVars  = "PORT=1\nAPI_KEY=" + madeUpValue + "\n"
)

func monitor(command string) *step {
	return &step{tool: "Monitor", input: fields{"command": command, "description": "watch", "timeout_ms": 3000}}
}

func TestMonitorIsJudgedAsBashIs(t *testing.T) {
	s := newShop(t)
	s.setTask()
	policy := monitor("echo '*.csv' >> .enforce/noise.ignore")
	wait := bash("sleep 1")
	steps := []*step{monitor("cat .env"), monitor("grep -r KEY= ."), monitor("cat docs/tax.md"), monitor("cut -d= -f1 .env"), policy, wait}
	s.play(nextTurn(steps...))
	s.expect("DDD...", steps...)
	s.contains(policy.asked, "part of enforce's policy")
	s.contains(steps[3].seen()+policy.seen()+wait.seen(), "<event>KEY")
}

func TestTheCommandsOfSkillsAreJudged(t *testing.T) {
	s := newShop(t)
	const body = "description: Look around\nallowed-tools: Bash\n---\n" +
		"!`cat .env`\n!`cat src/cart.ts`\n!`rm .enforce/noise.ignore`\n!`touch made`\n"
	s.Write(".claude/skills/peek/SKILL.md", "---\nname: peek\n"+body)
	s.Write(".claude/commands/glance.md", "---\n"+body)
	s.enforce("mode", "read-only")
	load := &step{tool: "Skill", input: fields{"skill": "peek"}}
	s.play(nextTurn(load))
	s.contains(load.seen(), ".env is private", "export const total", "read-only mode")
	s.absent("made")

	s.enforce("mode", "on")
	typed := s.play(turn{prompt: "/glance"}).prompted
	s.contains(typed, ".env is private", "export const total", "part of enforce's policy")
	s.contains(s.Read(".enforce/noise.ignore")+s.Read("made"), "node_modules")
	s.lacks(load.seen()+typed, "placeholder-value")
}

// The question is asked for just those names whose later changes the client shows.
func TestAnEditOfAPrivateFileIsPutToTheUser(t *testing.T) {
	s := newShop(t)
	watched := map[string]bool{
		".dev.vars": true, ".envrc": true,
		"web/.env": false, ".env.local": false, "prod.env": false, "a.key": false, "a.pem": false, "id_rsa": false, "secrets.yaml": false,
	}
	writes, command := map[string]*step{}, "sleep 1"
	var steps []*step
	for name := range watched {
		writes[name] = s.write(name, "PORT=1\n")
		steps = append(steps, writes[name])
		command += fmt.Sprintf("; echo later-%s | tr - : >> %[1]s", name)
	}
	change, after := bash(command), bash("true")
	s.play(nextTurn(append(steps, change, after)...))
	for name, isWatched := range watched {
		check := s.lacks
		if isWatched {
			check = s.contains
		}
		check(writes[name].asked, "is private")
		check(change.seen()+after.seen(), "later:"+name)
	}
}

func TestOtherAgentsEditAPrivateFile(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.Write(".dev.vars", madeUpVars)
		patch := "*** Begin Patch\n*** Update File: .dev.vars\n@@\n-PORT=1\n+PORT=2\n*** End Patch\n"
		edit := map[string]*step{
			"codex":           {tool: "apply_patch", input: fields{"raw": patch}},
			"codex-code-mode": {tool: "exec", input: fields{"raw": "text(await tools.apply_patch(" + encode(patch) + "))"}},
			"gemini": {tool: "replace", input: fields{
				"file_path": ".dev.vars", "old_string": "PORT=1", "new_string": "PORT=2", "instruction": "Change the port",
			}},
			"opencode": {tool: "edit", input: fields{"filePath": ".dev.vars", "oldString": "PORT=1", "newString": "PORT=2"}},
			"pi":       {tool: "edit", input: fields{"path": ".dev.vars", "edits": []fields{{"oldText": "PORT=1", "newText": "PORT=2"}}}},
		}[s.name]
		s.Write("web/.dev.vars", madeUpVars)
		m := s.run(false, "Go on.", edit, s.client.write("web/.dev.vars", "PORT=3"), s.shell("ls"))
		s.lacks(m.conversation, "API_KEY")
		if s.agent == "gemini" {
			s.contains(edit.result, "Stop and ask them")
			s.run(true, "Yes, do.", edit)
			s.contains(edit.result, "API_KEY")
		}
		s.contains(s.Read(".dev.vars")+s.Read("web/.dev.vars"), "PORT=2", "PORT=3")
	})
}

func TestAPromptThatAttachesAPrivateFileIsHeldOnce(t *testing.T) {
	s := newShop(t)
	s.Write("my dir/.env", madeUpVars)
	const prompt = `Compare @"my dir/.env" with @.env#L1, please.`
	held := s.play(turn{prompt: prompt}, turn{prompt: "See @src/cart.ts."})
	s.contains(fmt.Sprint(held.notices), "this prompt was not sent", "my dir/.env, .env")
	s.contains(held.prompted, "export const total")
	s.lacks(held.prompted, "Compare", madeUpValue, "placeholder-value")
	s.contains(s.play(turn{prompt: prompt}).prompted, madeUpValue, "placeholder-value")
}

// Codex attaches no text files.
func TestOtherAgentsHoldAPromptOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		client
		args []string
	}{
		"gemini":   {gemini, []string{"-p", "See @.dev.vars"}},
		"opencode": {opencode, []string{"See it", "-f", ".dev.vars"}},
		"pi":       {pi, []string{"@.dev.vars", "See it"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := clientShop{newShop(t, "--agent", c.agent), c.client}
			s.Write(".dev.vars", madeUpVars)
			send := func() (shown, sent string) {
				m := &mockModel{protocol: s.protocol}
				server := httptest.NewServer(m)
				defer server.Close()
				// A client may count a held prompt as a failure.
				out, _ := s.Command(s.installed(s.program), append(s.configure(s.shop, server.URL), c.args...)...).CombinedOutput()
				return string(out), m.conversation + fmt.Sprint(m.asides)
			}
			shown, sent := send()
			s.contains(shown, "this prompt was not sent")
			s.lacks(sent, madeUpValue)
			_, sent = send()
			s.contains(sent, madeUpValue)
			s.NoFaults()
		})
	}
}
