package shell

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// lookers change nothing, whatever their arguments.
const lookers = "cat nl more tac pr expand unexpand rev tr fold fmt col column paste base32 od hexdump hd strings zcat gzcat bzcat xzcat " +
	"head tail cut join comm diff cmp wc grep egrep fgrep rgrep zgrep jq gojq ls eza exa lsd tokei du df stat basename dirname realpath readlink " +
	"test [ true false : echo seq expr sleep wait cd pushd popd dirs pwd set shopt unset shift exit return break continue read " +
	"which type whereis whoami id groups uname arch sw_vers nproc uptime free ps pgrep lsof netstat printenv locale getconf tty jobs " +
	"md5 md5sum sha1sum sha256sum sha512sum shasum cksum nm readelf objdump otool zipinfo numfmt tsort shellcheck"

// onlyLooks reports whether a program that runs no other is known to change nothing with these arguments.
func onlyLooks(name string, args []string) bool {
	without := func(flags, valued string) bool { return !split(args, valued).mayHave(flags) }
	switch name {
	case "sort":
		return without("-o --output --compress-program", "-k -t -S -T")
	case "shuf", "base64", "iconv":
		return without("-o --output", "-n -w -f -t")
	case "tree":
		return without("-o -R", "-L -I -P")
	case "rg":
		return !split(args, rgValued).has("--pre --hostname-bin")
	case "ag", "ack", "bat", "batcat":
		return without("--pager", "") && (len(args) == 0 || args[0] != "cache")
	case "less":
		return without("-o -O --log-file --LOG-FILE", "") && !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "+") })
	case "man":
		return split(args, "").only("-k -f -w -a")
	case "file":
		return without("-C --compile", "")
	case "printf":
		return len(args) == 0 || !strings.HasPrefix(args[0], "-v")
	case "yq":
		return without("-i -s --inplace --in-place --split-exp", "-o -p -I")
	case "date":
		o := split(args, "-d -r -f -v -I --date")
		return !o.mayHave("-s --set") && (o.has("-j") || !slices.ContainsFunc(o.operands, func(arg string) bool { return !strings.HasPrefix(arg, "+") }))
	case "hostname":
		return len(split(args, "").operands) == 0 && without("-F --file", "")
	case "uniq":
		return atMostOneFile(split(args, "-f -s -w").operands)
	case "xxd":
		return atMostOneFile(split(args, "-l -s -c -g").operands)
	case "tee":
		return !slices.ContainsFunc(split(args, "").operands, func(file string) bool { return !isSink(file) })
	case "sed":
		return sedOnlyPrints(args)
	case "awk", "mawk", "nawk":
		return awkOnlyPrints(args)
	case "tar":
		if len(args) > 0 && !isFlag(args[0]) {
			args = append([]string{"-" + args[0]}, args[1:]...)
		}
		o := split(args, "-f --file")
		return o.has("-t --list") && o.only("-t -f -v -z -j -J --list --file --verbose --gzip")
	case "unzip":
		o := leading(args, "")
		return o.has("-l -p -v -Z") && o.only("-l -p -v -q -Z -#")
	case "gzip", "gunzip":
		return split(args, "-S").has("-c -l -t --stdout --list")
	case "gofmt":
		return split(args, "-r").only("-l -d -e -s -r")
	case "curl":
		return curlOnlyGets(args)
	case "git":
		return gitOnlyLooks(args)
	case "gh":
		return ghOnlyLooks(args)
	case "enforce":
		return enforceOnlyLooks(args)
	}
	return text.Listed(lookers, name) || toolchainOnlyLooks(name, args)
}

// atMostOneFile is for a program that writes its second operand.
func atMostOneFile(operands []string) bool {
	return len(operands) == 0 || len(operands) == 1 && !strings.ContainsAny(operands[0], "*?[")
}

// toolchainOnlyLooks covers the queries of compilers, package managers and container tools.
func toolchainOnlyLooks(name string, args []string) bool {
	if len(args) == 0 {
		return false
	}
	verb, next := args[0], args[min(1, len(args)-1)]
	if len(args) == 1 && text.Listed("-v -V -version", verb) {
		return text.Listed("node npm pnpm yarn bun ruby php perl tsc java javac make", name) || verb == "-V" && text.Listed("python python3 cargo rustc", name)
	}
	switch name {
	case "go":
		return (text.Listed("version env list doc help vet", verb) || verb == "mod" && text.Listed("graph why", next)) &&
			!slices.ContainsFunc(args, func(arg string) bool {
				flag, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
				return isFlag(arg) && (text.Listed("w toolexec vettool fix http", flag) || flag == "u" && verb == "env" || flag == "mod" && !text.Listed("readonly vendor", value))
			})
	case "npm", "pnpm":
		return text.Listed("ls list view info show why explain outdated root prefix search", verb) || verb == "config" && text.Listed("get list", next)
	case "yarn":
		return text.Listed("list info why", verb)
	case "pip", "pip3":
		return text.Listed("list show freeze check", verb) && !split(args, "").mayHave("--log")
	case "cargo": // without these flags it may write the lockfile
		return text.Listed("version search", verb) || text.Listed("tree metadata", verb) && split(args, "").has("--locked --frozen --no-deps")
	case "python", "python3":
		return verb == "-m" && (next == "json.tool" && atMostOneFile(split(args[2:], "--indent").operands) || next == "pip" && toolchainOnlyLooks(next, args[2:]))
	case "docker", "podman":
		return text.Listed("ps images logs inspect version info", verb) || text.Listed("compose container image network volume", verb) && text.Listed("ps ls logs inspect", next)
	case "kubectl":
		operands := leading(args, "-n --namespace --context").operands
		return len(operands) > 0 && text.Listed("get describe logs explain version top api-resources", operands[0])
	}
	return false
}

