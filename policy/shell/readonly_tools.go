package shell

import (
	"slices"
	"strings"

	"enforce/internal/text"
)

// toolIsReadOnly covers the queries of compilers, package managers, container tools and the like.
func toolIsReadOnly(name string, args []string) bool {
	if len(args) == 0 {
		return false
	}
	verb, next := args[0], args[min(1, len(args)-1)]
	if len(args) == 1 && text.Listed("-v -V -version", verb) {
		return text.Listed("node npm pnpm yarn bun ruby php perl tsc java javac make gcc clang", name) ||
			verb == "-V" && text.Listed("python python3 cargo rustc", name)
	}
	switch name {
	case "go":
		isQuery := text.Listed("version env list doc help vet", verb) || verb == "mod" && text.Listed("graph why", next)
		return isQuery && !slices.ContainsFunc(args, func(arg string) bool { return goFlagHasEffect(verb, arg) })
	case "npm", "pnpm":
		return isQueryAmong(args, "--prefix -C --dir --filter --workspace", "-g -r --recursive",
			"ls list view info show why explain outdated root prefix search help whoami audit. run. config/get config/list pkg/get") &&
			!parseOptions(args, "").has("--fix")
	case "yarn":
		return isQueryAmong(args, "--cwd", "", "list info why")
	case "pip", "pip3":
		return isQueryAmong(args, "", "", "list show freeze check") && !parseOptions(args, "").mayHave("--log")
	case "uv":
		return isQueryAmong(args, "", "", "pip/list pip/show pip/freeze pip/tree python/list")
	case "cargo": // without these flags it may write the lockfile
		keepsLockfile := parseOptions(args, "").has("--locked --frozen --no-deps")
		return text.Listed("version search", verb) || text.Listed("tree metadata", verb) && keepsLockfile
	case "python", "python3":
		if verb == "-m" && next == "json.tool" {
			return atMostOneFile(parseOptions(args[2:], "--indent").operands)
		}
		return verb == "-m" && next == "pip" && toolIsReadOnly(next, args[2:])
	case "brew", "apt", "apt-cache", "poetry", "composer", "gem":
		return isQueryAmong(args, "", "", "list info show search policy")
	case "dpkg":
		return parseOptions(args, "").has("-l -L -s -S") && parseOptions(args, "").only("-l -L -s -S")
	case "systemctl":
		return isQueryAmong(args, "", "--user --no-pager", "status show cat is-active is-enabled list-units list-timers")
	case "docker", "podman":
		if verb == "compose" {
			return toolIsReadOnly("docker-compose", args[1:])
		}
		return isQueryAmong(args, "--context", "", "ps images logs inspect version info stats history top port "+
			"container/ls container/logs container/inspect "+
			"image/ls image/inspect image/history network/ls network/inspect volume/ls volume/inspect")
	case "docker-compose":
		return isQueryAmong(args, "-f -p --file --project-name --profile --env-file", "", "ps ls logs images top version config") &&
			!parseOptions(args, "").has("-o --output")
	case "kubectl":
		return isQueryAmong(args, "-n --namespace --context --kubeconfig", "", "get describe logs explain version top api-resources "+
			"config/current-context config/get-contexts rollout/status rollout/history auth/can-i")
	case "helm":
		return isQueryAmong(args, "-n --namespace", "", "list ls status history get show version")
	case "terraform", "tofu":
		return isQueryAmong(args, "", "", "version show output state/list state/show workspace/list workspace/show")
	}
	return false
}

// goFlagHasEffect reports a flag with which a query to the go command writes a file or runs a program.
func goFlagHasEffect(verb, arg string) bool {
	if !isFlag(arg) {
		return false
	}
	name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	switch name {
	case "u":
		return verb == "env"
	case "mod":
		return !text.Listed("readonly vendor", value)
	}
	return text.Listed("w toolexec vettool fix http", name)
}

// isQueryAmong reports whether the arguments, after any of the given flags, begin with one of the queries.
// "config/get" is a verb and the next; "audit." is a verb that no other word follows.
func isQueryAmong(args []string, valued, switches, queries string) bool {
	o := parseLeadingOptions(args, valued)
	if len(o.operands) == 0 || !o.only(valued+" "+switches) || strings.ContainsAny(o.operands[0], "/.") {
		return false
	}
	verb, rest := o.operands[0], o.operands[1:]
	matchesTwo := len(rest) > 0 && text.Listed(queries, verb+"/"+rest[0])
	matchesAlone := len(parseOptions(rest, "").operands) == 0 && text.Listed(queries, verb+".")
	return text.Listed(queries, verb) || matchesTwo || matchesAlone
}

// asksForHelp reports whether a program would only print its version or how it, or one of its verbs, is used.
func asksForHelp(name string, args []string) bool {
	switch {
	case len(args) == 1:
		return text.Listed("--version --help", args[0]) && !strings.Contains(name, "/")
	case len(args) == 2: // yarn and its like would hand the flag to a script
		return args[1] == "--help" && !isFlag(args[0]) && text.Listed("git gh go cargo npm pip pip3 uv docker podman kubectl helm", name)
	}
	return len(args) == 3 && args[2] == "--help" && name == "gh" && !slices.ContainsFunc(args[:2], isFlag)
}
