package shell

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/text"
)

// otherProgram covers the programs that are not known to print files.
func (a *analysis) otherProgram(name string, args []string, in stream) stream {
	verb := strings.Join(args[:min(len(args), 2)], " ")
	base := path.Base(name)
	isInterpreter := text.HasAnyPrefix(base, "python", "perl", "ruby", "node", "bun", "deno", "php")
	switch {
	case isInterpreter && verb == "-m json.tool":
		return a.open(parseOptions(args[2:], "--indent").operands, in).reformattedBeyondFilter()
	case len(args) > 0 && printsInformation(name, args[0], verb):
		return programOutput(Command{name, args})
	case polls(name, verb):
		a.Waits = true
	case isInterpreter:
		a.interpreter(base, args, in)
	case rewritesFiles(base, args):
		a.editOnSuccess()
	}
	return a.recordMutating(Command{name, args})
}

// printsInformation reports a query to go, gh or a package manager, going by its first argument and its first two.
func printsInformation(name, first, firstTwo string) bool {
	switch name {
	case "go":
		return text.HasAnyPrefix(first, "version", "doc", "list") || first == "env" && !strings.Contains(firstTwo, " -")
	case "gh":
		return text.HasAnySuffix(firstTwo, " view", " list", " diff", " status")
	}
	return text.Listed("npm pnpm yarn pip pip3 cargo", name) && text.Listed("ls list view show why tree freeze", first)
}

// polls reports a command whose job is to wait for something, going by its first two arguments.
func polls(name, firstTwo string) bool {
	if text.HasAnySuffix(firstTwo, "run watch", "wait") {
		return true
	}
	switch name {
	case "kubectl":
		return text.HasAnyPrefix(firstTwo, "wait", "rollout status")
	case "gh":
		return firstTwo == "pr checks"
	case "nc":
		return strings.HasPrefix(firstTwo, "-z")
	}
	return name == "pg_isready"
}

// interpreter notes an edit in place by perl or ruby, and a program whose text speaks of writing or sleeping.
func (a *analysis) interpreter(name string, args []string, in stream) {
	if name == "perl" || name == "ruby" {
		o := parseOptions(args, "-e -E -I -M")
		bundled, _ := o.value("-#") // as in -0777pi
		if o.has("-i") || strings.HasPrefix(strings.TrimLeft(bundled, "01234567alnpw"), "i") {
			o.takeScript("-e -E")
			a.edit(o.operands...)
			return
		}
	}
	mentions := func(word string) bool {
		return strings.Contains(in.text, word) || slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, word) })
	}
	if mentions("write") || mentions("Write") {
		a.edit()
	}
	a.Waits = a.Waits || mentions("sleep(")
}

// rewritesFiles reports a formatter, generator or download, which changes files that it does not name plainly.
func rewritesFiles(name string, args []string) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return text.Listed(words, arg) })
	}
	switch {
	case has("--check --diff --dry-run"):
		return false
	case has("--write --fix --in-place fmt format generate tidy"), text.Listed("black isort rustfmt", name):
		return true
	case has("-w") && (strings.HasPrefix(name, "go") || name == "prettier" || has("prettier")):
		return true
	}
	return name == "curl" && has("-o -O") && !has("/dev/null")
}
