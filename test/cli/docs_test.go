package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

func codeBlocks(page, language string) (found []string) {
	for _, block := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		found = append(found, block[1])
	}
	return found
}

// readmeShop is the project that the README speaks of, with the session that Claude Code recorded in it.
func readmeShop(t *testing.T) (s *hooktest.ScratchProject, run func(command string) string) {
	t.Helper()
	s = hooktest.New(t)
	s.Root = s.Path("~/code/shop")
	s.Env["TZ"] = "UTC"
	s.Env["PATH"] = bin + string(os.PathListSeparator) + os.Getenv("PATH")
	s.Write("web/yarn.lock", hooktest.LargeContent())
	s.Write("src/cart.ts", strings.Repeat("total++\n", 50))
	s.Must(logtest.Copy("claude-code/transcripts/1111*.jsonl", s.Path("~/.claude/projects/shop"), s.Root))
	s.Git("init", "-q")
	run = func(command string) string {
		out, err := s.Command("sh", "-c", command).CombinedOutput()
		if err != nil {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
		return string(out)
	}
	run("enforce install")
	return s, run
}

func TestTheReadmesSessionIsReal(t *testing.T) {
	s, run := readmeShop(t)
	session := codeBlocks(s.Read(hooktest.Source("README.md")), "console")[0]
	var got strings.Builder
	for line := range strings.Lines(session) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			got.WriteString(line + run(command))
		}
	}
	if got.String() != session {
		t.Errorf("it now goes:\n%s", &got)
	}
}

func TestTheReadmesCommandsRun(t *testing.T) {
	s, run := readmeShop(t)
	// These need words of the user's, or run until they are ended.
	completed := strings.NewReplacer(
		"baton set", "baton set Go on.", "TASK", "cart", "serve", "serve --export ../pages", "enforce mcp", "enforce mcp </dev/null",
	)
	commands := regexp.MustCompile("`(enforce [^`]+)`").FindAllStringSubmatch(s.Read(hooktest.Source("README.md")), -1)
	for _, command := range commands {
		run(completed.Replace(command[1]))
	}
	if len(commands) < 20 {
		t.Errorf("found only %q", commands)
	}
}

func manualPages(s *hooktest.ScratchProject) map[string]string {
	files, err := filepath.Glob(hooktest.Source("docs/*.md"))
	s.Must(err)
	pages := map[string]string{}
	for _, file := range append(files, hooktest.Source("README.md"), hooktest.Source("CHANGELOG.md")) {
		pages[file] = s.Read(file)
	}
	return pages
}

func TestTheManualNamesOnlyVerbsAndFlagsThatExist(t *testing.T) {
	s := hooktest.New(t)
	helps := map[string]string{}
	help := func(verb ...string) string {
		key := strings.Join(verb, " ")
		if _, asked := helps[key]; !asked {
			out, _ := s.Command(bin+"/enforce", slices.Concat(verb, []string{"--help"})...).Output() // a verb that does not exist has none
			helps[key] = string(out)
		}
		return helps[key]
	}
	mention := regexp.MustCompile("(?m)(?:^(?:\\$ )?|`)enforce ([a-z]+)( [a-z]+)?([^`'\"#|\n]*)")
	flag := regexp.MustCompile(` (--[a-z-]+)`)
	for file, page := range manualPages(s) {
		for _, m := range mention.FindAllStringSubmatch(page, -1) {
			known := help(m[1]) + help(strings.Fields(m[1]+m[2])...)
			for _, name := range append(flag.FindAllStringSubmatch(m[3], -1), []string{"", "Usage:"}) {
				if name[1] != "--help" && !strings.Contains(known, name[1]) {
					t.Errorf("%s: %s: no %s", filepath.Base(file), m[0], name[1])
				}
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	s := hooktest.New(t)
	link := regexp.MustCompile(`\]\(([^:)#]*)#?([^:)]*)\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.*)`)
	sign := regexp.MustCompile(`[^a-z0-9 -]`)
	for file, page := range manualPages(s) {
		for _, m := range link.FindAllStringSubmatch(page, -1) {
			target := page
			if m[1] != "" {
				target = s.Read(filepath.Join(filepath.Dir(file), m[1]))
			}
			if m[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(target, -1), func(h []string) bool {
				return strings.ReplaceAll(sign.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == m[2]
			}) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(file), m[0])
			}
		}
	}
}

func TestTheArchitecturesExamplesCompile(t *testing.T) {
	s := hooktest.New(t)
	var overlay struct{ Replace map[string]string }
	overlay.Replace = map[string]string{}
	args := []string{"build", "-trimpath", "-overlay", s.Path("overlay.json")}
	for _, code := range codeBlocks(s.Read(hooktest.Source("docs/architecture.md")), "go") {
		name, _, _ := strings.Cut(strings.TrimPrefix(code, "// "), "\n")
		s.Write(name, code)
		overlay.Replace[hooktest.Source(name)] = s.Path(name)
		args = append(args, "enforce/"+filepath.Dir(name))
	}
	encoded, err := json.Marshal(overlay)
	s.Must(err)
	s.Write("overlay.json", string(encoded))
	s.Must(hooktest.DependOnSources())
	if _, err := hooktest.Go(t.Context(), args...); err != nil || len(overlay.Replace) < 3 {
		t.Errorf("%d examples: %v", len(overlay.Replace), err)
	}
}
