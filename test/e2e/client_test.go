//go:build e2e

// Package e2e runs the installed hooks inside the real clients, against a
// scripted API on 127.0.0.1, with a scratch home folder and a dummy key.
package e2e

import (
	"bufio"
	"encoding/json"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/hooktest"
)

var bin, claude string

func TestMain(m *testing.M) {
	// npm installs the one package that holds this platform's executable.
	found, _ := filepath.Glob(filepath.Join(os.Getenv("CLAUDE_PREFIX"), "node_modules/@anthropic-ai/claude-code-*/claude"))
	if len(found) == 0 {
		log.Fatal("there is no client under CLAUDE_PREFIX; run `make e2e`")
	}
	claude = found[0]
	if err := hooktest.Main(m, &bin); err != nil {
		log.Fatal(err)
	}
}

// shop is a repository with enforce installed.
type shop struct {
	*hooktest.ScratchProject
	// dir is where the client starts, and args are added to its command line.
	dir  string
	args []string
}

func newShop(t *testing.T, installArgs ...string) *shop {
	t.Helper()
	t.Parallel()
	s := newShopWithoutHooks(t)
	s.enforce(append([]string{"install"}, installArgs...)...)
	return s
}

func newShopWithoutHooks(t testing.TB) *shop {
	t.Helper()
	s := &shop{ScratchProject: hooktest.Bare(t), dir: "."}
	s.Env = map[string]string{
		"HOME": s.Home, "CLAUDE_CONFIG_DIR": s.Path("~/.claude"), "TMPDIR": s.Path("~/tmp"), "CLAUDE_CODE_TMPDIR": s.Path("~/tmp"),
		"SHELL": "/bin/bash", "LANG": "C.UTF-8",
		"ANTHROPIC_API_KEY": "dummy", "DISABLE_AUTOUPDATER": "1", "DISABLE_TELEMETRY": "1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
	}
	s.WriteAll(map[string]string{
		"~/tmp/.keep": "", "~/.claude/.claude.json": encode(fields{"projects": fields{s.Root: fields{"hasTrustDialogAccepted": true}}}),
		".claude/settings.json": `{"permissions":{"allow":["Bash(make *)"],"deny":["Bash(git push *)"]}}`,
		"Makefile":              "test:\n\t@echo \"FAIL total: want 3, got 1 ($$$$ ms)\"; exit 1\n",
		"src/cart.ts":           "export const total = 1\n", "package-lock.json": hooktest.LargeContent(),
		"node_modules/left/index.js": hooktest.LargeContent(),
		".env":                       "KEY=placeholder-value-1234\n", ".gitignore": ".env\nnode_modules/\n",
	})
	s.Git("init", "-q")
	s.Git("add", ".")
	s.Git("commit", "-qm", "start")
	return s
}

func (s *shop) enforce(args ...string) string {
	s.T.Helper()
	return s.Run(bin+"/enforce", args...)
}

// turn is a prompt and the model's calls in answer.
type turn struct {
	prompt string
	steps  []*step
}

func nextTurn(steps ...*step) turn { return turn{"Go on.", steps} }

// session is what a run of the client showed, apart from the steps themselves.
type session struct {
	*mockAPI
	// notices holds the client's system events, which are for the user.
	notices []gjson.Result
}

// play runs one session, and allows whatever the client asks permission for.
func (s *shop) play(turns ...turn) session {
	s.T.Helper()
	played := session{mockAPI: &mockAPI{subagents: map[string]*conversation{}, calls: map[string]*step{}}}
	server := httptest.NewServer(played.mockAPI)
	defer server.Close()
	cmd := s.Command(claude, append([]string{
		"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json", "--include-hook-events",
		"--permission-mode", "manual", "--permission-prompt-tool", "stdio",
	}, s.args...)...)
	var stderr strings.Builder
	cmd.Dir = s.Path(s.dir)
	cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+server.URL)
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	stdin, err := cmd.StdinPipe()
	s.Must(err)
	stdout, err := cmd.StdoutPipe()
	s.Must(err)
	s.Must(cmd.Start())
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	send, events := json.NewEncoder(stdin), bufio.NewReader(stdout)

	for _, t := range turns {
		played.Lock()
		played.main.steps = t.steps
		played.Unlock()
		s.Must(send.Encode(fields{"type": "user", "message": fields{"role": "user", "content": t.prompt}}))
		for done := false; !done; {
			line, err := events.ReadString('\n')
			if err != nil {
				s.T.Fatalf("the client ended early: %v\n%s", cmd.Wait(), stderr.String())
			}
			event := gjson.Parse(line)
			switch event.Get("type").Str {
			case "result":
				done = true
			case "system":
				played.notices = append(played.notices, event)
			case "control_request":
				played.Lock()
				played.calls[event.Get("request.tool_use_id").Str].asked = event.Get("request").Raw
				played.Unlock()
				s.Must(send.Encode(fields{"type": "control_response", "response": fields{
					"subtype": "success", "request_id": event.Get("request_id").Str,
					"response": fields{"behavior": "allow", "updatedInput": json.RawMessage(event.Get("request.input").Raw)},
				}}))
			}
		}
	}
	s.Must(stdin.Close())
	_, err = events.WriteTo(new(strings.Builder))
	s.Must(err)
	s.Must(cmd.Wait())
	for _, notice := range played.notices {
		if outcome := notice.Get("outcome"); outcome.Exists() && outcome.Str != "success" {
			s.T.Errorf("the client reports a failed hook: %s", notice.Raw)
		}
	}
	s.NoFaults()
	return played
}

func bash(command string) *step { return &step{tool: "Bash", input: fields{"command": command}} }

func (s *shop) read(name string) *step {
	return &step{tool: "Read", input: fields{"file_path": s.Path(name)}}
}

func (s *shop) write(name, content string) *step {
	return &step{tool: "Write", input: fields{"file_path": s.Path(name), "content": content}}
}

func subagent(prompt string, steps ...*step) *step {
	return &step{tool: "Agent", input: fields{"prompt": prompt}, subagent: steps}
}
