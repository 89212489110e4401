package shell

import (
	"cmp"
	"slices"
	"strings"

	"enforce/internal/disk"
)

// cd follows cd, pushd, popd and dirs.
func (a *analysis) cd(name string, args []string) {
	operands := parseOptions(args, "").operands
	switch {
	case name == "dirs":
		if slices.Contains(args, "-c") {
			a.pushed = nil
		}
	case name == "popd" && len(args) == 0:
		top := cmp.Or(a.pushed, &pushedDir{dir: unknown})
		a.moveTo(top.dir)
		a.pushed = top.below
	case name == "pushd" && pushesOneFolder(args, operands):
		a.pushed = &pushedDir{a.value("PWD"), a.pushed}
		a.moveTo(a.cdTarget(operands))
	case name == "cd":
		a.moveTo(a.cdTarget(operands))
	default: // it rotates the stack, or changes it without moving
		a.moveTo(unknown)
		a.pushed = nil
	}
}

func pushesOneFolder(args, operands []string) bool {
	return len(operands) == 1 && (len(args) == 1 || args[0] == "--") && !strings.HasPrefix(operands[0], "+")
}

func (a *analysis) cdTarget(operands []string) string {
	switch {
	case len(operands) == 0:
		return a.value("HOME")
	case operands[0] == "-":
		return a.value("OLDPWD")
	}
	return operands[0]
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
	o := parseLeadingOptions(args, "")
	if len(o.flags) > 0 || len(o.operands) < 2 || o.operands[0] == "-" {
		return
	}
	a.listOnly(func(side *analysis) {
		side.dir = ""
		side.script(o.operands[0], stream{})
	})
}

// read binds its variables to some line of the input.
func (a *analysis) read(args []string, in stream) {
	value, _, _ := strings.Cut(in.text, "\n")
	if len(in.parts) > 0 {
		value = a.wordFor(in.excerpted(), false)
	}
	for _, name := range parseOptions(args, "-d -n -N -p -u").operands {
		a.bind(name, cmp.Or(value, unknown))
	}
}

// readAssignment is read with "=" between the fields, so that the first of several variables gets only a name.
func (a *analysis) readAssignment(args []string, in stream) {
	a.read(args, in)
	o := parseOptions(args, "")
	if len(o.operands) < 2 || !o.only("-r") || len(in.parts) == 0 {
		return
	}
	names := in.withFilterStep(cutStep(options{flags: []flag{{"-d", "="}, {"-f", "1"}}}))
	a.bind(o.operands[0], a.wordFor(names.excerpted(), false))
	a.substitutions[len(a.substitutions)-1].isName = true
}
