//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/sjson"
)

// client is how to run one of the other agents, and how its model calls its tools.
type client struct {
	name, agent string
	protocol    protocol
	// program is a glob under node_modules.
	program string
	// configure points the client at the API, and returns its arguments before the prompt.
	configure func(s *shop, url string) []string
	// resume is added to them to go on with the last session.
	resume []string
	// full is a size of the context at which it compacts.
	full int

	shell, read, search func(string) *step
	write               func(name, content string) *step
}

func callWith(tool, key string) func(string) *step {
	return func(value string) *step { return &step{tool: tool, input: fields{key: value}} }
}

func writeWith(tool, key string) func(name, content string) *step {
	return func(name, content string) *step {
		return &step{tool: tool, input: fields{key: name, "content": content}}
	}
}

// codex returns the client with a model that calls tools itself, or in code mode from a script.
func codex(codeMode bool) client {
	c := client{
		name: "codex", agent: "codex", protocol: responses, program: "@openai/codex-*/vendor/*/bin/codex",
		resume: []string{"resume", "--last"}, full: 190_000,
	}
	model := "gpt-5.5"
	c.shell = callWith("exec_command", "cmd")
	patch := callWith("apply_patch", "raw")
	if codeMode {
		c.name, model = "codex-code-mode", "gpt-6.2-sol"
		script := callWith("exec", "raw")
		c.shell = func(command string) *step {
			return script("text((await tools.exec_command({cmd:" + encode(command) + "})).output)")
		}
		patch = func(text string) *step { return script("text(await tools.apply_patch(" + encode(text) + "))") }
	}
	c.read = func(name string) *step { return c.shell("cat " + name) }
	c.write = func(name, content string) *step {
		return patch("*** Begin Patch\n*** Add File: first.txt\n+one\n*** Add File: " + name + "\n+" + content + "\n*** End Patch\n")
	}
	c.configure = func(s *shop, url string) []string {
		s.Env["MOCK_KEY"] = "dummy"
		s.Write("~/.codex/config.toml", fmt.Sprintf(`model = %q
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
model_auto_compact_token_limit = 180000
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false }
model_providers.mock = { name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_KEY" }
projects.%q.trust_level = "trusted"
`, model, url, s.Root))
		return []string{"exec", "--dangerously-bypass-hook-trust"}
	}
	return c
}

var gemini = client{
	name: "gemini", agent: "gemini", protocol: generateContent, program: ".bin/gemini", resume: []string{"--resume", "latest"}, full: 900_000,
	shell: callWith("run_shell_command", "command"), read: callWith("read_file", "file_path"),
	search: callWith("grep_search", "pattern"), write: writeWith("write_file", "file_path"),
	configure: func(s *shop, url string) []string {
		s.Env["GEMINI_API_KEY"] = "dummy"
		s.Env["GOOGLE_GEMINI_BASE_URL"] = url
		s.Env["GEMINI_CLI_NO_RELAUNCH"] = "true"
		s.Write("~/.gemini/trustedFolders.json", encode(fields{s.Root: "TRUST_FOLDER"}))
		settings, _ := os.ReadFile(s.Path("~/.gemini/settings.json")) // which may have the hooks
		for path, value := range (fields{
			"security.auth.selectedType": "gemini-api-key", "privacy.usageStatisticsEnabled": false, "telemetry.enabled": false,
			"general.enableAutoUpdate": false,
		}) {
			var err error
			settings, err = sjson.SetBytes(settings, path, value)
			s.Must(err)
		}
		s.Write("~/.gemini/settings.json", string(settings))
		return []string{"-m", "gemini-3.1-pro-preview", "--yolo"}
	},
}

