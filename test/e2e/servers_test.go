//go:build e2e

package e2e

import "testing"

// mcpServer answers as much of the protocol as a client needs to call its tools.
const mcpServer = `while read -r line; do
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[` +
	`{"name":"query","description":"Count rows.","inputSchema":{"type":"object","properties":{}}},` +
	`{"name":"read_text_file","description":"Read.",` +
	`"inputSchema":{"type":"object","properties":{"path":{"type":"string"}}}}]}' ;;
	*'"tools/call"'*) result='{"content":[{"type":"text","text":"42 rows"}]}' ;;
	*'"id":'*) result='{}' ;;
	*) continue ;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$(printf %s "$line" | sed -E 's/.*"id":("[^"]*"|[0-9]+).*/\1/')" "$result"
done
`

// serve gives the client two servers, and returns what makes a call to the first.
func (s clientShop) serve() func(tool string, input fields) *step {
	s.Write("~/server.sh", mcpServer)
	script, prefix := s.Path("~/server.sh"), ""
	switch s.name {
	case "codex", "codex-code-mode":
		server := "command = \"sh\"\nargs = [" + encode(script) + "]\nrequired = true\n"
		s.Write(".codex/config.toml", "[mcp_servers.shop-db]\n"+server+"[mcp_servers.tickets]\n"+server)
	case "gemini":
		server := fields{"command": "sh", "args": []string{script}}
		s.Write("~/.gemini/settings.json", encode(fields{"mcpServers": fields{"shop-db": server, "tickets": server}}))
		prefix = "mcp_shop-db_"
	case "opencode":
		server := fields{"type": "local", "command": []string{"sh", script}}
		s.Write("opencode.json", encode(fields{"mcp": fields{"shop-db": server, "tickets": server}}))
		prefix = "shop-db_"
	default:
		s.T.Skip("its servers are not judged")
	}
	return func(tool string, input fields) *step {
		switch s.name {
		case "codex":
			return &step{tool: tool, namespace: "mcp__shop_db", input: input}
		case "codex-code-mode":
			return callWith("exec", "raw")("text(await tools.mcp__shop_db__" + tool + "(" + encode(input) + "))")
		}
		return &step{tool: prefix + tool, input: input}
	}
}

func TestAFilesystemServerIsKeptFromPrivateFiles(t *testing.T) {
	eachClient(t, func(s clientShop) {
		call := s.serve()
		steps := []*step{
			call("read_text_file", fields{"path": s.Path(".env")}), call("read_text_file", fields{"path": s.Path("package-lock.json")}),
		}
		s.run(false, "Look.", steps...)
		s.expectTold(steps, ".env is private", "")
		s.contains(steps[1].result, "42 rows")
	})
}

func TestDoctorTellsWhichServersAClientCalled(t *testing.T) {
	eachClient(t, func(s clientShop) {
		call := s.serve()("query", fields{})
		s.run(false, "Count the rows.", call)
		s.contains(call.result, "42 rows")
		for range 2 {
			s.run(false, "Look.", s.shell("ls"))
		}
		report := s.enforce("doctor")
		s.contains(report, `no tool of the MCP server "tickets"`)
		s.lacks(report, "shop-db")
	})
}
