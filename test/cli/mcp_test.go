package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"enforce/internal/hooktest"
	"enforce/internal/tool"
)

func connect(ctx context.Context, server *exec.Cmd) (*sdk.ClientSession, error) {
	return sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(ctx, &sdk.CommandTransport{Command: server}, nil)
}

func callTool(ctx context.Context, session *sdk.ClientSession, name, arguments string) (text string, failed bool) {
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

// mcpCommand is "mcp [SERVER FLAGS] TOOL JSON" for scripts. It prints the result, and fails if that is an error.
func mcpCommand(ts *testscript.TestScript, wantError bool, args []string) {
	ctx := context.Background()
	n := len(args) - 2
	server := exec.CommandContext(ctx, bin+"/enforce", append([]string{"mcp"}, args[:n]...)...)
	server.Dir = ts.MkAbs(".")
	server.Env = []string{"HOME=" + ts.Getenv("HOME"), "PATH=" + ts.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	session, err := connect(ctx, server)
	ts.Check(err)
	text, failed := callTool(ctx, session, args[n], args[n+1])
	ts.Check(session.Close())
	fmt.Fprint(ts.Stdout(), text)
	if failed != wantError {
		ts.Fatalf("the result is an error: %v\n%s", failed, text)
	}
}

func serve(s *hooktest.ScratchProject, flags ...string) *sdk.ClientSession {
	server := s.Command(bin+"/enforce", append([]string{"mcp"}, flags...)...)
	session, err := connect(s.T.Context(), server)
	s.Must(err)
	s.T.Cleanup(func() { _ = session.Close() })
	return session
}

func TestTheToolListIsSmallAndNamedForReadOnlyMode(t *testing.T) {
	session := serve(hooktest.New(t), "--allow-run")
	list, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(list)
	size := len(encoded) + len(session.InitializeResult().Instructions)
	t.Logf("%d tools in %d bytes", len(list.Tools), size)
	if size >= 6000 || len(list.Tools) != 9 {
		t.Errorf("got %s", encoded)
	}
	for _, each := range list.Tools {
		looks := each.Name != "run_shielded"
		if hinted := each.Annotations != nil && each.Annotations.ReadOnlyHint; hinted != looks {
			t.Errorf("%s is marked read-only: %v", each.Name, hinted)
		}
		for _, prefix := range []string{"mcp__enforce__", "mcp_enforce_", "enforce_", "MCP:"} {
			if tool.NamedAsQuery(prefix+each.Name) != looks {
				t.Errorf("read-only mode misjudges %s", prefix+each.Name)
			}
		}
	}
}

func TestThePagesOfAResultAddUpToIt(t *testing.T) {
	s := hooktest.New(t)
	whole := strings.Repeat("línea de salida\n", 2000) + strings.Repeat("€", 9000) + "\nend\n"
	s.Write("log.txt", whole)
	s.Run(bin+"/enforce", "shield", "--", "cat", "log.txt")
	session := serve(s)
	got := ""
	cut := regexp.MustCompile(`\[Cut, .* byte_offset (\d+)\.\]\n$`)
	for more := true; more; {
		text, failed := callTool(t.Context(), session, "read_saved_output", fmt.Sprintf(`{"id":"last","byte_offset":%d}`, len(got)))
		if failed || len(text) > 12200 {
			t.Fatalf("%d bytes: %.300s", len(text), text)
		}
		found := cut.FindStringSubmatch(text)
		more = found != nil
		if more {
			next, _ := strconv.Atoi(found[1])
			text = text[:next-len(got)]
		}
		got += text
	}
	if got != whole {
		t.Errorf("got %d bytes, want %d", len(got), len(whole))
	}
}

// The command leaves a child that ignores SIGTERM, and shows that it lives by touching a file.
func TestACommandIsStoppedWithAllThatItStarted(t *testing.T) {
	const command = `(trap '' TERM; for i in {1..600}; do touch alive; sleep 0.05; done) >/dev/null 2>&1 & ` +
		`echo begun; for i in {1..600}; do [ -e end ] && break; sleep 0.05; done`
	for _, how := range []string{"timeout", "cancel", "signal", "hang-up", "end"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			s := hooktest.New(t)
			server := s.Command(bin+"/enforce", "mcp", "--allow-run")
			in, inErr := server.StdinPipe()
			out, err := server.StdoutPipe()
			s.Must(inErr)
			s.Must(err)
			s.Must(server.Start())
			defer server.Wait()
			defer in.Close()
			client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
			session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: out, Writer: in}, nil)
			s.Must(err)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan string, 1)
			timeout := map[string]int{"timeout": 2}[how]
			go func() {
				text, _ := callTool(ctx, session, "run_shielded", fmt.Sprintf(`{"command":%q,"timeout":%d}`, command, timeout))
				result <- text
			}()
			lives := func() bool { time.Sleep(500 * time.Millisecond); return os.Remove(s.Path("alive")) == nil }
			until := func(want bool) {
				for end := time.Now().Add(20 * time.Second); lives() != want; {
					if time.Now().After(end) {
						t.Fatalf("want the command alive: %v", want)
					}
				}
			}
			until(true)
			switch how {
			case "end":
				s.Write("end", "")
			case "cancel":
				cancel()
			case "signal":
				s.Must(server.Process.Signal(os.Interrupt))
			case "hang-up":
				s.Must(in.Close())
			}
			until(false)
			if text := <-result; how == "timeout" && (!strings.Contains(text, "begun") || !strings.Contains(text, "time limit of 2s")) {
				t.Errorf("got %s", text)
			}
			if how == "timeout" || how == "cancel" {
				text, failed := callTool(t.Context(), session, "read_saved_output", `{"search":"begun"}`)
				if failed || !strings.Contains(text, "1:1: begun") {
					t.Errorf("afterwards: %s", text)
				}
			}
		})
	}
}
