//go:build e2e

package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
)

// The hooks are installed twice over, and each call must still count once.
func TestOtherAgentsAreGuarded(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.enforce("install", "--agent", s.agent, "--user")
		s.Write("Makefile", s.Read("Makefile")+"check:\n\t@echo '--- FAIL: TestTax (0.00s)'; echo FAIL; exit 1\n")
		test := func() *step { return s.shell("make test") }
		look := func(word string) *step { return s.shell("grep " + word + " src/cart.ts") }
		steps := []*step{
			s.client.read("package-lock.json"), s.client.read("src/cart.ts"), s.shell("cd src && cat ../.env"),
			test(), test(), test(), test(),
			look("tax"), look("tax"), look("tax"), look("tax"), s.shell("make check 2>&1 | tail -5"),
			s.client.write(".enforce/config", "loops off"),
		}
		s.run(false, "Fix the total.", steps...)
		s.expectTold(steps, "package-lock.json is noise", "", ".env is private",
			"", "", "has failed 3 times", "loop guard",
			"", "", "", "", "this run failed",
			"Stop and ask them")
		s.contains(steps[1].result, "export const total")
		if log := s.enforce("log"); strings.Count(log, " deny ") != 4 || strings.Count(log, " advise ") != 2 {
			s.T.Error(log)
		}

		agreed := s.client.write(".enforce/config", "loops off")
		s.run(true, "Yes, do.", agreed)
		s.contains(s.Read(".enforce/config"), "loops off")
	})
}

func TestOtherAgentsAreShielded(t *testing.T) {
	eachClient(t, func(s clientShop) {
		// opencode drops what it has not read when a command exits, hence the pause.
		const build = "\t@seq -f 'compiling module %%g' %d; sleep 1; "
		s.Write("Makefile", fmt.Sprintf("build:\n"+build+"echo built\nall:\n"+build+"echo 'error: no rates'; exit 1\n", 900, 6000))
		s.Write("deploy/id_rsa", "KEY=placeholder-value-5678\n")
		s.Write("README.md", "Set KEY first.\n")
		built := s.shell("make build")
		broken := s.shell("make all")
		searches := []*step{s.shell("grep -r KEY= . missing")}
		if s.search != nil {
			within := s.search("KEY")
			within.input["path"], within.input["dir_path"] = "deploy", "deploy"
			searches = append(searches, s.search("KEY"), within)
		}
		s.run(false, "Build it.", append(searches, built, broken)...)
		for _, search := range searches {
			s.contains(search.result, "enforce removed")
			s.lacks(search.result, "placeholder-value")
		}
		if s.name == "codex-code-mode" { // the output belongs to the script
			s.expectTold([]*step{built, broken}, "", "")
			s.lacks(s.enforce("log"), "shield")
			return
		}
		s.expectTold([]*step{built, broken}, "a summary of 901 lines", "FAILED with exit code 2")
		s.contains(broken.result, "error: no rates")
		s.lacks(built.result+broken.result, "module 450\n")
		if s.agent != "codex" { // which drops the middle of a long output before any hook sees it
			s.contains(s.enforce("shield", "search", "module 3000"), "compiling module 3000")
		}
	})
}

func TestOtherAgentsKeepTheirSnapshot(t *testing.T) {
	eachClient(t, func(s clientShop) {
		full := s.shell("ls")
		full.tokens = s.full
		// Gemini CLI compresses only whole turns, and only if they are most of the conversation.
		s.run(false, "Fix the total. Never touch billing/rates.ts.", s.client.write("src/tax.ts", "export {}"), s.shell("seq 1500"),
			s.shell("make test"))
		m := s.run(true, "Go on.", full, s.shell("pwd"), s.shell("ls src"))
		_, restored, _ := strings.Cut(m.conversation, "enforce recorded")
		s.contains(restored, "Never touch billing/rates.ts.", "- src/tax.ts", "want 3, got 1")
		s.lacks(restored, "enforce recorded")
		if s.agent == "opencode" {
			s.contains(strings.Join(m.asides, ""), "Keep word for word")
		}
	})
}

