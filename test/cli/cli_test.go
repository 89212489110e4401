// Package cli_test drives the built executables, as users and the client do.
package cli_test

import (
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"enforce/internal/hooktest"
	"enforce/internal/logtest"
)

var bin string

func TestMain(m *testing.M) {
	if err := hooktest.Main(m, &bin); err != nil {
		log.Fatal(err)
	}
}

// recordedCommand is "recorded PATTERN FOLDER [PROJECT]" for scripts. It copies recorded
// logs to the folder, as if their sessions had been held in the project, by default this one.
func recordedCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 || len(args) > 3 {
		ts.Fatalf("usage: recorded PATTERN FOLDER [PROJECT]")
	}
	args = append(args, ".")
	ts.Check(logtest.Copy(args[0], ts.MkAbs(args[1]), ts.MkAbs(args[2])))
}

func TestScripts(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	firstEdition, err := filepath.Abs("../../installer/editions/private-1.ignore")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"mcp": mcpCommand, "recorded": recordedCommand},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home dir")
			env.Setenv("HOME", home)
			env.Setenv("FIRST_EDITION", firstEdition)
			env.Setenv("RELEASED", hooktest.Source("test/cli/testdata/released"))
			env.Vars = append(env.Vars, hooktest.GitEnv()...)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Cd = filepath.Join(env.WorkDir, "shop")
			if err := os.MkdirAll(env.Cd, 0o755); err != nil {
				return err
			}
			return os.MkdirAll(home, 0o755)
		},
	})
}
