package pack

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/manifest"
	"enforce/internal/text"
	"enforce/policy/shell"
)

// FolderCommands is how to build and test in one folder.
type FolderCommands struct {
	// Folder is "" for the root, and otherwise ends in a slash.
	Folder string   `json:"folder"`
	Run    []string `json:"run"`
}

// commonTasks has the tasks worth naming, in their order. One that publishes or deploys is not among them.
const commonTasks = "build test check lint typecheck type-check vet fmt format dev start e2e generate ci all"

// commands returns those of each folder that holds one of the files, in the order of the files.
func (r *Repo) commands(entries []RankedFile) []FolderCommands {
	var found []FolderCommands
	seen := map[string]bool{}
	visit := func(folder string) {
		if !seen[folder] {
			seen[folder] = true
			if kindOf(folder+"x") != sample {
				if run := r.commandsIn(folder); run != nil {
					found = append(found, FolderCommands{folder, run})
				}
			}
		}
	}
	visit("")
	for _, e := range entries {
		for folder := folderOf(e.Path); folder != "" && kindOf(e.Path) != sample; folder = folderOf(folder) {
			visit(folder)
		}
	}
	return found
}

func (r *Repo) commandsIn(folder string) []string {
	has := func(name string) bool { return r.byPath[folder+name] != nil }
	run := slices.Concat(r.tasks(folder, manifest.Make(), "make "), r.tasks(folder, manifest.Just(), "just "))
	if has("package.json") {
		run = append(run, r.tasks(folder, manifest.Scripts(), r.packageManager(folder)+" run ")...)
	}
	for _, tool := range [...][]string{
		{"go.mod", "go build ./...", "go test ./..."},
		{"Cargo.toml", "cargo build", "cargo test"},
		{"pom.xml", "mvn test"},
		{"gradlew", "./gradlew build", "./gradlew test"},
		{"mix.exs", "mix test"},
		{".rspec", "bundle exec rspec"},
		{"Package.swift", "swift build", "swift test"},
		{"tox.ini", "tox"},
		{"noxfile.py", "nox"},
		{"manage.py", "python manage.py test"},
	} {
		if has(tool[0]) {
			run = append(run, tool[1:]...)
		}
	}
	return append(run, r.pythonCommands(folder)...)
}

// pythonCommands returns the commands for the test runner, linter and type checker that a folder configures.
func (r *Repo) pythonCommands(folder string) []string {
	has := func(name string) bool { return r.byPath[folder+name] != nil }
	project := r.read(folder + "pyproject.toml")
	prefix := ""
	for _, tool := range [...]string{"uv", "poetry", "pdm"} {
		if project != "" && disk.Exists(disk.OS{}, disk.Abs(r.Root, folder+tool+".lock")) {
			prefix = tool + " run "
		}
	}
	configs := project + r.read(folder+"setup.py") + r.read(folder+"setup.cfg") + r.read(folder+"tox.ini")
	configuresPytest := text.ContainsAny(configs, "[tool.pytest", "[tool:pytest]", "[pytest]", `"pytest`, "'pytest", "\npytest =")
	requirements := r.read(folder+"requirements.txt") + r.read(folder+"requirements-dev.txt")
	var run []string
	if has("pytest.ini") || configuresPytest || strings.Contains(requirements, "pytest") {
		run = append(run, prefix+"pytest")
	}
	if has("ruff.toml") || has(".ruff.toml") || strings.Contains(project, "[tool.ruff") {
		run = append(run, prefix+"ruff check")
	}
	if has("mypy.ini") || strings.Contains(project, "[tool.mypy") {
		run = append(run, prefix+"mypy .")
	}
	return run
}

// tasks returns the commands for a runner's everyday tasks, and for a few variants such as test:unit.
func (r *Repo) tasks(folder string, runner manifest.Runner, prefix string) []string {
	i := slices.IndexFunc(runner.Files, func(name string) bool { return r.byPath[folder+name] != nil })
	if i < 0 {
		return nil
	}
	content := r.read(folder + runner.Files[i])
	names := runner.Tasks(content).Names
	var run, variants []string
	for task := range strings.FieldsSeq(commonTasks) {
		// npm init writes a test script that only fails.
		if slices.Contains(names, task) && (task != "test" || !strings.Contains(content, "Error: no test specified")) {
			run = append(run, prefix+task)
		} else if slices.Contains(names, task+":all") { // as in the root of a workspace
			run = append(run, prefix+task+":all")
		}
	}
	for _, name := range names {
		if isTestVariant(name) && !slices.Contains(run, prefix+name) && len(variants) < 3 {
			variants = append(variants, prefix+shell.QuoteWord(text.Line(name, 200)))
		}
	}
	return append(run, variants...)
}

// isTestVariant reports a task such as test:unit, but none that keeps running or that is a file.
func isTestVariant(name string) bool {
	return text.HasAnyPrefix(name, "test:", "test-", "test_", "tests") && !strings.Contains(name, "watch") && path.Ext(name) == ""
}

// packageManager goes by the nearest package.json that names one, or the nearest lockfile.
func (r *Repo) packageManager(folder string) string {
	lockfiles := []struct{ name, manager string }{
		{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"package-lock.json", "npm"},
	}
	for ; ; folder = folderOf(folder) {
		declared := gjson.Get(r.read(folder+"package.json"), "packageManager").Str
		if name, _, _ := strings.Cut(declared, "@"); text.Listed("npm pnpm yarn bun", name) {
			return name
		}
		for _, lockfile := range lockfiles {
			if disk.Exists(disk.OS{}, disk.Abs(r.Root, folder+lockfile.name)) {
				return lockfile.manager
			}
		}
		if folder == "" {
			return "npm"
		}
	}
}
