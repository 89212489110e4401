package shell

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// readOnlyPrograms change nothing, whatever their arguments.
const readOnlyPrograms = "cat nl more tac pr expand unexpand rev tr fold fmt col column paste base32 od hexdump hd " +
	"strings zcat gzcat bzcat xzcat " +
	"head tail cut join comm diff cmp wc grep egrep fgrep rgrep zgrep jq gojq " +
	"ls eza exa lsd tokei du df stat basename dirname realpath readlink " +
	"test [ true false : echo seq expr sleep wait cd pushd popd dirs pwd set shopt unset shift exit return break continue read " +
	"which type whereis whoami id groups uname arch sw_vers nproc uptime free ps pgrep lsof netstat printenv locale getconf tty jobs " +
	"md5 md5sum sha1sum sha256sum sha512sum shasum cksum nm readelf objdump otool zipinfo numfmt tsort shellcheck " +
	"bc cal top lscpu lsblk lsb_release getent ldd dig nslookup zstdcat"

// isReadOnly reports whether a program that runs no other is known to change nothing with these arguments.
func isReadOnly(name string, args []string) bool {
	without := func(flags, valued string) bool { return !parseOptions(args, valued).mayHave(flags) }
	switch name {
	case "sort":
		return without("-o --output --compress-program", "-k -t -S -T")
	case "shuf", "base64", "iconv":
		return without("-o --output", "-n -w -f -t")
	case "tree":
		return without("-o -R", "-L -I -P")
	case "rg":
		return !parseOptions(args, rgValued).has("--pre --hostname-bin")
	case "ag", "ack", "bat", "batcat":
		return without("--pager", "") && (len(args) == 0 || args[0] != "cache")
	case "less":
		hasCommand := slices.ContainsFunc(args, startsWithPlus)
		return without("-o -O --log-file --LOG-FILE", "") && !hasCommand
	case "man":
		return parseOptions(args, "").only("-k -f -w -a")
	case "file":
		return without("-C --compile", "")
	case "printf":
		return len(args) == 0 || !strings.HasPrefix(args[0], "-v")
	case "yq":
		return without("-i -s --inplace --in-place --split-exp", "-o -p -I")
	case "date":
		o := parseOptions(args, "-d -r -f -v -I --date")
		givesDate := slices.ContainsFunc(o.operands, func(arg string) bool { return !startsWithPlus(arg) })
		return !o.mayHave("-s --set") && (o.has("-j") || !givesDate)
	case "ss":
		return without("-K -D --kill --diag", "")
	case "journalctl":
		const valued = "-u -n -p -o -t -g --unit --lines --since --until --output --grep"
		return parseOptions(args, valued).only(valued + " -b -e -x -r -k -f --user --no-pager")
	case "cloc", "scc":
		return parseOptions(args, "").only("--by-file --exclude-dir --include-lang --vcs --quiet --json")
	case "wget":
		o := parseOptions(args, "-O")
		return o.has("-O") && o.only("-O -q -S") && o.all("-O", isStdout)
	case "hostname":
		return len(parseOptions(args, "").operands) == 0 && without("-F --file", "")
	case "uniq":
		return atMostOneFile(parseOptions(args, "-f -s -w").operands)
	case "xxd":
		return atMostOneFile(parseOptions(args, "-l -s -c -g").operands)
	case "tee":
		return !slices.ContainsFunc(parseOptions(args, "").operands, func(file string) bool { return !isStreamOrNull(file) })
	case "sed":
		return sedOnlyPrints(args)
	case "awk", "mawk", "nawk":
		return awkOnlyPrints(args)
	case "tar":
		if len(args) > 0 && !isFlag(args[0]) {
			args = append([]string{"-" + args[0]}, args[1:]...)
		}
		o := parseOptions(args, "-f --file")
		extracts := o.has("-x") && !o.has("-O --to-stdout")
		return !extracts && o.has("-t -O --list --to-stdout") && o.only("-t -x -O -f -v -z -j -J --list --to-stdout --file --verbose --gzip")
	case "unzip":
		o := parseLeadingOptions(args, "")
		return o.has("-l -p -v -Z") && o.only("-l -p -v -q -Z -#")
	case "gzip", "gunzip":
		return parseOptions(args, "-S").has("-c -l -t --stdout --list")
	case "gofmt":
		return parseOptions(args, "-r").only("-l -d -e -s -r")
	case "curl":
		return curlOnlyGets(args)
	case "git":
		return gitIsReadOnly(args)
	case "gh":
		return ghIsReadOnly(args)
	case "enforce":
		return enforceIsReadOnly(args)
	}
	return text.Listed(readOnlyPrograms, name) || toolIsReadOnly(name, args)
}

func startsWithPlus(arg string) bool { return strings.HasPrefix(arg, "+") }

// atMostOneFile is for a program that writes its second operand.
func atMostOneFile(operands []string) bool {
	return len(operands) == 0 || len(operands) == 1 && !strings.ContainsAny(operands[0], "*?[")
}

