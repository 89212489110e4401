package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
)

const (
	// copiers print their input's lines as they are.
	copiers = "cat nl less more most bat batcat tac pr expand unexpand pygmentize highlight ccat glow mdcat rich view"
	// converters print all of their input in another form.
	converters = "sort uniq rev tr fold fmt column paste iconv base64 base32 xxd od hexdump hd strings zcat gzcat bzcat xzcat zstdcat zless shuf"
	// inspectors change nothing and show no content.
	inspectors = "wc test [ true false : stat file which type whereis date whoami id hostname uname df free ps pgrep lsof printenv " +
		"basename dirname realpath readlink seq cmp md5 md5sum sha1sum sha256sum sha512sum shasum cksum nproc uptime set exit return"
	wrappers = "env sudo doas nice ionice nohup time timeout gtimeout stdbuf command builtin exec busybox caffeinate " +
		"setsid unbuffer chronic cross-env"
	shells   = "sh bash dash zsh ksh"
	searches = "grep egrep fgrep rgrep zgrep rg ag ack"
	differs  = "diff comm sdiff colordiff delta difft icdiff"
	editors  = "rm rmdir unlink mv cp ln install rsync touch mkdir chmod chown truncate shred patch"
)

// programName drops the folder of a system program. A project's own ./head is not head.
func programName(word string) string {
	name := strings.TrimSuffix(path.Base(word), ".exe")
	if name != word && name != "enforce" && strings.Contains(word, "/") && (!disk.IsAbs(word) || !strings.HasSuffix(path.Dir(word), "bin")) {
		return word
	}
	if text.Listed("gcat ghead gtail gsed ggrep gawk gfind gcut", name) {
		return name[1:]
	}
	return name
}

// needsGlobs spares reading folders for a program whose arguments mean nothing to us.
func needsGlobs(name string) bool {
	return text.Listed(copiers+" "+converters+" "+wrappers+" "+shells+" "+searches+" "+editors+" "+differs+" "+runners+
		" head tail sed awk cut jq yq ls find tree echo printf git enforce tee rtk parallel", name)
}

// run returns the output of one simple command.
func (a *analysis) run(words []string, in stream) stream {
	if len(words) == 0 {
		return stream{text: unknown}
	}
	name, args := programName(words[0]), words[1:]
	outer := a.runBy
	a.runBy = a.record(Command{name, args})
	defer func() { a.runBy = outer }()
	return a.deeper(func() stream { return a.program(name, args, in) })
}

func (a *analysis) program(name string, args []string, in stream) stream {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "--help") {
		return printed(Command{name, args})
	}
	switch name {
	case "cd", "pushd", "popd", "dirs":
		a.cd(name, args)
		return stream{}
	case "pwd":
		return stream{text: a.value("PWD") + "\n"}
	case "realpath", "readlink":
		if o := split(args, ""); len(o.operands) == 1 && (name == "realpath" || o.has("-f -e")) && len(o.flags) <= 1 && !o.has("--relative-to") {
			return stream{text: cmp.Or(a.path(o.operands[0]), unknown) + "\n"}
		}
	case "echo", "printf":
		return a.echo(name, args)
	case "read", "mapfile", "readarray":
		a.read(args, in)
		return stream{}
	case "sleep", "wait", "usleep":
		a.Waits = true
		return stream{}
	case "eval":
		return a.source(strings.Join(args, " "), in)
	case "trap":
		a.listTrap(args)
	case "xargs":
		return a.xargs(args, in)
	case "head", "tail":
		return a.headOrTail(name, args, in)
	case "sed":
		return a.sed(args, in)
	case "awk", "mawk":
		return a.awk(args, in)
	case "cut":
		return a.cut(args, in)
	case "jq", "yq", "gojq", "jaq":
		return a.jq(name, args, in)
	case "rtk":
		return a.rtk(args, in)
	case "parallel":
		return a.parallel(args, in)
	case "dd":
		return a.dd(args, in)
	case "tee":
		return a.tee(args, in)
	case "ls", "tree", "du", "fd", "fdfind":
		return a.lister(name, args)
	case "find":
		return a.find(args)
	case "git":
		return a.git(args)
	case "enforce":
		if words := shielded(args); words != nil {
			return a.run(words, in)
		}
		if len(args) > 0 && text.Listed("shield log check status", args[0]) {
			return printed(Command{name, args})
		}
	}
	switch {
	case text.Listed(inspectors, name):
		if text.Listed("seq ps lsof printenv set file stat df wc", name) { // these can print a lot
			return printed(Command{name, args})
		}
		return in.opaque()
	case text.Listed(copiers, name), text.Listed(converters, name):
		return a.copy(name, args, in)
	case text.Listed(searches, name):
		return a.grep(name, args, in)
	case text.Listed(wrappers, name):
		return a.wrapper(name, args, in)
	case text.Listed(differs, name):
		return a.diff(args, in)
	case text.Listed(runners, name):
		return a.runner(name, args, in)
	case text.Listed(shells, name):
		return a.shell(name, args, in)
	case text.Listed(editors, name):
		return a.editor(name, args)
	}
	return a.other(name, args, in)
}

