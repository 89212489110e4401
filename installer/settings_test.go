package installer

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
	"enforce/policy"
)

const own = `{"z":1,"statusLine":{"command":"a && b >x \u00e9"},` +
	`"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"./enforce-style.sh"}]}]},"big":12345678901234567890}`

type shop struct {
	*hooktest.ScratchProject
	Target
}

func newShop(t *testing.T) shop {
	t.Helper()
	s := hooktest.Bare(t)
	return shop{s, Target{Agent: agents.Default(), Root: s.Root, User: s.Project().User, Getenv: s.Getenv}}
}

func (s shop) do(c *Change, err error) {
	s.T.Helper()
	s.Must(err)
	if !c.Empty() {
		_, err = s.Apply(c)
		s.Must(err)
	}
}

const settings = ".claude/settings.json"

// isSubsequence reports whether every byte of old is in s, in order.
func isSubsequence(old, s string) bool {
	for i := range len(s) {
		if old != "" && old[0] == s[i] {
			old = old[1:]
		}
	}
	return old == ""
}

// layouts draws settings files with white space wherever JSON allows it.
func layouts() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		source := rapid.SampledFrom([]string{
			own, `{}`, `{"hooks":{}}`, `{"hooks":{"PreToolUse":[]}}`,
			`{"a.b":{"hooks":1},"hooks":{"Stop":[{"hooks":[]}],"Odd.Event":7,"SessionStart":[{"hooks":[]}]},"":null}`,
		}).Draw(t, "settings")
		var out strings.Builder
		if indent := rapid.SampledFrom([]string{"", "  ", "    ", "\t", "odd"}).Draw(t, "indent"); indent == "odd" {
			for _, c := range source {
				out.WriteRune(c)
				if strings.ContainsRune("{[,:", c) {
					out.WriteString(rapid.SampledFrom([]string{"", " ", "\n", "\n\n   "}).Draw(t, "gap"))
				}
			}
		} else if indent == "" {
			out.WriteString(source)
		} else {
			pretty, _ := json.MarshalIndent(json.RawMessage(source), "", indent)
			out.Write(pretty)
		}
		text := rapid.SampledFrom([]string{"", bom, "\n "}).Draw(t, "start") + out.String() +
			rapid.SampledFrom([]string{"", "\n", " \n\n"}).Draw(t, "end")
		if rapid.Bool().Draw(t, "CRLF") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return text
	})
}

// withComments puts comments between the tokens of a settings file.
func withComments(t *rapid.T, file string) string {
	var out strings.Builder
	quoted := false
	for i, c := range file {
		if c == '"' && (i == 0 || file[i-1] != '\\') {
			quoted = !quoted
		}
		comment := ""
		if !quoted && strings.ContainsRune("{[]},", c) {
			comment = rapid.SampledFrom([]string{"", "", "", `/*note"}*/`, " //note,]\n"}).Draw(t, "comment")
		}
		if strings.Contains(file, "\r\n") {
			comment = strings.ReplaceAll(comment, "\n", "\r\n")
		}
		out.WriteString(string(c) + comment)
	}
	return out.String()
}

func TestInstallOnlyAddsAndUninstallRestores(t *testing.T) {
	s := newShop(t)
	for _, s.Agent = range []agent.Descriptor{
		agents.Default(), agents.For("codex").Describe(), agents.For("gemini").Describe(), agents.For("cursor").Describe(),
	} {
		settings := s.SettingsPath()
		rapid.Check(t, func(t *rapid.T) {
			before := layouts().Draw(t, "file")
			if s.Agent.Install.HookFile.AllowsComments {
				before = withComments(t, before)
			}
			s.Write(settings, before)
			s.do(s.PlanAddHooks())
			after := s.Read(settings)
			if !isSubsequence(strings.Join(strings.Fields(before), ""), after) ||
				agents.HookScore(strings.TrimPrefix(after, bom)) != 2*len(s.Agent.Hooks) {
				t.Fatalf("got %s", after)
			}
			if strings.Contains(before, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
				t.Fatalf("mixed line ends in %q", after)
			}
			if again, err := s.PlanAddHooks(); err != nil || !again.Empty() {
				t.Fatalf("a second install: %v\n%s", err, again.Diff())
			}
			stripped, err := s.form().merge("settings", []byte(after), nil)
			if err != nil || bytes.Contains(stripped, []byte("enforce/bin")) ||
				bytes.Count(stripped, []byte("note")) != strings.Count(before, "note") {
				t.Fatalf("without a backup, uninstalled to %s: %v", stripped, err)
			}
			s.do(s.PlanRemoveHooks())
			if s.Read(settings) != before {
				t.Fatalf("uninstalled to %q", s.Read(settings))
			}
		})
	}
}

