package shield_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"enforce/hooks/shield"
	"enforce/internal/hooktest"
	"enforce/internal/saved"
)

// Codex merges a command's two outputs as they arrive, and grep writes an error in pieces.
func TestAPrivateLineInTheMiddleOfAnError(t *testing.T) {
	s := newShop(t)
	for _, start := range []string{"grep: ", "grep: missing", "/usr/bin/grep: missing: No such file or directory"} {
		for _, line := range []string{"./.env:MOTTO=", ".env:2:MOTTO=", "web/.env.local-1-MOTTO="} {
			got := replaced(s, hooktest.Bash("grep -r MOTTO . missing").Printed(start+line+secret+"\nsrc/a.ts:use(MOTTO)\n"))
			if strings.Contains(got, secret) || !strings.Contains(got, "use(MOTTO)") {
				t.Errorf("%s%s: got %q", start, line, got)
			}
		}
	}
	got := replaced(s, hooktest.Bash("grep -r MOTTO .").
		Printed("grep: ./.env: Permission denied\ngrep: .env: binary file matches\ngrep: missingsrc/a.ts:use(MOTTO)\n"))
	if got != "" {
		t.Errorf("no private line: %q", got)
	}
}

// The searches are really run, so that their output has the true shape.
func TestPrivateLinesAreRemoved(t *testing.T) {
	s := newShop(t)
	for command, kept := range map[string]string{
		"grep -r MOTTO .": "./.env-notes.md:MOTTO is set", "grep -rn -B1 MOTTO": ".env.example:1:MOTTO=",
		"grep -r --color=always MOTTO .": "use(",
		`grep -rn MOTTO "$PWD" | sort`:   "a.ts:1:", "(cd web && grep -r MOTTO . ../src)": "a.ts", "grep -rh MOTTO .": "use(MOTTO)",
		"grep -R MOTTO src .":           "a.ts",
		"grep -r MOTTO . | cut -d= -f2": "a.ts", "find . -type f -not -path './.enforce/*' | xargs grep MOTTO": "a.ts",
		"grep -rno 'MOTTO=.*' .":    ".env.example",
		"grep -rn MOTTO . | cat -n": "a.ts", "grep -r MOTTO . > ../o.txt; cat ../o.txt": "a.ts",
		`grep -r MOTTO . | while read l; do echo "found $l"; done`: "a.ts",
		"grep -rhn MOTTO . | cut -c1-26":                           "use(",
	} {
		out, err := s.Command("bash", "-c", command).Output()
		s.Must(err)
		got := replaced(s, hooktest.Bash(command).Printed(string(out)))
		if !strings.Contains(string(out), secret) || strings.Contains(got, secret) || strings.Contains(got, "# ours") ||
			!strings.Contains(got, kept) || !strings.Contains(got, "from private files") {
			t.Errorf("%s printed\n%s\nand the agent got\n%s", command, out, got)
		}
	}
	grep := hooktest.Tool("Grep", hooktest.Fields{"pattern": "MOTTO", "output_mode": "content"})
	got := replaced(s, grep.With("tool_response", hooktest.Fields{
		"mode": "content", "content": ".env:2:MOTTO=" + secret + "\nsrc/a.ts:1:use(MOTTO)",
	}))
	if want := "src/a.ts:1:use(MOTTO)\n[enforce removed 1 line from private files (.env).]"; got != want {
		t.Errorf("got %q", got)
	}
	got = replaced(s, hooktest.Bash("grep -r x .").Printed("src/a.ts:1:see .env:2\nBinary file .env matches\nnotes.key: is missing"))
	if got != "" {
		t.Errorf("a mention: %q", got)
	}
}

