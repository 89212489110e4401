package cli_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"enforce/internal/agents"
	"enforce/internal/hooktest"
)

var heavyPackages = []string{
	"net", "os/exec", "os/user", "runtime/cgo", "database/sql", "text/template", "html", "enforce/internal/cli", "enforce/installer",
	"enforce/internal/session", "github.com/BurntSushi/toml", "github.com/klauspost/compress", "modernc.org",
}

func TestHooksLinkOnlyWhatTheyNeed(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	for _, hook := range agents.For("").Hooks() {
		out, err := hooktest.Go(t.Context(), "list", "-deps", "enforce/cmd/"+hook.Program())
		if err != nil {
			t.Fatal(err)
		}
		var lists []string
		for pkg := range strings.FieldsSeq(out) {
			if strings.HasPrefix(pkg, "enforce/hooks/checks") {
				lists = append(lists, pkg)
			}
			for _, heavy := range heavyPackages {
				if pkg == heavy || strings.HasPrefix(pkg, heavy+"/") {
					t.Errorf("%s links %s", hook.Program(), pkg)
				}
			}
		}
		own := "enforce/hooks/checks/" + strings.ReplaceAll(string(hook.Kind), "-", "")
		if !slices.Equal(lists, []string{own}) {
			t.Errorf("%s links %v, and should link only %s", hook.Program(), lists, own)
		}
	}
}

// An agent's package is in every hook. What only the command line needs is reached through Describe, which the linker drops.
func TestHooksLinkOnlyTheAgentsCodeThatTheyRun(t *testing.T) {
	if err := hooktest.DependOnSources(); err != nil {
		t.Fatal(err)
	}
	// These are the agents whose logs a hook reads.
	readLive := []string{"claude", "codex"}
	symbolsOf := func(program string) string {
		file := filepath.Join(t.TempDir(), program)
		if _, err := hooktest.Go(t.Context(), "build", "-o", file, "enforce/cmd/"+program); err != nil {
			t.Fatal(err)
		}
		symbols, err := hooktest.Go(t.Context(), "tool", "nm", file)
		if err != nil {
			t.Fatal(err)
		}
		return symbols
	}
	var unwanted []string
	for _, name := range agents.Names(agents.All()) {
		folder := "enforce/internal/agents/" + name
		unwanted = append(unwanted, folder+".Adapter.Describe")
		if !slices.Contains(readLive, name) {
			unwanted = append(unwanted, folder+".(*logDecoder).Decode")
		}
	}
	unwanted = append(unwanted, "agents/codex.examine", "agents/codex.listLogs", "agents/claude.mcpServers", "agents/opencode.listDatabases")

	commandLine := symbolsOf("enforce")
	for _, symbol := range unwanted {
		if !strings.Contains(commandLine, symbol) {
			t.Errorf("there is no %s to look for", symbol)
		}
	}
	programs := map[string]bool{}
	for _, hook := range agents.Default().Hooks {
		programs[hook.Program()] = true
	}
	for program := range programs {
		symbols := symbolsOf(program)
		for _, symbol := range unwanted {
			if strings.Contains(symbols, symbol) {
				t.Errorf("%s links %s", program, symbol)
			}
		}
	}
}
