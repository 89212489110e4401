package firewall_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"enforce/hooks/event"
	"enforce/hooks/firewall"
	"enforce/internal/hooktest"
	"enforce/policy"
)

const secret = "placeholder-value"

func newShop(t *testing.T) *hooktest.ScratchProject {
	t.Helper()
	s := hooktest.New(t)
	s.Write(".enforce/noise.ignore", policy.DefaultNoise()+"!/app/logs/\n!/build/\n!/internal/build/\n")
	for _, name := range []string{
		"package-lock.json", "web/yarn.lock", "go.sum", "Cargo.lock", "uv.lock", "node_modules/left/index.js", "web/node_modules/right/index.js",
		"dist/app.js", "logs/huge.log", "logs/my app.log", "debug.log",
	} {
		s.Write(name, hooktest.LargeContent())
	}
	for _, name := range []string{
		".env", "web/.env.local", "~/.ssh/id_ed25519", "~/.aws/credentials", "deploy/server.key", "deploy/prod.pem",
	} {
		s.Write(name, "KEY="+secret+"\n")
	}
	for _, name := range []string{
		"README.md", "src/cart.ts", ".env.example", ".gitignore", "small.log", "node_modules/left/index.d.ts", "tools/.env/bin/activate",
	} {
		s.Write(name, "small\n")
	}
	s.Write("app.min.js", "/* banner */\n"+strings.Repeat("foo();", 20000))
	s.Link("shortcut", "node_modules/left")
	s.Link("innocent.txt", ".env")
	s.Link("node_modules/workspace", "../src")
	return s
}

type verdictCase struct {
	line, want, command string
	call                hooktest.Fields
}

func cases(s *hooktest.ScratchProject) []verdictCase {
	data, err := os.ReadFile("testdata/cases.txt")
	s.Must(err)
	var all []verdictCase
	for line := range strings.Lines(string(data)) {
		parts := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if len(parts) < 3 || parts[0] == "#" {
			continue
		}
		c := verdictCase{line: strings.TrimSpace(line), want: parts[0]}
		tool, dir, _ := strings.Cut(parts[1], "@")
		var input hooktest.Fields
		if tool == "Bash" {
			c.command = strings.ReplaceAll(parts[2], "<NL>", "\n")
			input = hooktest.Fields{"command": c.command}
		} else {
			s.Must(json.Unmarshal([]byte(strings.NewReplacer("$PROJECT", s.Root, "$HOME", s.Home).Replace(parts[2])), &input))
		}
		c.call = hooktest.Tool(tool, input).With("cwd", s.Path(dir))
		all = append(all, c)
	}
	return all
}

func judge(s *hooktest.ScratchProject, call hooktest.Fields) hooktest.Reply {
	return s.Fire("PreToolUse", call, firewall.Check)
}

func read(s *hooktest.ScratchProject, name string) hooktest.Reply {
	return judge(s, hooktest.Tool("Read", hooktest.Fields{"file_path": s.Path(name)}))
}

func TestVerdicts(t *testing.T) {
	s := newShop(t)
	for _, c := range cases(s) {
		reply := judge(s, c.call)
		if reply.Verdict() != c.want {
			t.Errorf("%s\n\tgot %s %s", c.line, reply.Verdict(), reply.Reason())
		}
		if c.want == "deny" && (len(reply.Reason()) > event.MaxReason || !strings.Contains(reply.Reason(), ".ignore:")) {
			t.Errorf("%s\n\tthe reason is too long or names no rule: %s", c.line, reply.Reason())
		}
	}
	if faults := s.Faults(); len(faults) > 0 {
		t.Errorf("faults: %v", faults)
	}
}

// Bash itself is the judge: a command that is denied as private does show the secret.
func TestPrivateDenialsAreRealLeaks(t *testing.T) {
	s := newShop(t)
	s.Git("init", "-q")
	checked := 0
	for _, c := range cases(s) {
		if c.command == "" || strings.HasPrefix(c.command, "enforce") || !strings.Contains(judge(s, c.call).Reason(), " is private") {
			continue
		}
		cmd := s.Command("bash", "-c", c.command)
		cmd.Dir, _ = c.call["cwd"].(string)
		out, _ := cmd.CombinedOutput()
		checked++
		if !strings.Contains(string(out), secret) && !strings.HasPrefix(c.command, "base64") {
			t.Errorf("%s\n\tshows only %q", c.line, out)
		}
	}
	if checked < 40 {
		t.Errorf("only %d commands were checked", checked)
	}
}

func TestSuggestedCommandsRunAndPass(t *testing.T) {
	s := newShop(t)
	s.Write("dist/it's -a $file.js", hooktest.LargeContent())
	for _, command := range []string{
		"cat go.sum", "cat logs/my*", "cat dist/it*", "cat app.min.js", "grep foo app.min.js", "find node_modules", "cat .env",
		"cat ~/.ssh/id_ed25519", "grep -r x ~/.ssh",
	} {
		reason := judge(s, hooktest.Bash(command)).Reason()
		suggestion := reason[strings.LastIndex(reason, ": ")+2:]
		if got := judge(s, hooktest.Bash(suggestion)); got != "" {
			t.Errorf("%s: the suggestion %q is denied: %s", command, suggestion, got.Reason())
		}
		cmd := s.Command("bash", "-c", suggestion)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		if out, _ := cmd.Output(); len(out) == 0 || len(out) > 16<<10 || stderr.Len() > 0 || strings.Contains(string(out), secret) {
			t.Errorf("%s: the suggestion %q printed %d bytes and %q", command, suggestion, len(out), stderr.String())
		}
	}
}

