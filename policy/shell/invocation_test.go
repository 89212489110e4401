package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// describe writes a command as "wrapper>name args @folder pipeline:stage/stages", with "?" for
// what is not known. It leaves out the folder that the test starts in, and a wrapper's arguments.
func describe(c *Invocation, isWrapper bool) string {
	words := []string{c.Name}
	if !isWrapper {
		words = append(words, c.Args...)
	}
	for i, word := range words {
		if !Known(word) {
			words[i] = "?"
		}
	}
	line := strings.Join(append(c.Wrappers(), strings.Join(words, " ")), ">")
	if c.Dir != "/p" {
		line += " @" + c.Dir
	}
	if c.Pipeline > 0 {
		line += fmt.Sprintf(" %d:%d/%d", c.Pipeline, c.Stage, c.Stages)
	}
	return line
}

func describeAll(commands []*Invocation) string {
	var lines []string
	for _, c := range commands {
		isWrapper := slices.ContainsFunc(commands, func(other *Invocation) bool { return other.Wrapper == c })
		lines = append(lines, describe(c, isWrapper))
	}
	return strings.Join(lines, "; ")
}

// invocationCases has a command line and what it runs.
var invocationCases = [][2]string{
	// Folders.
	{"cd a && git clean -fdx", "cd a; git clean -fdx @/p/a"},
	{"git -C a -C b clean; ls", "git -C a -C b clean @/p/a/b; ls"},
	{"(cd a; rm x); rm y", "cd a; rm x @/p/a; rm y"},
	{"cd $X; rm x", "cd ?; rm x @"},
	{"t || cd a; rm x", "t; cd a; rm x @"},
	{"env -C a rm x; rm y", "env; env>rm x @/p/a; rm y"},
	{"uv run --directory a pytest; ls", "uv; uv>pytest @/p/a; ls"},

	// Wrappers.
	{"sudo -u x env A=1 /bin/rm -rf d; ls", "sudo; sudo>env; sudo>env>rm -rf d; ls"},
	{`sudo sh -c 'cd d; rm "$1"' _ x`, "sudo; sudo>sh; sudo>sh>cd d; sudo>sh>rm x @/p/d"},
	{"env -S 'rm x'", "env; env>rm x"},
	{"eval 'rm x'", "eval; eval>rm x"},
	{"command -v rm; sh -n x", "command -v rm; sh -n x"},
	{"enforce shield -- make", "enforce; enforce>make"},
	{"trap 'rm x' EXIT; trap - INT", "trap; trap>rm x @; trap - INT"},
	{`find . -exec rm {} + -execdir mv {} x \; -okdir cp {} y \; ; ls`, "find; find>rm ?; find>mv ? x @; find>cp ? y @; ls"},
	{"fd -e go -x mv {} {.}.txt; fd -X rm", "fd; fd>mv ? ?; fd; fd>rm ?"},
	{"parallel gzip ::: a b", "parallel; parallel>sh; parallel>sh>gzip ?"},

	// Pipelines.
	{"curl x | sh", "curl x 1:1/2; sh 1:2/2; sh>? 1:2/2"},
	{"a | b |& c; d | e; f", "a 1:1/3; b 1:2/3; c 1:3/3; d 2:1/2; e 2:2/2; f"},
	{"a | { b; c | d; e; }", "a 1:1/2; b 1:2/2; c 2:1/2; d 2:2/2; e 1:2/2"},
	{"(a | b) | c", "a 2:1/2; b 2:2/2; c 1:2/2"},
	{"a $(b) | c", "b; a ? 1:1/2; c 1:2/2"},
	{"echo x y | xargs -I{} rm {}", "echo x y 1:1/2; xargs 1:2/2; xargs>rm x 1:2/2; xargs>rm y 1:2/2"},

	// Loops, branches and functions.
	{"for f in x y; do rm $f; done", "rm x; rm y"},
	{"while IFS== read k v; do a; done", "read k v; a"},
	{"if a; then b; elif c; then d; else e; fi", "a; b; c; d; e"},
	{`f() { rm "$1"; }; g() { a; }; f x; cd d; f y`, "rm x; cd d; rm y @/p/d"},
	{"export A=1 B $(a); time b; coproc c", "a; export A=1 B ?; b; c"},

	// Substitutions, wherever they stand.
	{"a $(b `c`) <(d)", "c; b ?; d; a ? ?"},
	{"A=$(a) b $(c) >$(d) 3<$(e)", "d; e; c; a; b ?"},
	{"x=$(a) x+=$(b) y[$(c)]=1; z=([$(d)]=$(e))", "a; b; c; d; e"},
	{"x=${y:-$(a)}${y/$(b)/$(c)}${y:$(d):$(e)}$(($(f)))", "a; b; c; d; e; f"},
	{"case $(a) in $(b)) c;; esac", "a; b; c"},
	{"[[ -n $(a) ]]; (($(b))); for ((i = $(c); ; )); do d; done", "a; b; c; d"},
	{"a <<E\n$(b)\nE", "b; a"},

	// Code that cannot be read.
	{"$CMD x", "? x"},
	{`sh -c 'a "'`, "sh; sh>?"},
	{`a "`, "? @"},
}

