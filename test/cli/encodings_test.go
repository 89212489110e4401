package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

func encoded(e encoding.Encoding, text string) string {
	out, _ := encoding.ReplaceUnsupported(e.NewEncoder()).String(strings.ReplaceAll(text, "\n", "\r\n"))
	return out
}

// fileEncodings has the ways in which a file is saved.
func fileEncodings() map[string]func(string) string {
	replacing := func(with string) func(string) string { return strings.NewReplacer("\n", with).Replace }
	return map[string]func(string) string{
		"clean": replacing("\n"), "CRLF": replacing("\r\n"), "CR": replacing("\r"), "trailing spaces": replacing("  \n"), "NFD": norm.NFD.String,
		"BOM":              func(s string) string { return encoded(unicode.UTF8BOM, s) },
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"UTF-16":           func(s string) string { return encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), s) },
		"UTF-16BE":         func(s string) string { return encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), s) },
		"Windows-1252":     func(s string) string { return encoded(charmap.Windows1252, s) },
	}
}

// projectWithNonLatinPaths returns a project whose path, and its user's, is in other scripts.
func projectWithNonLatinPaths(t *testing.T) *hooktest.ScratchProject {
	s := hooktest.New(t)
	top := filepath.Dir(s.Root)
	s.Must(os.Rename(s.Root, top+"/магазин 店"))
	s.Root, s.Home = top+"/магазин 店", top+"/Jose\u0301"
	s.Env = map[string]string{"HOME": s.Home, "PATH": bin + ":/usr/bin:/bin"}
	s.Must(os.Mkdir(s.Home, 0o755))
	return s
}

