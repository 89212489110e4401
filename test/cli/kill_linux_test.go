package cli_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/hooktest"
	"enforce/policy"
)

// fileStates has the mode and checksum of everything in the project and the home folder, but for backups.
func fileStates(s *hooktest.ScratchProject) map[string]string {
	found := map[string]string{}
	top := filepath.Dir(s.Root)
	s.Must(filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil, strings.HasPrefix(path, s.Path("~/.local/state")) && !strings.HasSuffix(path, ".tmp"):
		case info.IsDir():
			found[path[len(top):]] = "a folder"
		default:
			found[path[len(top):]] = fmt.Sprint(info.Mode(), xxhash.Sum64String(s.Read(path)))
		}
		return err
	}))
	return found
}

func differences(got, want map[string]string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want)))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return got[name] == want[name] })
}

// KILLS=all kills each run before every one of its changes. Otherwise a few are drawn, by RAPID_SEED.
func TestAKilledInstallerLeavesWholeFiles(t *testing.T) {
	enforce := func(s *hooktest.ScratchProject, args ...string) { s.Run(bin+"/enforce", args...) }
	fresh := func(t *testing.T) *hooktest.ScratchProject {
		s := hooktest.Bare(t)
		for _, dir := range []string{"", "~/"} {
			s.Write(dir+".claude/settings.json", "\ufeff{\r\n\t\"model\": \"opus\", \"hooks\": { }\r\n}")
			s.Write(dir+".gemini/settings.json",
				"// mine\n{\"hooks\": {\"BeforeTool\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"lint\"}]}]}}\n")
		}
		s.Write("~/.prism/agent/settings.json", "{}")
		return s
	}
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("RAPID_SEED"), "1"), 10, 64)
	for _, scope := range []string{"--agent=all", "--agent=all --user", "--local"} {
		install, uninstall := strings.Fields("install "+scope), strings.Fields("uninstall "+scope)
		for name, run := range map[string]struct {
			args    []string
			prepare func(*hooktest.ScratchProject)
		}{
			"install":   {install, func(*hooktest.ScratchProject) {}},
			"uninstall": {uninstall, func(s *hooktest.ScratchProject) { enforce(s, install...) }},
			"reinstall": {install, func(s *hooktest.ScratchProject) { // over an older build's commands, scripts and executable
				enforce(s, install...)
				for name := range fileStates(s) {
					path := filepath.Dir(s.Root) + name
					if strings.HasSuffix(name, ".json") || strings.HasSuffix(name, ".js") {
						s.Write(path, strings.NewReplacer(" || true", "", "const ", "let ").Replace(s.Read(path)))
					}
				}
				s.Write("~/"+policy.BinDir+"/enforce-pretooluse", "#!/bin/sh\n")
			}},
		} {
			t.Run(name+" "+scope, func(t *testing.T) {
				s := fresh(t)
				run.prepare(s)
				before := fileStates(s)
				steps, err := killAt(s.Command(bin+"/enforce", run.args...), math.MaxInt)
				s.Must(err)
				after := fileStates(s)
				enforce(s, uninstall...)
				removed := fileStates(s)
				if steps < 4 || len(differences(before, after)) == 0 {
					t.Fatalf("%d steps changed %s", steps, differences(before, after))
				}
				order := rand.New(rand.NewPCG(seed, uint64(steps))).Perm(steps)
				if os.Getenv("KILLS") != "all" {
					order = order[:2]
				}
				for _, i := range order {
					t.Run(fmt.Sprint("step ", i+1), func(t *testing.T) {
						s := fresh(t)
						run.prepare(s)
						if reached, err := killAt(s.Command(bin+"/enforce", run.args...), i+1); err != nil || reached != i+1 {
							t.Fatalf("it got to step %d of %d: %v", reached, steps, err)
						}
						now := fileStates(s)
						for _, name := range differences(now, before) {
							if now[name] != after[name] && !strings.HasSuffix(name, ".tmp") {
								t.Errorf("%s is neither old nor new", name)
							}
						}
						enforce(s, run.args...)
						if wrong := differences(fileStates(s), after); len(wrong) > 0 {
							t.Errorf("the next run did not finish the job in %s", wrong)
						}
						enforce(s, uninstall...)
						if wrong := differences(fileStates(s), removed); len(wrong) > 0 {
							t.Errorf("uninstall did not give back %s", wrong)
						}
					})
				}
			})
		}
	}
}