func curlOnlyGets(args []string) bool {
	const valued = "-H -A -m -o -w -X --header --user-agent --max-time --connect-timeout --output --write-out --request --retry"
	o := split(args, valued)
	return o.only(valued+" -s -S -L -f -i -I -k -v -g --silent --show-error --location --fail --include --head --compressed") &&
		o.all("-o --output", func(file string) bool { return file == "-" || isSink(file) }) &&
		o.all("-w --write-out", func(format string) bool { return !strings.Contains(format, "%output") }) &&
		o.all("-X --request", isQuery)
}

func isQuery(method string) bool { return text.Listed("GET HEAD", strings.ToUpper(method)) }

func ghOnlyLooks(args []string) bool {
	o := split(args, "-R -X -f -F -H -q -t --repo --method --field --raw-field --header --jq --template --input")
	switch {
	case len(o.operands) == 0:
		return false
	case o.operands[0] != "api":
		return text.Listed("search status version help", o.operands[0]) ||
			len(o.operands) > 1 && text.Listed("pr issue run repo release workflow gist label auth project cache", o.operands[0]) &&
				text.Listed("view list diff status checks watch", o.operands[1])
	case slices.Contains(o.operands, "graphql"):
		return !o.has("--input") && o.all("-f -F --field --raw-field", func(field string) bool {
			query, ok := strings.CutPrefix(field, "query=")
			return !ok || text.HasAnyPrefix(strings.TrimSpace(query), "query", "{") && !strings.Contains(query, "mutation")
		})
	}
	// A field makes it a POST, unless the method is given.
	return o.all("-X --method", isQuery) && (o.has("-X --method") || !o.has("-f -F --field --raw-field --input"))
}

func gitOnlyLooks(args []string) bool {
	if slices.Equal(args, []string{"--exec-path"}) {
		return true
	}
	global := leading(args, gitValued)
	if len(global.operands) == 0 || !global.only(gitValued+" -P --no-pager --no-optional-locks --literal-pathspecs") ||
		!global.all("-c", func(setting string) bool {
			return text.HasAnyPrefix(strings.ToLower(setting), "color.", "core.quotepath=") || setting == "core.pager=cat"
		}) {
		return false
	}
	verb := global.operands[0]
	o := split(global.operands[1:], "-n -e -S -G -L --format --sort --grep --author --points-at --file")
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
		return o.only(selectors+" -a -r -v -i -n --all --remotes --verbose --show-current --format --sort --color --no-color --column --no-column --abbrev") &&
			(sub == "" || o.has(selectors))
	case "grep":
		return !o.has("-O")
	case "config":
		return !o.mayHave("-e --edit --unset --unset-all --add --replace-all --rename-section --remove-section") &&
			(text.Listed("get list", sub) || o.has("-l --list --get --get-all --get-regexp") || len(o.operands) == 1 && strings.Contains(sub, "."))
	case "remote":
		return sub == "" || text.Listed("show get-url", sub)
	case "stash", "worktree", "notes", "sparse-checkout": // after a flag the word would be its value, as in stash -m list
		return len(global.operands) > 1 && text.Listed("list show", global.operands[1])
	case "submodule":
		return sub == "" || text.Listed("status summary", sub)
	case "reflog":
		return known(sub) && !text.Listed("expire delete drop write", sub)
	case "symbolic-ref":
		return len(o.operands) == 1 && o.only("-q --quiet --short")
	case "hash-object":
		return !o.has("-w")
	case "clean":
		return o.has("--dry-run") && o.only("--dry-run -d -x -X") || len(global.operands) == 2 && text.Listed("-n -nd -ndx -dn", global.operands[1])
	case "apply":
		return o.has("--check --stat --numstat") && o.only("--check --stat --numstat -v -R")
	}
	return text.Listed(gitLooks+" log show diff blame annotate grep cat-file rev-parse diff-tree diff-index diff-files range-diff "+
		"cherry whatchanged show-branch ls-remote count-objects check-attr check-ref-format verify-commit verify-tag var version help", verb)
}