func TestACommentStaysWithItsLine(t *testing.T) {
	const before = "// mine\n{\n  \"theme\": \"a//b\" // dark\n}\n"
	form := Target{Agent: agents.For("gemini").Describe()}.form()
	after, err := form.merge("settings", []byte(before), agents.For("gemini").Describe().Hooks)
	if err != nil || !strings.HasPrefix(string(after), "// mine\n{\n  \"theme\": \"a//b\", // dark\n  \"hooks\": {\n") {
		t.Fatalf("%v\n%s", err, after)
	}
	mended, err := form.merge("settings", bytes.ReplaceAll(after, []byte("10000"), []byte("10")), agents.For("gemini").Describe().Hooks)
	if !bytes.Equal(mended, after) {
		t.Errorf("%v\n%s", err, mended)
	}
	if stripped, err := form.merge("settings", after, nil); string(stripped) != before {
		t.Errorf("%v\n%s", err, stripped)
	}
}

// Codex has the user approve a hook again if its text or its place changes.
func TestCodexEntriesGoLastAndNeverChange(t *testing.T) {
	const theirs = `{"hooks":[{"type":"command","command":"theirs"}]}`
	const ours = `{"hooks":[{"type":"command",` +
		`"command":"\"$HOME/.local/share/enforce/bin/enforce-pretooluse\" codex 2>/dev/null || true","timeout":10}]}`
	for before, want := range map[string]string{theirs: theirs + "," + ours, ours + "," + theirs: ours + "," + theirs} {
		after, err := Target{Agent: agents.For("codex").Describe()}.form().merge("hooks",
			[]byte(`{"hooks":{"PreToolUse":[`+before+`]}}`), agents.For("codex").Describe().Hooks[:1])
		if err != nil || string(after) != `{"hooks":{"PreToolUse":[`+want+`]}}` {
			t.Errorf("%v\n%s", err, after)
		}
	}
}

func TestNewEntriesFollowTheFilesIndentation(t *testing.T) {
	for _, indent := range []string{"\t", "    "} {
		before, _ := json.MarshalIndent(json.RawMessage(strings.ReplaceAll(own, "a && b >x", "")), "", indent)
		after, err := Target{Agent: agents.Default()}.form().merge("settings", before, agents.For("").Hooks())
		want, _ := json.MarshalIndent(json.RawMessage(after), "", indent)
		if err != nil || string(after) != strings.ReplaceAll(string(want), `\u003e`, ">") {
			t.Errorf("%v\n%s", err, after)
		}
		if stripped, _ := (Target{Agent: agents.Default()}).form().merge("settings", after, nil); string(stripped) != string(before) {
			t.Errorf("without a backup, uninstalled to\n%s", stripped)
		}
	}
}