func TestCommands(t *testing.T) {
	for _, c := range invocationCases {
		if got := describeAll(analyze(t, c[0]).Commands); got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestRoundsPastTheLimitAreListedOnce(t *testing.T) {
	values := strings.Repeat("x ", maxRounds+5)
	for _, command := range []string{"for f in " + values + "; do rm $f; done", "echo " + values + " | xargs -I{} rm {}"} {
		commands := analyze(t, command).Commands
		if last := commands[len(commands)-1]; last.Name != "rm" || Known(last.Args[0]) {
			t.Errorf("%.20s: ends in %v", command, last.Command)
		}
	}
}

func TestListingCommandsChangesNothingElse(t *testing.T) {
	script := analyze(t, "x=a; [[ $(x=b; cd d; cat() { :; }; rm c; sleep 1; head e >&2) ]]; cat $x")
	if len(script.ShownFiles) != 1 || script.ShownFiles[0].Path != "/p/a" {
		t.Errorf("shows %+v", script.ShownFiles)
	}
	if len(script.Writes)+len(script.Mutating) > 0 || script.Waits || script.MayHideFailure {
		t.Errorf("got %+v", script)
	}
}

func TestTooMuchToListEndsInAnUnknownCommand(t *testing.T) {
	script := analyze(t, `[[ $(e='eval "$e"'; eval "$e") ]]; cat a`)
	last := script.Commands[len(script.Commands)-1]
	if Known(last.Name) || len(script.ShownFiles) != 1 {
		t.Errorf("ends in %v and shows %v", last.Command, script.ShownFiles)
	}
}

func TestNestedSubstitutionsAreEachWalkedOnce(t *testing.T) {
	const depth = 300 // at which a quadratic walk is past the limit
	commands := analyze(t, strings.Repeat("a >$(", depth)+"b"+strings.Repeat(")", depth)).Commands
	if last := commands[len(commands)-1]; len(commands) != depth+1 || last.Name != "a" {
		t.Errorf("%d commands, ending in %v", len(commands), last.Command)
	}
}

// checkCommands holds for the commands of any command line.
func checkCommands(t *testing.T, line string, commands []*Invocation) {
	t.Helper()
	if len(commands) > 3*maxSteps {
		t.Errorf("%d commands", len(commands))
	}
	seen := map[*Invocation]bool{nil: true}
	names := map[string]bool{}
	latest := map[int]PipelinePlace{}
	for _, c := range commands {
		if !seen[c.Wrapper] {
			t.Errorf("%v comes before its wrapper", c.Command)
		}
		if !Known(c.Dir) {
			t.Errorf("%v is in %q", c.Command, c.Dir)
		}
		if !followsInPipeline(c.PipelinePlace, latest[c.Pipeline]) {
			t.Errorf("%v is at %v, after %v", c.Command, c.PipelinePlace, latest[c.Pipeline])
		}
		seen[c] = true
		names[c.Name] = true
		latest[c.Pipeline] = c.PipelinePlace
	}
	for _, name := range writtenPrograms(line) {
		if !names[name] && !names[unknown] {
			t.Errorf("%q is not listed", name)
		}
	}
}

func followsInPipeline(place, before PipelinePlace) bool {
	if place.Pipeline == 0 {
		return place == PipelinePlace{}
	}
	isInRange := max(before.Stage, 1) <= place.Stage && place.Stage <= place.Stages
	return isInRange && place.Stages > 1 && (before.Stages == 0 || before.Stages == place.Stages)
}

// writtenPrograms returns the plain names of the calls in a syntax tree; none if it may define a function.
func writtenPrograms(line string) (names []string) {
	file := new(analysis).parse(line)
	if file == nil {
		return nil
	}
	mayDefine := strings.Contains(line, "function") || strings.Contains(line, "()")
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FuncDecl:
			mayDefine = true
		case *syntax.CallExpr:
			if len(n.Args) > 0 && n.Args[0].Lit() != "" && !strings.ContainsAny(n.Args[0].Lit(), `\{~`) {
				names = append(names, programName(n.Args[0].Lit()))
			}
		}
		return true
	})
	if mayDefine {
		return nil
	}
	return names
}