// A file gives its right value however it is saved, or a message with the cause.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	type causes = map[string]string
	const (
		rules    = "first.txt\n# mine\ncafé/\n*.old\n!kept.old\n"
		checks   = "for f in first.txt café/a cafe\u0301/a a.old kept.old; do enforce check $f | head -c 4; done"
		verdicts = "^denydenydenydenypass$"
		settings = "{\n  \"name\": \"café\",\n  \"hooks\": {}\n}\n"
		wide     = "saved as UTF-16.*save it as UTF-8"
		usage    = `enforce usage --all --json | grep -m1 '"requests"'`
		cursor   = "~/.cursor/projects/shop/agent-transcripts/"
		prompt   = `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>Fix the total</user_query>"}]}}`
		claude   = "~/.claude/projects/shop/33333333-3333-4333-8333-333333333333.jsonl"
	)
	inRules := causes{"Windows-1252": `:\d+: .* is not UTF-8`}
	inLogs := causes{"UTF-16": wide, "UTF-16BE": wide, "CR": "lines end in a carriage return"}
	inSettings := causes{"UTF-16": wide, "UTF-16BE": wide}
	noBOM := causes{"UTF-16": wide, "UTF-16BE": wide, "BOM": "byte order mark"}
	roundTrip := func(agent, file string) string {
		return "cp " + file + " ~/old; A=--agent=" + agent +
			"; enforce install $A && enforce status $A && enforce uninstall $A && cmp ~/old " + file + " && echo same"
	}
	for _, c := range []struct {
		file, content, script, want string
		causes                      causes
	}{
		{".enforce/private.ignore", rules, checks, verdicts, inRules},
		{".enforce/noise.ignore", rules, checks, verdicts, inRules},
		{"~/.config/enforce/private.ignore", rules, checks, verdicts, inRules},
		{".claudeignore", rules, "enforce import --private .claudeignore >/dev/null; " + checks, verdicts, inRules},
		{".enforce/config", "look-lines 20\n# café\nlook-bytes 2k\n",
			"seq 9999 >yarn.lock; for n in 20 21; do enforce check --command \"head -$n yarn.lock\" | head -c 4; done", "^passdeny$", nil},
		{"~/.config/enforce/prices.tsv", "model\tinput\toutput\tcache_read\tcache_write\n# café\nclaude-opus-5-6\t0\t0\t1000000\t0\n",
			`mkdir -p ~/.claude/projects/a; cp "$LOG" ~/.claude/projects/a; enforce usage --all --json | grep -m1 cost_usd`, `: 36000,`, nil},
		{"AGENTS.md", "- See `src/gone.ts` for the café.\n" + strings.Repeat("- Run the tests before you commit anything.\n", 2),
			"mkdir src; enforce instructions audit", `(?s)AGENTS.md:1 +src/gone.ts.*AGENTS.md:3 +Run the tests`, nil},
		{".gemini/settings.json", "// {\"context\": {\"fileName\": \"OLD.md\"}}\n{\"context\": {\"fileName\": \"NOTES.md\"}}\n",
			"echo '- Use tabs.' >NOTES.md; enforce instructions audit", `NOTES.md .*gemini`, nil},
		{".cursorignore", rules, "enforce doctor --fix --agent cursor; grep -c 'enforce: begin' .cursorignore",
			`(?s)Updated .cursorignore.*\n1\n$`, inSettings},
		{".claude/settings.json", settings, roundTrip("claude", ".claude/settings.json"), "same\n$", inSettings},
		{".codex/hooks.json", settings, roundTrip("codex", ".codex/hooks.json"), "same\n$", noBOM},
		{".gemini/settings.json", "// mine\n" + settings, roundTrip("gemini", ".gemini/settings.json"), "same\n$", noBOM},
		{".cursor/hooks.json", settings, roundTrip("cursor", ".cursor/hooks.json"), "same\n$", inSettings},
		{"~/.codex/config.toml", "# café\n[features]\nhooks = false\n", "enforce install --agent codex", "features.hooks is set",
			causes{"UTF-16": wide, "UTF-16BE": wide, "Windows-1252": "invalid UTF-8", "CR": "cannot contain control characters"}},
		{claude, logtest.Load(t, "claude-code/transcripts/3*.jsonl")[0], usage, ": 4,", inLogs},
		{"~/.codex/sessions/rollout-1.jsonl", logtest.Load(t, "codex/logs/mcp-direct/*")[0], usage, ": 2,", inLogs},
		{"~/.gemini/tmp/shop/chats/session-1.jsonl", logtest.Load(t, "gemini/logs/basic/tmp/shop/chats/*")[0], usage, ": 11,", inLogs},
		{"~/.pi/agent/sessions/shop/1.jsonl", logtest.Load(t, "pi/logs/*/sessions/*/*")[0], usage, ": 12,", inLogs},
		{cursor + "a/a.jsonl", strings.Repeat(prompt+"\n", 2), "enforce sessions --all", "Fix the total", inLogs},
		{cursor + "b.txt", "user:\n<user_query>\nFix the total\n</user_query>\n\nassistant:\nDone.\n",
			"enforce sessions --all", "Fix the total", inLogs},
	} {
		for way, save := range fileEncodings() {
			t.Run(c.file+" "+way, func(t *testing.T) {
				t.Parallel()
				s := projectWithNonLatinPaths(t)
				s.Env["LOG"] = logtest.Recorded("claude-code/transcripts/" + filepath.Base(claude))
				s.Write(c.file, save(c.content))
				want := c.want
				if cause, ok := c.causes[way]; ok {
					want = cause
				}
				if out, _ := s.Command("sh", "-c", c.script).CombinedOutput(); !regexp.MustCompile(want).Match(out) {
					t.Errorf("want %s, got:\n%s", want, out)
				}
			})
		}
	}
}

func TestRulesThatWereAppendedBadlyAreNamed(t *testing.T) {
	for added, cause := range map[string]string{
		encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "token.txt\n"): "save the file as UTF-8", // by >> in Windows PowerShell
		"\ufefftoken.txt\n": "invisible character U+FEFF", // from another file
		"token.txt\u00a0\n": "invisible character U+00A0", // from a web page
	} {
		s := projectWithNonLatinPaths(t)
		s.Write(".enforce/private.ignore", "first.txt\n"+added)
		for _, verb := range []string{"status", "check token.txt"} {
			out, _ := s.Command(bin+"/enforce", strings.Fields(verb)...).CombinedOutput()
			if !strings.Contains(string(out), "private.ignore:2: ") || !strings.Contains(string(out), cause) {
				t.Errorf("%q: %s gave:\n%s", added, verb, out)
			}
		}
	}
}