func TestUpgradeTouchesOnlyOurHandlers(t *testing.T) {
	old := func(name string) string {
		command := `"$HOME/` + policy.BinDir + "/enforce-" + strings.ToLower(name) + `" 2>/dev/null ; exit 0`
		return `{"type":"command","command":` + agent.Quote(command) + `,"timeout":5}`
	}
	const mine = `{"type":"command","command":"./mine.sh"}`
	before := `{"hooks":{"PreToolUse":[{"hooks":[` + old("PreToolUse") + `,` + mine + `]},{"hooks":[` + mine +
		`]}],"Stop":[{"hooks":[` + old("Stop") + `]}],` +
		`"PostToolUse":[{"matcher":"Bash","hooks":[` + mine + `,` + old("PostToolUse") + `]}]}}`
	after, err := Target{Agent: agents.Default()}.form().merge("settings", []byte(before), agents.For("").Hooks())
	pre := agent.Named(agents.For("").Hooks(), "PreToolUse").Command()
	post := agent.Named(agents.For("").Hooks(), "PostToolUse").Command()
	for path, want := range map[string]any{
		"hooks.PreToolUse.#.hooks.#.command":  []any{[]any{pre, "./mine.sh"}, []any{"./mine.sh"}},
		"hooks.PostToolUse.#.hooks.#.command": []any{[]any{"./mine.sh"}, []any{post}},
		"hooks.Stop":                          nil,
	} {
		got := gjson.GetBytes(after, path).Value()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v", path, got, err)
		}
	}
	stripped, _ := Target{Agent: agents.Default()}.form().merge("settings", after, nil)
	want := `{"hooks":{"PreToolUse":[{"hooks":[` + mine + `]},{"hooks":[` + mine +
		`]}],"PostToolUse":[{"matcher":"Bash","hooks":[` + mine + `]}]}}`
	if string(stripped) != want {
		t.Errorf("uninstalled to %s", stripped)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\":1,\n}":                 "settings:3: JSON allows no trailing comma",
		"{\n// mine\n}":                  "settings:2: JSON has no comments",
		"{\n\"a\":":                      "settings:2: unexpected end",
		"{}\n{}":                         "settings:2: invalid character",
		"\xff\xfe{\x00}\x00":             "UTF-16",
		"[]":                             "must be a JSON object",
		"{\n\"hooks\":[1]}":              `settings:2: "hooks" must be an object`,
		`{"hooks":{"PreToolUse":{}}}`:    "must be a list",
		"{\"hooks\":{},\n\"hooks\":{}}":  `settings:2: "hooks" appears twice`,
		"{\n<<<<<<< HEAD\n\"a\":1\n====": "settings:2: it holds a merge conflict",
	} {
		_, err := (Target{Agent: agents.Default()}).form().merge("settings", []byte(text), agents.For("").Hooks())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestBackupsArePrivateAndAllKept(t *testing.T) {
	s := newShop(t)
	kept := map[string]string{}
	for _, before := range []string{`{"a":1}`, `{"a":2}`, ""} {
		s.Write(settings, before)
		c, err := s.PlanAddHooks()
		s.Must(err)
		backup, err := s.Apply(c)
		s.Must(err)
		kept[backup] = before
	}
	for backup, want := range kept {
		info, err := os.Stat(backup)
		isPrivate := err == nil && info.Mode()&0o077 == 0 && strings.HasPrefix(backup, s.Home)
		if !isPrivate || len(kept) != 3 || s.Read(backup) != want {
			t.Errorf("%s: %v, %v", backup, info, err)
		}
	}
}

func TestAFileThatChangesMeanwhileIsLeftAlone(t *testing.T) {
	s := newShop(t)
	c, err := s.PlanAddHooks()
	s.Must(err)
	s.Write(settings, own)
	if _, err := s.Apply(c); err == nil || s.Read(settings) != own {
		t.Errorf("got %v", err)
	}
}

func TestLinks(t *testing.T) {
	s := newShop(t)
	s.Write("dotfiles/claude.json", own)
	s.Must(os.Chmod(s.Path("dotfiles/claude.json"), 0o600))
	s.Link(settings, "../dotfiles/claude.json")
	s.do(s.PlanAddHooks())
	_, linkErr := os.Readlink(s.Path(settings))
	info, err := os.Stat(s.Path(settings))
	if err != nil || linkErr != nil || info.Mode().Perm() != 0o600 || s.Read("dotfiles/claude.json") == own {
		t.Errorf("got %v, %v, %v", info, err, linkErr)
	}
	for target, link := range map[string]string{"~/there.json": settings, "~/nowhere": ".claude", ".git/config": settings} {
		s := newShop(t)
		s.Write("~/there.json", own)
		s.Link(link, s.Path(target))
		if _, err := s.PlanAddHooks(); err == nil || !strings.Contains(err.Error(), s.Path(target)) {
			t.Errorf("%s to %s: got %v", link, target, err)
		}
		s.FollowLinks = true
		s.do(s.PlanAddHooks())
		if !strings.Contains(s.Read(settings), "enforce-pretooluse") {
			t.Errorf("%s to %s was not followed", link, target)
		}
	}
}
