package shell

import (
	"cmp"
	"slices"
	"strings"

	"enforce/internal/text"
)

// runners set up an environment, a lock or a terminal, and then run a command. Unlike a wrapper, each does work of its own.
const runners = "dotenv dotenvx direnv mise asdf uv poetry pipenv pdm hatch conda bundle npx bunx npm pnpm yarn " +
	"doppler op infisical aws-vault devbox flock script watch"

// runner follows the command that a runner is given, if that is one which shows files or changes them.
// Any other stays the runner's own work, so that "uv run pytest" is known by its whole name.
func (a *analysis) runner(name string, args []string, in stream) stream {
	o, words := runnerCommand(name, args)
	run := func(a *analysis) stream {
		if dir, ok := o.value("--directory --cwd --dir --cd"); ok {
			a.moveTo(dir)
		}
		return a.run(words, in)
	}
	if len(words) == 0 || !isFollowed(words) {
		a.listOnly(func(side *analysis) { run(side) })
		return a.otherProgram(name, args, in)
	}
	if name == "watch" {
		a.Waits = true
	}
	return a.subshell(func() stream { return run(a) })
}

// isFollowed reports whether the analysis understands what a command shows or changes.
func isFollowed(words []string) bool {
	name := programName(words[0])
	return needsGlobs(name) && !text.Listed("install patch", name) || name == "xargs"
}

// runnerCommand splits a runner's arguments into its flags and the command that it runs, if any.
func runnerCommand(name string, args []string) (o options, words []string) {
	const valued = "-e -f -p -c -n -v -w -d -E --env-file --file --package --call --python --with --project --directory --cwd --dir --cd " +
		"--group --extra --name --config --env --filter --command"
	switch name {
	case "watch":
		o = parseLeadingOptions(args, "-n --interval")
		if o.has("-x --exec") {
			return o, o.operands
		}
		return o, shellWords(strings.Join(o.operands, " "))
	case "flock":
		o = parseLeadingOptions(args, "-w -E --timeout")
		if len(o.operands) == 3 && text.Listed("-c --command", o.operands[1]) {
			return o, shellWords(o.operands[2])
		}
		return o, afterFirst(o.operands)
	case "script":
		if command, ok := parseOptions(args, "-c --command").value("-c --command"); ok {
			return o, shellWords(command)
		}
		return o, afterFirst(parseLeadingOptions(args, "-t").operands) // BSD's takes the log and then the command
	}

	o = parseLeadingOptions(args, valued)
	verb := ""
	if len(o.operands) > 0 {
		verb = o.operands[0]
	}
	switch {
	case name == "direnv" && verb == "exec":
		return o, afterFirst(o.operands[1:])
	case text.Listed(runnerVerbs(name), verb):
		after := parseLeadingOptions(o.operands[1:], valued)
		o = options{slices.Concat(o.flags, after.flags), after.operands}
	case !text.Listed("dotenv npx bunx", name):
		return o, nil
	}
	if command, ok := o.value("-c --call --command"); ok && text.Listed("npx npm mise", name) {
		return o, shellWords(command)
	}
	// These take a profile or a list of tools before the "--".
	if i := slices.Index(o.operands, "--"); i >= 0 && text.Listed("mise aws-vault", name) {
		return o, o.operands[i+1:]
	}
	return o, o.operands
}

func runnerVerbs(name string) string {
	switch name {
	case "npm", "pnpm", "yarn", "mise", "asdf", "bundle", "aws-vault": // whose "run" names a script of the project's
		return "exec x"
	}
	return "run"
}

func shellWords(script string) []string { return []string{"sh", "-c", script} }

func afterFirst(words []string) []string { return words[min(1, len(words)):] }

// parallel follows GNU parallel with one list of inputs, as xargs.
func (a *analysis) parallel(args []string, in stream) stream {
	o := parseLeadingOptions(args, "-j -P -n -N -I -a --jobs --halt --colsep --joblog")
	words := o.operands
	if i := slices.Index(words, ":::"); i >= 0 {
		in = stream{text: strings.Join(words[i+1:], "\n")}
		words = words[:i]
	}
	command := strings.Join(words, " ")
	isPlain := !o.has("-I -a --dry-run --pipe") && len(words) > 0 && isFollowed(strings.Fields(command+" "+unknown))
	if !strings.Contains(command, "{") {
		command += " {}"
	}
	if isPlain {
		return a.xargs([]string{"-I", "{}", "sh", "-c", command}, in)
	}
	if !o.has("--dry-run") {
		placeholder, _ := o.value("-I")
		a.listCommand(shellWords(strings.ReplaceAll(command, cmp.Or(placeholder, "{}"), unknown)))
	}
	return a.otherProgram("parallel", args, in)
}
