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

// manifestTasks is the tasks of one manifest. Its folder is "" or ends in a slash.
type manifestTasks struct {
	manifest.Tasks
	folder string
}

var (
	taskShape     = pattern.Lazy(`^[A-Za-z][\w:-]*$`)
	runsElsewhere = pattern.Lazy(`\bgit clone\b|\bcd\s+["']?(\.\./|[/~$<])|\bcmake\b|\./configure\b|\b(ssh|mkdir)\s`)
)

// checkCodeBlock judges the lines of a code block that is for a shell.
func (finder *staleFinder) checkCodeBlock(r *Rule) {
	isForShell := r.language == "" || text.Listed("sh bash zsh shell console", r.language)
	if !isForShell || runsElsewhere().MatchString(r.Text) || strings.Contains(r.Text, "<<") {
		return
	}
	for i, line := range strings.Split(r.Text, "\n") {
		finder.checkCommandLine(r, r.Line+i, strings.TrimPrefix(strings.TrimSpace(line), "$ "))
	}
}

func (finder *staleFinder) checkCommandLine(r *Rule, line int, command string) {
	hasPlaceholder := strings.ContainsAny(command, "<[{$")
	if hasPlaceholder || runsElsewhere().MatchString(command) || absenceWord().MatchString(strings.ToLower(r.introduction)) {
		return
	}
	script, err := shell.Analyze(command, shell.Context{Dir: finder.root})
	if err != nil {
		return
	}
	if first, _, _ := strings.Cut(command, " "); strings.HasPrefix(first, "./") && path.Ext(first) != "" {
		finder.checkPath(r, line, first, false)
	}
	for _, c := range script.Mutating {
		if len(c.Args) > 0 {
			finder.checkCommand(r, line, c)
		}
	}
}

// checkCommand looks for the script or the task that a command with arguments runs.
func (finder *staleFinder) checkCommand(r *Rule, line int, c shell.Command) {
	first, last := c.Args[0], c.Args[len(c.Args)-1]
	hasOption := slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch {
	case text.Listed("python python3 node bash sh ruby tsx", c.Name) && path.Ext(first) != "":
		finder.checkPath(r, line, first, false)
	case c.Name == "go" && text.Listed("run build test", first) && strings.HasPrefix(last, "./") && !slices.Contains(c.Args, "-o"):
		finder.checkPath(r, line, last, false)
	case hasOption && !slices.Contains(c.Args, "--"):
		// An option may name another manifest.
	case c.Name == "make" && !text.Listed("sure it a the changes", first) && !finder.present.has(first+".c"):
		finder.checkTask(r, line, manifest.Make(), "make", first)
	case c.Name == "just" && (len(c.Args) == 1 || r.language != ""):
		finder.checkTask(r, line, manifest.Just(), "just", first)
	case c.Name == "npm" && first == "test":
		finder.checkTask(r, line, manifest.Scripts(), "npm", "test")
	case text.Listed("npm pnpm yarn bun", c.Name) && runsPackageScript(c):
		finder.checkTask(r, line, manifest.Scripts(), c.Name+" run", c.Args[1])
	case text.Listed("pnpm yarn bun", c.Name) && strings.Contains(first, ":"):
		finder.checkTask(r, line, manifest.Scripts(), c.Name, first)
	}
}

// runsPackageScript reports a "run NAME" that can only mean a script of a package.json.
// Yarn and Bun also run installed programs, whose names have no colon.
func runsPackageScript(c shell.Command) bool {
	if len(c.Args) < 2 || c.Args[0] != "run" {
		return false
	}
	return strings.Contains(c.Args[1], ":") || text.Listed("npm pnpm", c.Name) && !text.Listed("env start", c.Args[1])
}

// checkTask takes a name from any manifest, as a rule seldom says in which folder its command is run.
// A manifest that only may have the task, by a pattern or an include, counts if the rule can well mean it.
func (finder *staleFinder) checkTask(r *Rule, line int, runner manifest.Runner, program, name string) {
	all := finder.manifests(runner)
	above := func(d manifestTasks) bool { return strings.HasPrefix(r.File, d.folder) }
	noneAbove := !slices.ContainsFunc(all, above)
	around := strings.ToLower(r.introduction + r.Text + strings.Join(r.Headings, " "))
	provides := func(d manifestTasks) bool {
		mayBeMeant := noneAbove || above(d) || strings.Contains(around, strings.ToLower(path.Base(d.folder)))
		return slices.Contains(d.Names, name) || d.MayHave(name) && mayBeMeant
	}
	if !taskShape().MatchString(name) || placeholderName().MatchString(name) || slices.ContainsFunc(all, provides) {
		return
	}
	file := runner.Files[len(runner.Files)-1]
	why := "no " + file + " has " + name
	if len(all) == 0 {
		// A Makefile may be generated.
		if slices.ContainsFunc([]string{"CMakeLists.txt", "Makefile.in", "Makefile.am", "Makefile.PL"}, finder.present.has) {
			return
		}
		why = "there is no " + file
	}
	stale := StaleReference{Place: Place{r.File, line}, Kind: "command", Name: program + " " + name, Why: why, Rule: r}
	finder.found = append(finder.found, stale)
}

func (finder *staleFinder) manifests(runner manifest.Runner) []manifestTasks {
	all, known := finder.tasks[runner.Files[0]]
	if known {
		return all
	}
	for _, name := range slices.Concat(runner.Files, finder.files.AllPaths()) {
		folder, base := path.Split(name)
		if !slices.Contains(runner.Files, base) || isFixture(name) {
			continue
		}
		if content, err := disk.ReadText(disk.OS{}, disk.Abs(finder.root, name), maxFile); err == nil {
			all = append(all, manifestTasks{runner.Tasks(content), folder})
		} else if !disk.Missing(err) {
			all = append(all, manifestTasks{manifest.Tasks{Patterns: []string{manifest.Any}}, folder})
		}
	}
	finder.tasks[runner.Files[0]] = all
	return all
}