func TestPrivateLinesAreRemovedFromDiffsAndFromFilesThatACommandFinds(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/private.ignore", s.Read(".enforce/private.ignore")+"/web/prod.yml\n")
	for _, name := range []string{"my keys/.env.local", "é/.env", "web/prod.yml", "old/.env"} {
		s.Write(name, "A=1\nB=2\nC=3\nD=4\nE=5\nOLD="+secret+"\n")
	}
	const history = `git() { command git -c user.name=a -c user.email=a@example.com "$@"; }
		git init -q && git add -f . && git commit -qm first && git rm -rq my* &&
		git mv old/.env old/env.txt && echo F=6 >>old/env.txt && git commit -qam second && echo "NEW=1" | tee -a web/prod.yml .env >/dev/null`
	s.Run("bash", "-c", history)
	s.Must(os.Remove(s.Path("old/env.txt")))
	s.Git("update-index", "--assume-unchanged", "old/env.txt")
	s.Write("src/a.ts", "use(MOTTO, more)\n")
	for command, kept := range map[string]string{
		"git diff": "+use(MOTTO, more)", "git diff --color=always | cat": "use(MOTTO, more)", "git log -p": "    first", "git show": "second",
		"git log -p --graph":   "+use(MOTTO)",
		"git diff --word-diff": "more", "git diff --no-prefix": "more", "git -c diff.mnemonicPrefix=true diff -R": "more",
		"cd web && git diff --relative": "prod.yml",
		"git diff | cat -n":             "more", "git diff -U0": "more", "git diff >../a.patch; cat ../a.patch": "more",
		"git diff | tail -2": "NEW=1", "git log -p | grep '^[+-]'": "+use(MOTTO)", "git grep -e MOTTO -e OLD HEAD -- . ':!old'": "a.ts",
		"git grep -e OLD -e use -- . ':!old'":      "a.ts",
		"git diff; git status --short; ls -l src":  " M .env\n M src/a.ts\n M web/prod.yml\ntotal",
		"git diff; git branch -a; echo '- a list'": "- a list",
		"grep -rl MOTTO . | xargs cat":             "use(MOTTO", "cat $(grep -rl MOTTO .)": "use(MOTTO",
		`grep -rl MOTTO . | while read f; do head "$f"; done`: "use(MOTTO",
	} {
		out, err := s.Command("bash", "-c", command).Output()
		s.Must(err)
		got := replaced(s, hooktest.Bash(command).Printed(string(out)))
		if !strings.Contains(string(out), secret) || strings.Contains(got, secret) || !strings.Contains(got, kept) {
			t.Errorf("%s printed\n%s\nand the agent got\n%s", command, out, got)
		}
	}
	out, err := s.Command("git", "diff", "src").Output()
	if got := replaced(s, hooktest.Bash("git diff src").Printed(string(out))); err != nil || len(out) == 0 || got != "" {
		t.Errorf("a diff of source: %v, %q", err, got)
	}
}

func TestPrivateLinesAreRemovedFromARangeDiff(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "## Database ##\n"+numbered("OLD%d=v", 20)+"DB_PASSWORD=k9Tr0ub4x\n")
	s.Write("src/a.ts", numbered("line %d", 30))
	s.Write(strings.Repeat("deep/", 17)+".env.kept", "KEPT_KEY=k9Tr0ub4x\n")
	s.Git("init", "-q")
	s.Git("add", "-f", ".")
	s.Git("commit", "-qm", "base")
	s.Git("tag", "base")
	for _, version := range []string{"one", "two"} {
		s.Git("checkout", "-qb", version, "base")
		value := secret + version
		s.Write(".env", strings.NewReplacer("OLD1=v", "OLD1=x", "OLD5=v", "OLD5="+value, "OLD18=v", "OLD18="+value).Replace(s.Read(".env")))
		s.Write(strings.Repeat("deep/", 17)+".env.kept", numbered("OLD%d=w", 20)+"KEY="+value+"\n")
		s.Write(strings.Repeat("long/", 17)+".env", "A="+value+"\n"+numbered("OLD%d=w", 20)+"KEY="+value+"\n")
		s.Write("gone/.env.local", "KEY="+value+"\n")
		s.Write("src/a.ts", numbered("line %d", 90)+"use("+version+")\n")
		s.Git("add", "-f", ".")
		s.Git("commit", "-qm", "change")
	}
	s.Git("checkout", "-q", "base")
	for _, command := range []string{
		"git range-diff base one two", "git range-diff --color=always base one two | cat", "git format-patch --stdout --range-diff=one base..two",
	} {
		out, err := s.Command("bash", "-c", command).Output()
		s.Must(err)
		got := replaced(s, hooktest.Bash(command).Printed(string(out)))
		if strings.Count(string(out), secret) < 12 || strings.Contains(got, secret) || strings.Contains(got, "OLD") ||
			!strings.Contains(got, "use(one)") {
			t.Errorf("%s printed\n%s\nand the agent got\n%s", command, out, got)
		}
	}
}

func TestLinesThatOnlyResembleAPrivateOneAreKept(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "NODE_ENV=production\nMOTTO="+secret+"\n")
	s.Write("Dockerfile", "ENV NODE_ENV=production\n")
	got := replaced(s, hooktest.Bash("grep -r NODE_ENV . | sort").
		Printed("./.env:NODE_ENV=production\n./Dockerfile:ENV NODE_ENV=production\n"))
	if want := "./Dockerfile:ENV NODE_ENV=production\n[enforce removed 1 line from private files (.env).]"; got != want {
		t.Errorf("got %q", got)
	}
	got = replaced(s, hooktest.Bash("make").
		Printed(numbered("compiling %d", 900)+"ran {\"a\":\""+secret+"\"}\nError: no DSN when NODE_ENV=production\n"))
	if kept := s.Read(saved.Dir + "/1.log"); !strings.Contains(got, "no DSN when NODE_ENV=production") || strings.Contains(got+kept, secret) {
		t.Errorf("got %s", got)
	}
}