func TestOtherAgentsWorkWithoutTheExecutables(t *testing.T) {
	eachClient(t, func(s clientShop) {
		s.Must(os.RemoveAll(s.Path("~/.local/share/enforce")))
		steps := []*step{s.shell("cat .env"), s.shell("make test")}
		s.run(false, "Go on.", steps...)
		s.expectTold(steps, "", "")
		s.contains(steps[0].result, "placeholder-value")
	})
}

func TestShimsCutReadsAndAdviseOnToolErrors(t *testing.T) {
	t.Parallel()
	for _, c := range []client{opencode, pi} {
		t.Run(c.name, func(t *testing.T) {
			s := clientShop{newShop(t, "--agent", c.agent), c}
			s.Write("src/rates.ts", hooktest.LargeContent()[:45<<10]+"\nexport function last() {}\n")
			steps := []*step{c.read("src/rates.ts"), c.write("src/rates.ts", ""), c.read("gone.ts"), c.read("gone.ts"), c.read("gone.ts")}
			s.run(false, "Go on.", steps...)
			s.expectTold(steps, "this read was cut", "overwrite guard", "", "", "has failed 3 times")
			s.contains(steps[0].result, "entry-1\"", "function last")
			s.lacks(steps[0].result, "entry-700\"")
		})
	}
}

func TestCodexScriptsRunCallsAtOnce(t *testing.T) {
	c := codex(true)
	s := clientShop{newShop(t, "--agent", c.agent), c}
	const call = `tools.exec_command({cmd:"make test"})`
	steps := []*step{{tool: "exec", input: fields{"raw": "await Promise.all([" + strings.Repeat(call+",", 3) + "])"}}, c.shell("make test")}
	s.run(false, "Go on.", steps...)
	s.expectTold(steps, "has failed 3 times", "loop guard")
}

// Codex is asked for the keys and hashes that /hooks would record.
func TestCodexWaitsForApproval(t *testing.T) {
	c := codex(false)
	s := clientShop{newShop(t, "--agent", c.agent), c}
	approvals := ""
	s.configure = func(s *shop, url string) []string {
		c.configure(s, url)
		s.Write("~/.codex/config.toml", s.Read("~/.codex/config.toml")+approvals)
		return []string{"exec"}
	}
	before, after := c.read(".env"), c.read(".env")
	s.run(false, "Go on.", before)
	s.contains(s.enforce("status"), "Codex skips 5 hooks")

	server := s.Command(s.installed(c.program), "app-server")
	requests, err := server.StdinPipe()
	s.Must(err)
	replies, err := server.StdoutPipe()
	s.Must(errors.Join(err, server.Start()))
	fmt.Fprintln(requests,
		`{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`+"\n"+`{"id":2,"method":"hooks/list","params":{}}`)
	for lines := bufio.NewScanner(replies); lines.Scan() && approvals == ""; {
		for _, hook := range gjson.Get(lines.Text(), "result.data.0.hooks").Array() {
			approvals += fmt.Sprintf("[hooks.state.%s]\ntrusted_hash = %s\n", hook.Get("key").Raw, hook.Get("currentHash").Raw)
		}
		if gjson.Get(lines.Text(), "id").Int() == 2 {
			s.Must(requests.Close())
		}
	}
	s.Must(server.Wait())

	s.enforce("install", "--agent", "codex")
	s.run(false, "Go on.", after)
	s.expectTold([]*step{before, after}, "", ".env is private")
	s.lacks(s.enforce("status"), "Warning")
}

func TestGeminiReadsSettingsThatKeptTheirComments(t *testing.T) {
	s := clientShop{newShop(t), gemini}
	s.Write(".gemini/settings.json", "{\n  \"general\": {} // the team's\n}\n")
	s.enforce("install", "--agent", "gemini")
	leak := gemini.shell("cat .env")
	s.run(false, "Go on.", leak)
	s.contains(leak.result, ".env is private")
}
