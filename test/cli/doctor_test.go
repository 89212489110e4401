package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

func doctorJSON(s *hooktest.ScratchProject, args ...string) gjson.Result {
	out, err := s.Command(bin+"/enforce", append([]string{"doctor", "--json"}, args...)...).Output()
	s.Must(err)
	return gjson.ParseBytes(out)
}

func TestDoctorMeasuresWasteInSessions(t *testing.T) {
	s := installed(t)
	session := logtest.New(s, "aaaaaaaa").Prompt("Fix the total.").Read("src/big.go", strings.Repeat("total += price\n", 20_000))
	for n := range 5 {
		session.Run(fmt.Sprint("echo ", n), "ok")
	}
	session.Save()
	r := doctorJSON(s)
	f := r.Get("findings.0")
	if f.Get("kind").Str != "waste" || !f.Get("measured").Bool() || f.Get("tokens").Int() < 300_000 ||
		r.Get("next").Str != "enforce repair large-reads" {
		t.Errorf("got %s", r)
	}
	for _, args := range [][]string{{"--since", "1h"}, {"--ci"}} {
		if r := doctorJSON(s, args...); r.Get(`findings.#(kind=="waste")`).Exists() {
			t.Errorf("with %s, got %s", args, r)
		}
	}
}

func TestDoctorFindsUnusedServers(t *testing.T) {
	s := installed(t)
	s.Write(".mcp.json", "\ufeff"+`{"mcpServers": {"my.db": {"command": "db"}, "tickets": {"command": "t"}, "refused": {"command": "r"}}}`)
	s.Write(".claude/settings.local.json", `{"disabledMcpjsonServers": ["refused"]}`)
	s.Write("~/.claude.json",
		fmt.Sprintf(`{"mcpServers": {"mail": {}, "maps": {}}, "projects": {%q: {"disabledMcpServers": ["maps"]}}}`, s.Root))
	unused := func() string { return doctorJSON(s).Get(`findings.#(kind=="mcp")#.summary`).Raw }

	logtest.New(s, "aaaaaaaa").Prompt("Look.").Call("mcp__my_db__query", hooktest.Fields{}, "1", nil).Save()
	logtest.New(s, "bbbbbbbb").Prompt("Look.").Run("ls", "src").Save()
	if got := unused(); got != "[]" {
		t.Errorf("after two sessions, got %s", got)
	}
	logtest.New(s, "cccccccc").Prompt("Look.").Run("ls", "src").Save()
	if got := unused(); strings.Count(got, "MCP server") != 2 || !strings.Contains(got, "tickets") || !strings.Contains(got, "mail") {
		t.Errorf("got %s, want tickets and mail", got)
	}
}

func TestDoctorFindsCodexsUnusedServers(t *testing.T) {
	s := installed(t)
	for _, name := range []string{"mcp-code-mode", "direct-tools", "code-mode"} {
		s.Must(logtest.Copy("codex/logs/"+name+"/*", s.Path("~/.codex/sessions"), s.Root))
	}
	own := "[mcp_servers.shop-db]\n[mcp_servers.'my.mail']\nenv = { TOKEN = 'hunter2' }\n[mcp_servers.maps]\nenabled = false\n"
	s.Write(".codex/config.toml", "mcp_servers.tickets.command = 't'\n")
	trusted := fmt.Sprintf("[projects.%q]\ntrust_level = 'trusted'\n", s.Root)
	for config, want := range map[string]int{own: 1, own + trusted: 2, "[mcp_servers.": 0} {
		s.Write("~/.codex/config.toml", config)
		r := doctorJSON(s, "--since", "2020-01-01")
		got := r.Get(`findings.#(kind=="mcp")#.summary`).Raw
		if strings.Count(got, "MCP server") != want || strings.Contains(got, "my.mail") != (want > 0) || strings.Contains(r.Raw, "hunter2") {
			t.Errorf("with %s, got %s", config, r)
		}
	}
}

func TestDoctorCountsTheTokensOfAColdCacheAndWritesNothing(t *testing.T) {
	s := installed(t)
	log := logtest.New(s, "aaaaaaaa").Prompt("Fix the total.").Run("ls", "src").Run("pwd", "/").Text()
	var cold strings.Builder
	var sizes []int64
	for line := range strings.Lines(log) {
		if usage := gjson.Get(line, "message.usage"); usage.Exists() {
			written := usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int()
			sizes = append(sizes, written)
			line = strings.Replace(line, usage.Raw, fmt.Sprintf(`{"cache_creation_input_tokens":%d,"output_tokens":10}`, written), 1)
		}
		cold.WriteString(line)
	}
	s.Write("~/.claude/projects/shop/cold.jsonl", cold.String())
	list := func() (files string) {
		s.Must(filepath.Walk(filepath.Dir(s.Root), func(file string, info os.FileInfo, err error) error {
			files += fmt.Sprintln(file, info.ModTime())
			return err
		}))
		return files
	}
	before := list()
	if f := doctorJSON(s).Get(`findings.#(summary%"cold cache*")`); f.Get("tokens").Int() != sizes[0] {
		t.Errorf("got %s, want the first of %d", f, sizes)
	}
	if after := list(); after != before || !strings.Contains(before, "cold.jsonl") {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestDoctorFindsATokenInUTF16(t *testing.T) {
	s := installed(t)
	s.Write(".enforce/private.ignore", ".env\n")
	s.Write("web/.npmrc", "\xff\xfe"+strings.Join(strings.Split("//r.example/:_authToken=abcdef\r\n", ""), "\x00")+"\x00")
	if r := doctorJSON(s); r.Get(`findings.#(kind=="private").paths.0`).Str != "web/.npmrc" {
		t.Errorf("got %s", r)
	}
}

func TestDoctorLeavesOtherCheckoutsAlone(t *testing.T) {
	s := installed(t)
	s.Write("clone/.git/HEAD", "ref: refs/heads/main\n")
	s.Write("clone/dump.csv", strings.Repeat("1,2\n", 100_000))
	s.Write("own/dump.csv", strings.Repeat("1,2\n", 100_000))
	if got := doctorJSON(s).Get(`findings.#(kind=="data")#.paths|@flatten|@ugly`).Raw; got != `["own/dump.csv"]` {
		t.Errorf("got %s", got)
	}
}
