package shell

import (
	"cmp"
	"path"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
)

const (
	// copiers print their input's lines as they are.
	copiers = "cat nl less more most bat batcat tac pr expand unexpand pygmentize highlight ccat glow mdcat rich view"
	// converters print all of their input in another form.
	converters = "sort uniq rev tr fold fmt column paste iconv base64 base32 xxd od hexdump hd strings " +
		"zcat gzcat bzcat xzcat zstdcat zless shuf"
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
	isSystemProgram := disk.IsAbs(word) && strings.HasSuffix(path.Dir(word), "bin")
	if name != word && name != "enforce" && strings.Contains(word, "/") && !isSystemProgram {
		return word
	}
	if text.Listed("gcat ghead gtail gsed ggrep gawk gfind gcut", name) {
		return name[1:]
	}
	return name
}

// needsGlobs reports whether the analysis understands a program's arguments. For any other it reads no folder.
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
	return a.nested(func() stream { return a.program(name, args, in) })
}

func (a *analysis) program(name string, args []string, in stream) stream {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "--help") {
		return programOutput(Command{name, args})
	}
	switch name {
	case "cd", "pushd", "popd", "dirs":
		a.cd(name, args)
		return stream{}
	case "pwd":
		return stream{text: a.value("PWD") + "\n"}
	case "realpath", "readlink":
		o := parseOptions(args, "")
		printsAbsolute := (name == "realpath" || o.has("-f -e")) && !o.has("--relative-to")
		if printsAbsolute && len(o.operands) == 1 && len(o.flags) <= 1 {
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
		return a.script(strings.Join(args, " "), in)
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
			return programOutput(Command{name, args})
		}
	}
	switch {
	case text.Listed(inspectors, name):
		if text.Listed("seq ps lsof printenv set file stat df wc", name) { // these can print a lot
			return programOutput(Command{name, args})
		}
		return in.withoutContent()
	case text.Listed(copiers, name), text.Listed(converters, name):
		return a.copier(name, args, in)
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
	return a.otherProgram(name, args, in)
}
