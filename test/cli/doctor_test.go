package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

func diagnose(s *hooktest.Shop, args ...string) gjson.Result {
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
	r := diagnose(s)
	if f := r.Get("findings.0"); f.Get("kind").Str != "waste" || !f.Get("measured").Bool() || f.Get("tokens").Int() < 300_000 || r.Get("next").Str != "enforce repair large-reads" {
		t.Errorf("got %s", r)
	}
	for _, args := range [][]string{{"--since", "1h"}, {"--ci"}} {
		if r := diagnose(s, args...); r.Get(`findings.#(kind=="waste")`).Exists() {
			t.Errorf("with %s, got %s", args, r)
		}
	}
}

func TestDoctorFindsUnusedServers(t *testing.T) {
	s := installed(t)
	s.Write(".mcp.json", "\ufeff"+`{"mcpServers": {"my.db": {"command": "db"}, "tickets": {"command": "t"}, "refused": {"command": "r"}}}`)
	s.Write(".claude/settings.local.json", `{"disabledMcpjsonServers": ["refused"]}`)
	s.Write("~/.claude.json", fmt.Sprintf(`{"mcpServers": {"mail": {}, "maps": {}}, "projects": {%q: {"disabledMcpServers": ["maps"]}}}`, s.Root))
	unused := func() string { return diagnose(s).Get(`findings.#(kind=="mcp")#.summary`).Raw }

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

func TestDoctorLeavesOtherCheckoutsAlone(t *testing.T) {
	s := installed(t)
	s.Write("clone/.git/HEAD", "ref: refs/heads/main\n")
	s.Write("clone/dump.csv", strings.Repeat("1,2\n", 100_000))
	s.Write("own/dump.csv", strings.Repeat("1,2\n", 100_000))
	if got := diagnose(s).Get(`findings.#(kind=="data")#.paths|@flatten|@ugly`).Raw; got != `["own/dump.csv"]` {
		t.Errorf("got %s", got)
	}
}
