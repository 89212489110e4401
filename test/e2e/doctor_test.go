//go:build e2e

package e2e

import (
	"testing"
)

// mcpServer answers as much of the protocol as a client needs to call its one tool.
const mcpServer = `while read -r line; do
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"query","description":"Count rows.","inputSchema":{"type":"object","properties":{}}}]}' ;;
	*'"tools/call"'*) result='{"content":[{"type":"text","text":"42 rows"}]}' ;;
	*'"id":'*) result='{}' ;;
	*) continue ;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$(printf %s "$line" | sed -E 's/.*"id":("[^"]*"|[0-9]+).*/\1/')" "$result"
done
`

func TestDoctorTellsWhichServersAClientCalled(t *testing.T) {
	eachClient(t, func(s seat) {
		s.Write("~/server.sh", mcpServer)
		script := s.Path("~/server.sh")
		call := &step{input: fields{}}
		switch s.name {
		case "codex", "codex-code-mode":
			server := "command = \"sh\"\nargs = [" + encode(script) + "]\nrequired = true\n"
			s.Write(".codex/config.toml", "[mcp_servers.shop-db]\n"+server+"[mcp_servers.tickets]\n"+server)
			if call.tool, call.namespace = "query", "mcp__shop_db"; s.name == "codex-code-mode" {
				call = callWith("exec", "raw")("text(await tools.mcp__shop_db__query({}))")
			}
		case "gemini":
			server := fields{"command": "sh", "args": []string{script}}
			s.Write("~/.gemini/settings.json", encode(fields{"mcpServers": fields{"shop-db": server, "tickets": server}}))
			call.tool = "mcp_shop-db_query"
		case "opencode":
			server := fields{"type": "local", "command": []string{"sh", script}}
			s.Write("opencode.json", encode(fields{"mcp": fields{"shop-db": server, "tickets": server}}))
			call.tool = "shop-db_query"
		default:
			s.T.Skip("its servers are not judged")
		}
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
