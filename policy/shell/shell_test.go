package shell

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func testContext() Context {
	files := fstest.MapFS{"p/a.txt": {}, "p/.b": {}, "p/d/c.txt": {}}
	readDir := func(dir string) ([]fs.DirEntry, error) { return files.ReadDir(strings.Trim(dir, "/")) }
	return Context{Dir: "/p", Root: "/p", Home: "/h", ReadDir: readDir}
}

func analyze(t *testing.T, command string) *Script {
	t.Helper()
	script, err := Analyze(command, testContext())
	if err != nil {
		t.Fatal(err)
	}
	return script
}

// shown leaves out the filters, which hold functions, and what goes with them.
func shown(t *testing.T, command string) []OutputPart {
	t.Helper()
	parts := analyze(t, command).ShownFiles
	for i := range parts {
		parts[i].Filter, parts[i].SkipsFiles = nil, false
	}
	return parts
}

func TestShown(t *testing.T) {
	for command, want := range map[string][]OutputPart{
		"cat * */*.txt ~/x": {
			{Path: "/p/a.txt", GlobDir: "/p/"}, {Path: "/p/d", GlobDir: "/p/"}, {Path: "/p/d/c.txt", GlobDir: "/p/"}, {Path: "/h/x"},
		},
		"tail -n +11 a | head -5":       {{Path: "/p/a", Skip: 10, Count: 5}},
		"head -50 a | tail -n5":         {{Path: "/p/a", Skip: 45, Count: 5}},
		"tail --lines=7 a | cut -c1-80": {{Path: "/p/a", Count: 7, Tail: true, Width: 80}},
		"sed -n '3,4p;9p' a":            {{Path: "/p/a", Skip: 2, Count: 2}, {Path: "/p/a", Skip: 8, Count: 1}},
		"grep -rA 3 x d --include=*.go": {{Kind: Search, Path: "/p/d", Dir: "/p", NameGlob: "*.go"}},
		"git -C d show HEAD:a HEAD:./b": {
			{Path: "/p/a", FromHistory: true}, {Path: "/p/d/./b", FromHistory: true},
		},
		`F="a b"; cat $F "$F" a\ b`:  {{Path: "/p/a"}, {Path: "/p/b"}, {Path: "/p/a b"}, {Path: "/p/a b"}},
		"make > a; touch b; cat a b": {{Path: "/p/a", JustWritten: true}, {Path: "/p/b"}},
		"cat a && exec >log; cat b":  {{Path: "/p/a"}},
		"cat a | cat - b -":          {{Path: "/p/a"}, {Path: "/p/b"}},
		"x=a; (x=b; y=c); cat $x $y": {{Path: "/p/a"}},
		"x=a; y=b; t || { x=c; (y=d); t || z=e; cat $x $z; }; cat $x $y": {{Path: "/p/c"}, {Path: "/p/b"}},
		"cat $X/a ${F%.x} $(which a)":                                    nil,
	} {
		if got := shown(t, command); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", command, got, want)
		}
	}
}

func TestSearchesOfHistoryAndInJSON(t *testing.T) {
	search := OutputPart{Kind: Search, Path: "/p/.", Dir: "/p"}
	history := OutputPart{Kind: Search, Path: "/p/.", Dir: "/p", FromHistory: true}
	for command, want := range map[string][]OutputPart{
		"git grep x":                          {search},
		"git grep x -- ':!d' ':(exclude)e'":   {search},
		"git grep x d":                        {{Kind: Search, Path: "/p/d", Dir: "/p"}},
		"git grep x HEAD~3":                   {history},
		"git --no-pager grep -n -e x main v1": {history},
		"git grep x $(git rev-list --all)":    {history},
		"git rev-list --all|xargs git grep x": {history},
		"git -C d grep x main":                {{Kind: Search, Path: "/p/d/.", Dir: "/p/d", FromHistory: true}},
		"git grep x main d":                   {{Kind: Search, Path: "/p/d", Dir: "/p", FromHistory: true}},
		"git grep x main:d":                   {{Kind: Search, Path: "/p/d", Dir: "/p", FromHistory: true}},
		"git grep x main -- gone":             {{Kind: Search, Path: "/p/gone", Dir: "/p", FromHistory: true}},
		"git grep x main -- '*.go'":           {{Kind: Search, Path: "/p/.", Dir: "/p", NameGlob: "*.go", FromHistory: true}},
		"git grep -- -x":                      {search},
		"git grep -q x main":                  nil,
		"rg --json x":                         {{Kind: Search, Path: "/p/.", Dir: "/p", JSON: true}},
	} {
		if got := shown(t, command); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", command, got, want)
		}
	}
}

func TestEffects(t *testing.T) {
	for want, commands := range map[string][]string{
		"changes nothing": {
			"ls -la | wc -l", "git status && git log -3", "cat a 2>/dev/null", "find . -name x",
			"go version", "sed -n 1p a", "node --version", "gh pr view 1",
		},
		"may mutate": {
			"make", "npm test > out.log 2>&1", "make | tee out.log", "git commit -m x", "$CMD", `echo "never closed`,
			"git branch new", "cargo fmt --check", "./gen > /tmp/a.json",
		},
		"edits": {
			"sed -i '' s/a/b/ a", "sed -i.bak s/a/b/ a", "echo x >> a", "cat > a <<E\nx\nE", "rm a", "git checkout main", "git stash pop",
			"perl -pi -e s/a/b/ a", "perl -0pi -e s/a/b/ a", "perl -0777pi.bak -e s/a/b/ a",
			"gofmt -w .", "black .", "git show HEAD:a.ts > a.ts", "./gen > a.ts", "curl -o a.ts x", "go mod tidy", "npx eslint --fix .",
			"python3 - <<E\nopen('a','w').write('')\nE", "find . -name x -delete", "echo x | tee a", "patch -p1 < a",
		},
		"waits": {"sleep 1", "until curl x; do sleep 1; done", "timeout 9 sleep 5; make", "gh run watch"},
	} {
		for _, command := range commands {
			got := "changes nothing"
			script := analyze(t, command)
			switch {
			case script.Waits:
				got = "waits"
			case script.Edits(false):
				got = "edits"
			case len(script.Mutating) > 0:
				got = "may mutate"
			}
			if got != want {
				t.Errorf("%q %s, want %s", command, got, want)
			}
		}
	}
}

