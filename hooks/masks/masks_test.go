package masks_test

import (
	"strings"
	"testing"

	"enforce/hooks/masks"
	"enforce/hooks/shield"
	"enforce/internal/hooktest"
	"enforce/internal/privacy"
)

const (
	password = "plum-Otter-7731-velvet"
	random   = "Zq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1"
	mask     = privacy.MaskStart + "DB_PASSWORD]"
)

var token = "ghp_" + random + "Ys5Fg0JaTe8U"

type fields = hooktest.Fields

func newShop(t *testing.T) *hooktest.ScratchProject {
	t.Helper()
	s := hooktest.New(t)
	s.WriteAll(map[string]string{".env": "PORT=3000\nDB_PASSWORD=" + password + "\n", "src/db.ts": "connect('" + password + "')\nrun()\n"})
	return s
}

func after(s *hooktest.ScratchProject, call fields) hooktest.Reply {
	return s.Fire("PostToolUse", call, shield.PrivateLines, masks.Check, shield.Check)
}

func stdout(s *hooktest.ScratchProject, command, printed string) string {
	return after(s, hooktest.Bash(command).Printed(printed)).Get("updatedToolOutput.stdout").Str
}

func readOf(s *hooktest.ScratchProject, name string) fields {
	file := fields{"filePath": s.Path(name), "content": s.Read(name), "numLines": 3, "startLine": 1, "totalLines": 3}
	return s.Reading(name).With("tool_response", fields{"type": "text", "file": file})
}

func TestEveryToolsResultIsMaskedAndKeepsItsShape(t *testing.T) {
	s := newShop(t)
	line := "a \"quoted\"\n" + password + " é"
	picture := strings.Repeat("A", 2000) + "/" + token
	for place, call := range map[string]fields{
		"stdout":       hooktest.Bash("node app.js").Printed(line),
		"content":      hooktest.Tool("Grep", fields{"pattern": "x", "output_mode": "content"}).With("tool_response", fields{"content": line}),
		"filenames.0":  hooktest.Tool("Glob", fields{"pattern": "*"}).With("tool_response", fields{"filenames": []string{line}}),
		"result":       hooktest.Tool("WebFetch", fields{"url": "http://localhost"}).With("tool_response", fields{"code": 200, "result": line}),
		"file.content": s.Reading("a.txt").With("tool_response", fields{"type": "text", "file": fields{"content": line}}),
		"1.text": hooktest.Tool("mcp__db__query", fields{}).
			With("tool_response", []fields{{"type": "image", "data": picture}, {"type": "text", "text": line}}),
	} {
		reply := after(s, call)
		got := reply.Get("updatedToolOutput." + place).Str
		if got != strings.Replace(line, password, mask, 1) || !strings.Contains(reply.Advice(), "$NAME") {
			t.Errorf("%s: got %s", place, reply)
		}
		if place == "1.text" && reply.Get("updatedToolOutput.0.data").Str != picture {
			t.Error("an image was changed")
		}
	}
	if got := after(s, hooktest.Bash("env").Printed("PORT=3000\nNODE_ENV=development\n")); got != "" {
		t.Errorf("nothing secret: %s", got)
	}
	s.NoFaults()
}