func (a *analysis) cd(name string, args []string) {
	operands := split(args, "").operands
	plain := name == "popd" && len(args) == 0 || name == "pushd" && len(operands) == 1 && (len(args) == 1 || args[0] == "--") && !strings.HasPrefix(operands[0], "+")
	if name == "pushd" && plain {
		a.pushed = &pushedDir{a.value("PWD"), a.pushed}
	}
	switch {
	case name == "dirs":
		if slices.Contains(args, "-c") {
			a.pushed = nil
		}
	case name != "cd" && !plain: // it turns the stack, or changes it without moving
		a.moveTo(unknown)
		a.pushed = nil
	case name == "popd":
		top := cmp.Or(a.pushed, &pushedDir{dir: unknown})
		a.moveTo(top.dir)
		a.pushed = top.below
	case len(operands) == 0:
		a.moveTo(a.value("HOME"))
	case operands[0] == "-":
		a.moveTo(a.value("OLDPWD"))
	default:
		a.moveTo(operands[0])
	}
}

func (a *analysis) moveTo(word string) {
	dir := a.path(word)
	if dir != "" {
		dir = disk.Clean(dir)
	}
	if len(dir) <= disk.MaxPath { // or there is no such folder
		a.bind("OLDPWD", a.value("PWD"))
		a.dir = dir
	}
}

// listTrap lists the commands of a trap where it is set. They run later, in any folder.
func (a *analysis) listTrap(args []string) {
	o := leading(args, "")
	if len(o.flags) > 0 || len(o.operands) < 2 || o.operands[0] == "-" {
		return
	}
	a.listOnly(func(side *analysis) {
		side.dir = ""
		side.source(o.operands[0], stream{})
	})
}

// read binds its variables to some line of the input.
func (a *analysis) read(args []string, in stream) {
	value, _, _ := strings.Cut(in.text, "\n")
	if len(in.looks) > 0 {
		value = a.word(in.excerpted(), false)
	}
	for _, name := range split(args, "-d -n -N -p -u").operands {
		a.bind(name, cmp.Or(value, unknown))
	}
}

// readAssignment is read with "=" between the fields, so that the first of several variables gets only a name.
func (a *analysis) readAssignment(args []string, in stream) {
	a.read(args, in)
	o := split(args, "")
	if len(o.operands) < 2 || !o.only("-r") || len(in.looks) == 0 {
		return
	}
	names := in.through(cutStep(options{flags: []flag{{"-d", "="}, {"-f", "1"}}}))
	a.bind(o.operands[0], a.word(names.excerpted(), false))
	a.references[len(a.references)-1].isName = true
}

// other covers the programs that are not known to print files.
func (a *analysis) other(name string, args []string, in stream) stream {
	verb := strings.Join(args[:min(len(args), 2)], " ")
	base := path.Base(name)
	interpreter := text.HasAnyPrefix(base, "python", "perl", "ruby", "node", "bun", "deno", "php")
	switch {
	case interpreter && verb == "-m json.tool":
		return a.open(split(args[2:], "--indent").operands, in).reshaped()
	case name == "go" && text.HasAnyPrefix(verb, "version", "doc", "list") || name == "go" && len(args) > 0 && args[0] == "env" && !strings.Contains(verb, " -"),
		name == "gh" && text.HasAnySuffix(verb, " view", " list", " diff", " status"),
		text.Listed("npm pnpm yarn pip pip3 cargo", name) && len(args) > 0 && text.Listed("ls list view show why tree freeze", args[0]):
		return printed(Command{name, args})
	case text.HasAnySuffix(verb, "run watch", "wait") || name == "kubectl" && text.HasAnyPrefix(verb, "wait", "rollout status"),
		name == "gh" && verb == "pr checks", name == "pg_isready", name == "nc" && strings.HasPrefix(verb, "-z"): // their job is to poll
		a.Waits = true
	case base == "perl" || base == "ruby":
		o := split(args, "-e -E -I -M")
		if bundled, _ := o.value("-#"); o.has("-i") || strings.HasPrefix(strings.TrimLeft(bundled, "01234567alnpw"), "i") { // as in -0777pi
			o.program("-e -E")
			a.edit(o.operands...)
			break
		}
		fallthrough
	case interpreter:
		says := func(word string) bool {
			return strings.Contains(in.text, word) || slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, word) })
		}
		if says("write") || says("Write") {
			a.edit()
		}
		a.Waits = a.Waits || says("sleep(")
	default:
		if rewrites(base, args) {
			a.effect()
		}
	}
	return a.act(Command{name, args})
}

// rewrites reports a formatter, generator or download, which changes files that it does not name plainly.
func rewrites(name string, args []string) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return text.Listed(words, arg) })
	}
	return !has("--check --diff --dry-run") && (has("--write --fix --in-place fmt format generate tidy") || text.Listed("black isort rustfmt", name) ||
		has("-w") && (strings.HasPrefix(name, "go") || name == "prettier" || has("prettier")) || name == "curl" && has("-o -O") && !has("/dev/null"))
}
