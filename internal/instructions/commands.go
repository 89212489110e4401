package instructions

import (
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/manifest"
	"enforce/internal/pattern"
	"enforce/internal/text"
	"enforce/policy/shell"
)

// declared is the tasks of one manifest. Its folder is "" or ends in a slash.
type declared struct {
	manifest.Tasks
	folder string
}

var (
	taskShape = pattern.Lazy(`^[A-Za-z][\w:-]*$`)
	elsewhere = pattern.Lazy(`\bgit clone\b|\bcd\s+["']?(\.\./|[/~$<])|\bcmake\b|\./configure\b|\b(ssh|mkdir)\s`)
)

// block judges the lines of a code block that is for a shell.
func (v *survey) block(r *Rule) {
	if r.language != "" && !text.Listed("sh bash zsh shell console", r.language) || elsewhere().MatchString(r.Text) || strings.Contains(r.Text, "<<") {
		return
	}
	for i, line := range strings.Split(r.Text, "\n") {
		v.command(r, r.Line+i, strings.TrimPrefix(strings.TrimSpace(line), "$ "))
	}
}

func (v *survey) command(r *Rule, line int, command string) {
	if elsewhere().MatchString(command) || strings.ContainsAny(command, "<[{$") || absent().MatchString(strings.ToLower(r.lead)) {
		return
	}
	script, err := shell.Analyze(command, shell.Context{Dir: v.root})
	if err != nil {
		return
	}
	if first, _, _ := strings.Cut(command, " "); strings.HasPrefix(first, "./") && path.Ext(first) != "" {
		v.path(r, line, first, false)
	}
	for _, c := range script.Mutating {
		switch {
		case len(c.Args) == 0:
		case text.Listed("python python3 node bash sh ruby tsx", c.Name) && path.Ext(c.Args[0]) != "":
			v.path(r, line, c.Args[0], false)
		case c.Name == "go" && text.Listed("run build test", c.Args[0]) && strings.HasPrefix(c.Args[len(c.Args)-1], "./") && !slices.Contains(c.Args, "-o"):
			v.path(r, line, c.Args[len(c.Args)-1], false)
		case slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") && arg != "--" }) && !slices.Contains(c.Args, "--"):
			// An option may name another manifest.
		case c.Name == "make" && !text.Listed("sure it a the changes", c.Args[0]) && !v.present.has(c.Args[0]+".c"):
			v.task(r, line, manifest.Make(), "make", c.Args[0])
		case c.Name == "just" && (len(c.Args) == 1 || r.language != ""):
			v.task(r, line, manifest.Just(), "just", c.Args[0])
		case c.Name == "npm" && c.Args[0] == "test":
			v.task(r, line, manifest.Scripts(), "npm", "test")
		case text.Listed("npm pnpm yarn bun", c.Name):
			// Yarn and Bun, and pnpm without "run", also run installed programs, whose names have no colon.
			if named := c.Args[0] == "run" && len(c.Args) > 1; named && (text.Listed("npm pnpm", c.Name) && !text.Listed("env start", c.Args[1]) || strings.Contains(c.Args[1], ":")) {
				v.task(r, line, manifest.Scripts(), c.Name+" run", c.Args[1])
			} else if c.Name != "npm" && strings.Contains(c.Args[0], ":") {
				v.task(r, line, manifest.Scripts(), c.Name, c.Args[0])
			}
		}
	}
}

// task takes a name from any manifest, as a rule seldom says in which folder its command is run.
// A manifest that only may have the task, by a pattern or an include, counts if the rule can well mean it.
func (v *survey) task(r *Rule, line int, runner manifest.Runner, program, name string) {
	all, file := v.declared(runner), runner.Files[len(runner.Files)-1]
	above := func(d declared) bool { return strings.HasPrefix(r.File, d.folder) }
	anywhere, around := !slices.ContainsFunc(all, above), strings.ToLower(r.lead+r.Text+strings.Join(r.Headings, " "))
	if !taskShape().MatchString(name) || standIn().MatchString(name) || slices.ContainsFunc(all, func(d declared) bool {
		return d.MayHave(name) && (slices.Contains(d.Names, name) || anywhere || above(d) || strings.Contains(around, strings.ToLower(path.Base(d.folder))))
	}) {
		return
	}
	why := "no " + file + " has " + name
	if len(all) == 0 {
		// A Makefile may be generated.
		if v.present.has("CMakeLists.txt") || v.present.has("Makefile.in") || v.present.has("Makefile.am") || v.present.has("Makefile.PL") {
			return
		}
		why = "there is no " + file
	}
	v.found = append(v.found, StaleReference{Place: Place{r.File, line}, Kind: "command", Name: program + " " + name, Why: why, Rule: r})
}

func (v *survey) declared(runner manifest.Runner) []declared {
	all, known := v.tasks[runner.Files[0]]
	if known {
		return all
	}
	for _, name := range slices.Concat(runner.Files, v.tree.AllPaths()) {
		folder, base := path.Split(name)
		if !slices.Contains(runner.Files, base) || isFixture(name) {
			continue
		}
		if content, err := disk.ReadText(disk.OS{}, disk.Abs(v.root, name), maxFile); err == nil {
			all = append(all, declared{runner.Tasks(content), folder})
		} else if !disk.Missing(err) {
			all = append(all, declared{manifest.Tasks{Patterns: []string{manifest.Any}}, folder})
		}
	}
	v.tasks[runner.Files[0]] = all
	return all
}