func TestWhereSecretsAreLearnt(t *testing.T) {
	s := newShop(t)
	s.Env["DEPLOY_TOKEN"] = random + "1"
	s.Write("../api/.env", "API_KEY="+random+"2\n")
	s.Write("~/keys/live.env", "LIVE_KEY="+random+"3\n")
	after(s, hooktest.Bash("echo "+random+"4 | gh secret set PAY_KEY").Printed("done"))
	for command, want := range map[string][2]string{
		"printenv": {"1", "DEPLOY_TOKEN"},
		"cd ../api && python -c \"open('.env')\"": {"2", "API_KEY"},
		". ~/keys/live.env; ./deploy":             {"3", "LIVE_KEY"},
		"./pay":                                   {"4", "PAY_KEY"},
	} {
		if got := stdout(s, command, "using "+random+want[0]); got != "using "+privacy.MaskStart+want[1]+"]" {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestAValueThatTheCommandItselfExportsIsNoSecret(t *testing.T) {
	s := newShop(t)
	s.Env["JWT_SECRET"] = "smoke-run-4471"
	if got := stdout(s, "export JWT_SECRET=smoke-run-4471; ./login", "signed with smoke-run-4471"); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestRewritesFormAChain(t *testing.T) {
	s := newShop(t)
	got := stdout(s, "grep -r -e PORT -e connect .", "./.env:PORT=3000\n./src/db.ts:connect('"+password+"')\n")
	if want := "./src/db.ts:connect('" + mask + "')\n[enforce removed 1 line from private files (.env).]"; got != want {
		t.Errorf("got %q", got)
	}
	got = stdout(s, "make", strings.Repeat("compiling a module\n", 900)+"a.c:3:5: error: cannot log in with "+password+"\n")
	if !strings.Contains(got, "a summary") || !strings.Contains(got, "log in with "+mask) {
		t.Errorf("got %q", got)
	}
	if want := "private-lines replace, masks replace, masks replace, shield replace"; s.Decisions() != want {
		t.Errorf("logged %s", s.Decisions())
	}
}

func TestALongOutputStaysShort(t *testing.T) {
	s := newShop(t)
	long := password + "\n" + strings.Repeat("row\n", 7000)
	s.Write("~/results/1.txt", long)
	response := fields{"stdout": long, "stderr": "", "interrupted": false, "persistedOutputPath": s.Path("~/results/1.txt")}
	got := after(s, hooktest.Bash("./dump").With("tool_response", response)).Get("updatedToolOutput.stdout").Str
	if len(got) > 2500 || !strings.HasPrefix(got, mask) || !strings.Contains(got, s.Path("~/results/1.txt")) {
		t.Errorf("got %d bytes: %.100s", len(got), got)
	}
}

func TestTheOutputOfABackgroundCommand(t *testing.T) {
	s := newShop(t)
	s.Write("~/tasks/b1.output", "./.env:1:PORT=3000\nlogin "+password+"\n")
	if got := after(s, readOf(s, "~/tasks/b1.output")).Get("updatedToolOutput.file.content").Str; got != "[a line from a private file]\n"+
		"login "+mask+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheMadeUpKeysOfTrackedTestsArriveWhole(t *testing.T) {
	s := newShop(t)
	s.Write("src/auth_test.go", token+" "+password)
	s.Write("src/auth.go", token)
	s.Git("init", "-q")
	s.Git("add", "src")
	s.Write("tests/new.go", token)
	for name, want := range map[string]bool{"src/auth_test.go": true, "src/auth.go": false, "tests/new.go": false} {
		for _, reply := range []hooktest.Reply{after(s, readOf(s, name)), after(s, hooktest.Bash("cat "+name).Printed(s.Read(name)))} {
			if got := reply.Get("updatedToolOutput").Raw; got == "" || strings.Contains(got, token) != want || strings.Contains(got, password) {
				t.Errorf("%s: got %s", name, got)
			}
		}
	}
}

func TestWhatCannotBeMaskedIsReported(t *testing.T) {
	s := newShop(t)
	got := s.Fire("PostToolUseFailure", hooktest.Bash("./login").Failed("refused: "+password), masks.Check)
	if !strings.Contains(string(got), `"systemMessage"`) || !strings.Contains(got.Advice(), "DB_PASSWORD") || strings.Contains(string(got),
		password) {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheUserCanSwitchMasksOff(t *testing.T) {
	for file, want := range map[string]string{".enforce/config": mask, "~/.config/enforce/config": ""} {
		s := newShop(t)
		s.Write(file, "masks off")
		if got := stdout(s, "./login", password); got != want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestAMaskIsNeverWrittenOverAValueOrIntoCode(t *testing.T) {
	s := newShop(t)
	s.WriteAll(map[string]string{"docs/login.md": "Use " + password + "\n", "src/masks.ts": "const sample = '" + mask + "'\n"})
	edit := func(file, old, text string) fields {
		return hooktest.Tool("Edit", fields{"file_path": s.Path(file), "old_string": old, "new_string": text})
	}
	for want, calls := range map[string][]fields{
		"deny": {
			s.Writing("src/db.ts", "// edited\nconnect('"+mask+"')\n"), s.Writing("src/db.ts", strings.Repeat("// filler\n", 60_000)+mask),
			s.Writing("src/new.ts", mask), s.Writing("docs/login.md", "Use "+mask), edit("src/db.ts", "run()", "run('"+mask+"')"),
			hooktest.Tool("NotebookEdit", fields{"notebook_path": s.Path("a.ipynb"), "new_source": mask}),
			hooktest.Tool("mcp__fs__write_file", fields{"path": s.Path("src/db.ts"), "content": mask}),
			hooktest.Tool("mcp__git__push_files", fields{"files": []fields{{"path": "src/db.ts", "content": mask}}}),
			hooktest.Bash("cat > src/db.ts <<'END'\nconnect('" + mask + "')\nEND"), hooktest.Bash("echo 'DB_PASSWORD=" + mask + "' >> .env"),
			hooktest.Bash("sed -i 's/x/" + mask + "/' src/db.ts"), hooktest.Bash("gh secret set DB_PASSWORD --body '" + mask + "'"),
			hooktest.Bash("python3 -c \"open('src/db.ts', 'w').write('" + mask + "')\""),
			hooktest.Bash("printf '%s' '" + mask + "' | tee src/db.ts"),
		},
		"pass": {
			edit("src/db.ts", "run()", "run(2)"), s.Writing("src/db.ts", "connect(process.env.DB_PASSWORD)\n"), s.Writing("notes.md",
				"It printed "+mask),
			edit("src/masks.ts", "sample", "first = '"+mask+"', sample"), s.Writing("src/log.ts", "log('[redacted]')"),
			hooktest.Tool("mcp__git__add_issue_comment", fields{"body": mask}), hooktest.Tool("mcp__git__search_code", fields{"q": mask}),
			hooktest.Bash("grep -rF '" + mask + "' src"), hooktest.Bash("git commit -am 'Stop logging " + mask + "'"),
		},
	} {
		for _, call := range calls {
			if got := s.Fire("PreToolUse", call, masks.Guard); got.Verdict() != want || len(got.Reason()) >= 500 {
				t.Errorf("%.200v: got %s", call, got)
			}
		}
	}
}