func TestALineIsNotRemovedOnlyBecauseAPrivateFileHasIt(t *testing.T) {
	const head = "apiVersion: v1\nmetadata:\n  namespace: shop\n"
	for _, rule := range []string{"", ".env\nsecrets.yaml\n"} {
		s := newShop(t)
		s.WriteAll(map[string]string{
			".env": "PORT=3000\nMOTTO=" + secret + "\n", ".env.example": "PORT=3000\n", "k8s/service.yaml": head,
			"k8s/secrets.yaml": head + "password: " + secret + "\n", ".enforce/private.ignore": s.Read(".enforce/private.ignore") + rule,
		})
		for command, printed := range map[string]string{
			"cat .env.example; git diff --stat | tail -1": "PORT=3000\n", "git show HEAD | tail -3": "+" + head,
			"cat k8s/service.yaml; grep -rn nothing . | sort": head, "make": numbered("compiling %d", 900) + "PORT=3000\n",
		} {
			got := cmp.Or(replaced(s, hooktest.Bash(command).Printed(printed)), printed)
			if !strings.Contains(got, printed[len(printed)-10:len(printed)-1]) || strings.Contains(got, "private file") {
				t.Errorf("%q, %s: got %q", rule, command, got)
			}
		}
	}
}

func TestOldSecretsOfAFileThatIsHarmlessToday(t *testing.T) {
	s := hooktest.New(t)
	s.Git("init", "-q")
	for _, content := range []string{"PORT=3000\nKEY=" + secret + "\n", "PORT=3000\n"} {
		s.Write(".env.production", content)
		s.Git("add", ".env.production")
		s.Git("commit", "-qm", "change")
	}
	for _, command := range []string{"git show", "git log -p --graph", "git show HEAD~1:.env.production", "git grep -n = HEAD~1"} {
		printed := s.Run("bash", "-c", command)
		if got := replaced(s, hooktest.Bash(command).Printed(printed)); strings.Contains(got, secret) || !strings.Contains(got, "PORT=3000") {
			t.Errorf("%s printed\n%s\nand the agent got\n%s", command, printed, got)
		}
	}
}

func TestTheTextOfTheUsersOwnPrivateFileIsKnownWithoutItsName(t *testing.T) {
	s := newShop(t)
	s.Write(".enforce/private.ignore", "customers.csv\n")
	s.Write("data/customers.csv", "1,Some Street 7,unpaid\n")
	got := replaced(s, hooktest.Bash("grep -rh unpaid .").Printed("1,Some Street 7,unpaid\nif unpaid {\n"))
	if !strings.HasPrefix(got, "if unpaid {\n[enforce") {
		t.Errorf("got %q", got)
	}
}

func TestOtherFormsOfSearchResults(t *testing.T) {
	s := newShop(t)
	match := func(file, line string) string {
		return `{"type":"match","data":{"path":{"text":"` + file + `"},"lines":{"text":"` + line + `\n"},"line_number":1}}` + "\n"
	}
	for command, printed := range map[string]string{
		"rg --json --hidden ours":                           match("./.env", "# ours") + match("src/a.ts", "use(ours)"),
		"git --no-pager grep -n ours $(git rev-list --all)": "1f3a:.env:1:# ours\n1f3a:gone/.env.local:1:# ours\n1f3a:src/a.ts:1:use(ours)\n",
	} {
		if got := replaced(s, hooktest.Bash(command).Printed(printed)); strings.Contains(got, "# ours") || !strings.Contains(got, "use(ours)") {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestTheUserIsToldWhenAFailedSearchLeaks(t *testing.T) {
	s := newShop(t)
	got := s.Fire("PostToolUseFailure", hooktest.Bash("grep -r MOTTO . nope").Failed("./.env:MOTTO="+secret+"\ngrep: nope: No such file"),
		shield.PrivateLines)
	if !strings.HasPrefix(string(got), `{"systemMessage"`) || !strings.Contains(got.Advice(), "(.env)") ||
		strings.Contains(string(got), secret) {
		t.Errorf("got %s", got)
	}
}

func TestALongSearchIsSentToACleanCopy(t *testing.T) {
	s := newShop(t)
	got := replaced(s, persisted(s, "grep -r MOTTO .", numbered("./src/a.ts:%d:use(MOTTO)", 3000)+"./.env:MOTTO="+secret+"\n"))
	kept := s.Read(saved.Dir + "/1.log")
	if len(got) > 2500 || !strings.Contains(got, "1.log") || strings.Contains(kept, secret) || !strings.Contains(kept, ":2999:") {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheUserCanKeepPrivateLines(t *testing.T) {
	for file, want := range map[string]bool{".enforce/config": true, "~/.config/enforce/config": false} {
		s := newShop(t)
		s.Write(file, "private-lines off")
		got := replaced(s, hooktest.Bash("grep -r MOTTO .").Printed("./.env:MOTTO="+secret))
		if strings.Contains(got, "from private files") != want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}