var opencode = client{
	name: "opencode", agent: "opencode", protocol: chatCompletions, program: "opencode-*-*/bin/opencode",
	resume: []string{"--continue"}, full: 199_000,
	shell: callWith("bash", "command"), read: callWith("read", "filePath"), search: callWith("grep", "pattern"),
	write: writeWith("write", "filePath"),
	configure: func(s *shop, url string) []string {
		for _, name := range []string{"AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"} {
			s.Env["OPENCODE_DISABLE_"+name] = "1"
		}
		s.Env["npm_config_offline"] = "true"
		s.Write("~/.config/opencode/opencode.json", encode(fields{
			"model": "mock/mock-1", "small_model": "mock/mock-1", "permission": "allow", "share": "disabled", "autoupdate": false,
			"lsp": false, "formatter": false, "snapshot": false,
			"provider": fields{"mock": fields{
				"npm": "@ai-sdk/openai-compatible", "options": fields{"baseURL": url + "/v1", "apiKey": "dummy"},
				"models": fields{"mock-1": fields{"limit": fields{"context": 200_000, "output": 8000}}},
			}},
		}))
		return []string{"run"}
	},
}

var pi = client{
	name: "pi", agent: "pi", protocol: chatCompletions, program: ".bin/pi", resume: []string{"--continue"}, full: 195_000,
	shell: callWith("bash", "command"), read: callWith("read", "path"), search: callWith("grep", "pattern"), write: writeWith("write", "path"),
	configure: func(s *shop, url string) []string {
		s.Env["PI_OFFLINE"], s.Env["PI_TELEMETRY"] = "1", "0"
		s.Write("~/.pi/agent/settings.json", `{"compaction":{"keepRecentTokens":50}}`)
		s.Write("~/.pi/agent/models.json", encode(fields{"providers": fields{"mock": fields{
			"baseUrl": url + "/v1", "api": "openai-completions", "apiKey": "dummy",
			"models": []fields{{"id": "mock-1", "contextWindow": 200_000, "maxTokens": 8000}},
		}}}))
		return []string{"--model", "mock/mock-1", "--tools", "read,bash,edit,write,grep", "--approve", "-p"}
	},
}

// clientShop is a repository with enforce installed for one client.
type clientShop struct {
	*shop
	client
}

func eachClient(t *testing.T, test func(clientShop)) {
	t.Parallel()
	for _, c := range []client{codex(false), codex(true), gemini, opencode, pi} {
		t.Run(c.name, func(t *testing.T) { test(clientShop{newShop(t, "--agent", c.agent), c}) })
	}
}

func (s clientShop) installed(glob string) string {
	found, _ := filepath.Glob(filepath.Join(os.Getenv("AGENTS_PREFIX"), "node_modules", glob))
	if len(found) == 0 {
		s.T.Fatalf("there is no %s under AGENTS_PREFIX; run `make e2e`", glob)
	}
	return found[0]
}

// run gives the client one prompt, which the model answers with the steps.
func (s clientShop) run(resume bool, prompt string, steps ...*step) *mockModel {
	s.T.Helper()
	m := &mockModel{protocol: s.protocol, steps: steps}
	server := httptest.NewServer(m)
	defer server.Close()
	args := s.configure(s.shop, server.URL)
	if resume {
		args = append(args, s.resume...)
	}
	// The clients search with ripgrep, and would download it. Codex comes with a copy.
	s.Env["PATH"] = cmp.Or(s.Env["PATH"], os.Getenv("PATH")) + string(os.PathListSeparator) +
		s.installed("@openai/codex-*/vendor/*/codex-path")
	cmd := s.Command(s.installed(s.program), append(args, prompt)...)
	var out strings.Builder
	cmd.Dir = s.Path(s.dir)
	cmd.Stdout = &out
	cmd.Stderr = &out
	cmd.WaitDelay = time.Second
	s.Must(cmd.Start())
	defer time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); err != nil || len(m.steps) > 0 || m.last != nil {
		s.T.Fatalf("the client ended with %d steps to go: %v\n%.6000s", len(m.steps), err, out.String())
	}
	s.lacks(out.String(), "Failed\n", "Hook execution error", "Extension error", "No such file or directory: enforce", "enforce/bin")
	s.NoFaults()
	return m
}