func TestReasonFitsWhateverThePath(t *testing.T) {
	s := newShop(t)
	reply := read(s, "dist/"+strings.Repeat("répertoire/", 60)+"app.js")
	if reply.Verdict() != "deny" || len(reply.Reason()) > event.MaxReason || !strings.Contains(reply.Reason(), "app.js") {
		t.Errorf("got %d bytes: %s", len(reply.Reason()), reply)
	}
}

func TestSmallFilesPassOnlyWhereThePolicySaysSo(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/noise.ignore", policy.DefaultNoise()+"*.csv\n")
	for name, want := range map[string]string{"small.log": "pass", "dist/index.html": "pass", "yarn.lock": "deny", "mine.csv": "deny"} {
		s.Write(name, "small\n")
		if read(s, name).Verdict() != want {
			t.Errorf("%s: want %s", name, want)
		}
	}
}

func TestAWorktreeIsJudgedByItsOwnRoot(t *testing.T) {
	s := hooktest.New(t)
	s.Write(".enforce/noise.ignore", "build/\n/generated/\n")
	s.Write("src/cart.ts", "")
	s.Git("init", "-q")
	s.Git("add", "src")
	s.Git("commit", "-qm", "start") // the policy is not committed, so the worktrees borrow it
	s.Git("worktree", "add", "-q", "build/inner")
	s.Git("worktree", "add", "-q", "../outer")
	for _, started := range []string{".", "build/inner", "../outer"} {
		s.Env["CLAUDE_PROJECT_DIR"] = s.Path(started)
		for name, want := range map[string]string{
			"build/inner/src/cart.ts": "pass", "build/inner/generated/a.ts": "deny", "build/other.js": "deny",
			"../outer/generated/a.ts": "deny", "../outer/.env": "deny", ".env": "deny", "../elsewhere/generated/a.ts": "pass",
		} {
			if got := read(s, name).Verdict(); got != want {
				t.Errorf("started in %s, %s: got %s", started, name, got)
			}
		}
	}
}

func TestRulesHoldFromAnywhereInTheProject(t *testing.T) {
	s := newShop(t)
	s.Git("init", "-q")
	s.Git("init", "-q", "node_modules/left")
	s.Write("node_modules/left/.enforce/noise.ignore", "!*\n")
	s.Link("../alias", "my shop")
	delete(s.Env, "CLAUDE_PROJECT_DIR")
	for dir, command := range map[string]string{
		"web": "cat yarn.lock", "../alias": "cat go.sum", "../alias/web": "cat ../.env", ".": "cat node_modules/left/index.js",
	} {
		if got := judge(s, hooktest.Bash(command).With("cwd", s.Path(dir))).Verdict(); got != "deny" {
			t.Errorf("in %s, %s: %s", dir, command, got)
		}
	}
}

func TestUserAndProjectRules(t *testing.T) {
	s := hooktest.New(t)
	s.Write("~/.config/enforce/noise.ignore", "*.csv\n")
	s.Write("~/.config/enforce/private.ignore", "*.vault\n")
	s.Write(".enforce/noise.ignore", "!prices.csv\n")
	s.Write(".enforce/private.ignore", "!*.vault\n")
	for name, want := range map[string]string{"data.csv": "deny", "prices.csv": "pass", "a.vault": "deny", "yarn.lock": "pass"} {
		if got := read(s, name).Verdict(); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAFilesystemServerGetsOnlyThePrivateRules(t *testing.T) {
	s := hooktest.New(t)
	s.Write("yarn.lock", hooktest.LargeContent())
	for _, c := range []struct {
		tool  string
		input hooktest.Fields
		want  string
	}{
		{"read_text_file", hooktest.Fields{"path": s.Path(".env")}, "deny"},
		{"read_multiple_files", hooktest.Fields{"paths": []string{"README.md", "web/.env"}}, "deny"},
		{"read_file", hooktest.Fields{"path": s.Path("yarn.lock")}, "pass"},
		{"get_file_info", hooktest.Fields{"path": s.Path(".env")}, "pass"},
	} {
		if got := s.Fire("PreToolUse", hooktest.Tool("mcp__files__"+c.tool, c.input), firewall.Check).Verdict(); got != c.want {
			t.Errorf("%s %v: got %s", c.tool, c.input, got)
		}
	}
}

func TestNoPolicyNoRules(t *testing.T) {
	s := hooktest.Bare(t)
	s.Write(".env", "A=1\n")
	if got := read(s, ".env"); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestLimitsAreConfigurable(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/config", "look-lines 1000\nlook-bytes 64k\n")
	if got := judge(s, hooktest.Bash("head -n 900 go.sum")); got != "" {
		t.Errorf("got %s", got)
	}
}