func curlOnlyGets(args []string) bool {
	const valued = "-H -A -D -m -o -u -w -X --dump-header --user --header --user-agent " +
		"--max-time --connect-timeout --output --write-out --request --retry"
	o := parseOptions(args, valued)
	return o.only(valued+" -s -S -L -f -i -I -k -v -g --silent --show-error --location --fail --include --head --compressed") &&
		o.all("-o -D --output --dump-header", isStdout) &&
		o.all("-w --write-out", func(format string) bool { return !strings.Contains(format, "%output") }) &&
		o.all("-X --request", isReadOnlyMethod)
}

func isStdout(file string) bool { return file == "-" || isStreamOrNull(file) }

func isReadOnlyMethod(method string) bool { return text.Listed("GET HEAD", strings.ToUpper(method)) }

func ghIsReadOnly(args []string) bool {
	o := parseOptions(args, "-R -X -f -F -H -q -t --repo --method --field --raw-field --header --jq --template --input")
	switch {
	case len(o.operands) == 0:
		return false
	case o.operands[0] != "api":
		words := parseLeadingOptions(args, "-R --repo").operands
		return isQueryAmong(args, "-R --repo", "", "search status version help") ||
			isQueryAmong(args, "-R --repo", "", "pr issue run repo release workflow gist label auth project cache") &&
				isQueryAmong(words[1:], "-R --repo", "", "view list diff status checks watch")
	case slices.Contains(o.operands, "graphql"):
		return !o.has("--input") && o.all("-f -F --field --raw-field", func(field string) bool {
			query, ok := strings.CutPrefix(field, "query=")
			return !ok || text.HasAnyPrefix(strings.TrimSpace(query), "query", "{") && !strings.Contains(query, "mutation")
		})
	}
	// A field makes it a POST, unless the method is given.
	return o.all("-X --method", isReadOnlyMethod) && (o.has("-X --method") || !o.has("-f -F --field --raw-field --input"))
}

func isHarmlessGitSetting(setting string) bool {
	return text.HasAnyPrefix(strings.ToLower(setting), "color.", "core.quotepath=", "diff.renames=", "safe.directory=") ||
		text.Listed("core.pager=cat core.pager=", setting)
}

func gitIsReadOnly(args []string) bool {
	if slices.Equal(args, []string{"--exec-path"}) {
		return true
	}
	global := parseLeadingOptions(args, gitValued)
	hasHarmlessFlags := global.only(gitValued+" -P --no-pager --no-optional-locks --literal-pathspecs") &&
		global.all("-c", isHarmlessGitSetting)
	if len(global.operands) == 0 || !hasHarmlessFlags {
		return false
	}
	verb := global.operands[0]
	o := parseOptions(global.operands[1:], "-n -e -S -G -L --format --sort --grep --author --points-at --file")
	sub := ""
	if len(o.operands) > 0 {
		sub = o.operands[0]
	}
	if o.mayHave("--output --upload-pack --open-files-in-pager") {
		return false
	}
	switch verb {
	case "branch", "tag":
		const selectors = "-l --list --contains --no-contains --merged --no-merged --points-at"
		const display = "-a -r -v -i -n --all --remotes --verbose --show-current --format --sort " +
			"--color --no-color --column --no-column --abbrev"
		return o.only(selectors+" "+display) && (sub == "" || o.has(selectors))
	case "grep":
		return !o.has("-O")
	case "config":
		asksForOneKey := len(o.operands) == 1 && strings.Contains(sub, ".")
		reads := text.Listed("get list", sub) || o.has("-l --list --get --get-all --get-regexp") || asksForOneKey
		return reads && !o.mayHave("-e --edit --unset --unset-all --add --replace-all --rename-section --remove-section")
	case "remote":
		return sub == "" || text.Listed("show get-url", sub)
	case "stash", "worktree", "notes", "sparse-checkout": // after a flag the word would be its value, as in stash -m list
		return len(global.operands) > 1 && text.Listed("list show", global.operands[1])
	case "submodule":
		return sub == "" || text.Listed("status summary", sub)
	case "reflog":
		return Known(sub) && !text.Listed("expire delete drop write", sub)
	case "symbolic-ref":
		return len(o.operands) == 1 && o.only("-q --quiet --short")
	case "hash-object":
		return !o.has("-w")
	case "clean":
		o = parseOptions(global.operands[1:], "")
		return o.has("-n --dry-run") && o.only("-n --dry-run -d -f -x -X")
	case "fsck":
		return !o.mayHave("--lost-found")
	case "lfs", "bisect":
		return text.Listed("ls-files status log", sub)
	case "apply":
		return o.has("--check --stat --numstat") && o.only("--check --stat --numstat -v -R")
	}
	return text.Listed(gitQueries+" log show diff blame annotate grep cat-file rev-parse diff-tree diff-index diff-files range-diff "+
		"cherry patch-id whatchanged show-branch ls-remote count-objects check-attr check-ref-format "+
		"verify-commit verify-tag var version help", verb)
}
