//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func BenchmarkMCP(b *testing.B) {
	r := newBenchProject(b)
	r.Write("~/part", buildLog(16<<20))
	r.spawn("", r.program("enforce"), "shield", "--", "sh", "-c", `for i in $(seq 8); do cat "$HOME/part"; done`)
	began := time.Now()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).
		Connect(b.Context(), &sdk.CommandTransport{Command: r.Command(r.program("enforce"), "mcp")}, nil)
	r.Must(err)
	defer session.Close()
	fmt.Printf("\nenforce mcp, start and handshake: %v\n", time.Since(began).Round(100*time.Microsecond))
	for _, c := range []struct{ name, tool, arguments string }{
		{"a verdict", "get_verdict", `{"path":".env"}`},
		{"100 lines of 128 MB", "read_saved_output", `{"lines":"1:100"}`},
		{"the first page of 128 MB", "read_saved_output", `{"id":"last"}`},
		{"a search of 128 MB", "read_saved_output", `{"search":"Nowhere"}`},
	} {
		var times []time.Duration
		for range 9 {
			began := time.Now()
			result, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.arguments)})
			times = append(times, time.Since(began))
			if err != nil || result.IsError {
				b.Fatal(result, err)
			}
		}
		fmt.Printf("enforce mcp, %s: %v\n", c.name, median(times).Round(100*time.Microsecond))
	}
}