func TestMainCommand(t *testing.T) {
	for command, want := range map[string]string{
		"make  test 2>&1":                            "/p|make test|",
		"make test 2>&1 | tail -5":                   "/p|make test|| tail -5",
		"cd d && FOO=1 make test |& head || true":    "/p/d|FOO=1 make test||& head || true",
		"make test; echo $?":                         "/p|make test|; echo $?",
		"make && make test && echo ok || echo no":    "/p|make && make test|&& echo ok || echo no",
		"make test | grep FAIL":                      "/p|make test | grep FAIL|",
		"cd $X && make":                              "|cd $X && make|",
		"enforce shield -- make test":                "/p|make test|shield",
		"python3 - <<E | tail\nprint(1)\nE":          "/p|python3 - <<E | tail\nprint(1)\nE|",
		"cd d && echo 'nothing but a look is left'":  "/p/d|cd d|&& echo 'nothing but a look is left'",
		"make test > a.log 2>&1 && cat a.log | tail": "/p|make test > a.log && cat a.log|| tail",
	} {
		s := analyze(t, command)
		if got := s.Dir + "|" + s.MainCommand + "|" + s.DisplaySuffix; got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}

func TestDir(t *testing.T) {
	for command, want := range map[string]string{
		"cd a; cd b; cd -":               "/p/a",
		"cd a; cd; cd -":                 "/p/a",
		"pushd a; cd b; popd":            "/p",
		"pushd a; pushd b; popd; popd":   "/p",
		"pushd a; (popd; pushd b); popd": "/p",
		"pushd a; pushd b; popd +1":      "",
		"pushd a; pushd; popd":           "",
		"pushd a; dirs -c; popd":         "",
		"pushd -- a":                     "/p/a",
		"pushd -n a":                     "",
		"pushd a; dirs; popd":            "/p",
		"t || pushd a; popd":             "",
		"popd":                           "",
	} {
		if got := analyze(t, command).Dir; got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("if ", 100_000), strings.Repeat("$(", 100_000), strings.Repeat("a|", 200_000) + "a", strings.Repeat("a&&", 200_000) + "a",
		"echo " + strings.Repeat("{a,b}", 40), strings.Repeat("for i in 1 2 3 4 5 6 7 8; do ", 12) + "ls" + strings.Repeat("; done", 12),
		`e='eval "$e"'; eval "$e"`, "x=$(cat a);" + strings.Repeat("x=$(echo $x $x);", 60),
	} {
		if script, err := Analyze(command+"\ncat a", testContext()); !errors.Is(err, ErrLimit) || len(script.ShownFiles) > 0 {
			t.Errorf("%.30q: got %v", command, err)
		}
	}
}

func TestALongCommandIsFollowedToItsEnd(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("echo a step is done && ", 5000),
		strings.Repeat("make | tail -n 5; echo done\n", 7000),
		"cat > f <<E\n" + strings.Repeat("func f() { (((( $x\n", 10_000) + "E\n",
		"f() { f; }; f;",
		"a=xx;" + strings.Repeat("a=$a$a;", 60),
		strings.Repeat("x=$UNSET;", 10_000),
		strings.Repeat("cd d;", 10_000),
		strings.Repeat("if make; then x=1; ", 300) + strings.Repeat("fi; ", 300),
		"make" + strings.Repeat(" | cat - -", 60) + ";",
	} {
		if got := analyze(t, command+" cat a").ShownFiles; len(got) != 1 {
			t.Errorf("%.30q: got %v", command, got)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	cases, err := os.ReadFile("../../hooks/firewall/testdata/cases.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		if _, command, ok := strings.Cut(line, " Bash "); ok {
			f.Add(strings.ReplaceAll(command, "<NL>", "\n"))
		}
	}
	f.Add(`sed -E '/^#/d; s/^([^=]+)=.*/\1&/gp' a | grep -o '[[:upper:]]\+' | awk -F= '!/b/ && NF>1 {print $1}' | cut -d= -f1`)
	f.Add(`grep '[[' a`) // a pattern that does not compile
	for _, c := range invocationCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, command string) {
		script, _ := Analyze(command, testContext())
		checkCommands(t, command, script.Commands)
		for _, part := range script.ShownFiles {
			hasPath := part.Path != "" && Known(part.Path)
			if !hasPath || part.Kind == Program || min(part.Skip, part.Count, part.Bytes) < 0 {
				t.Errorf("got %+v", part)
			}
			for _, line := range part.Filter.Compile()(MarkedLine{Text: "A_1=b=c", Marks: "nnnnvvv"}) {
				if len(line.Text) != len(line.Marks) {
					t.Errorf("got %+v", line)
				}
			}
		}
	})
}
