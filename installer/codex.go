package installer

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
	"unicode"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
)

func codex() Agent {
	const call = `"tool_name":"Bash","tool_use_id":$CALL,"tool_input":{"command":$COMMAND}`
	hooks := agent.Codex{}.Hooks()
	return Agent{
		Name: "codex", Title: "Codex", Hooks: hooks,
		folder: ".codex", file: "hooks.json", home: userFolder("CODEX_HOME", ".codex"),
		form:     hookFile{hooks: hooks, timeout: "10", noBOM: true, examine: examineCodex},
		approval: "Codex reads a project's hooks only once you trust the project, and runs each only once you approve it in /hooks",

		envelope: `"hook_event_name":$EVENT,"session_id":$SESSION,"cwd":$DIR,"transcript_path":$LOG`,
		samples: map[event.Kind]string{
			event.BeforeTool: call, event.AfterTool: call + `,"tool_response":"$TEXT"`,
			event.Prompt: `"prompt":"$TEXT"`, event.BeforeCompact: `"trigger":"auto"`, event.SessionStart: `"source":"compact"`,
		},
		logged: map[event.Kind]string{
			event.AfterTool: `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":$CALL,"exit_code":2}}}`,
		},
	}
}

// examineCodex looks in config.toml, where Codex records approvals. That file is the user's word, and is never written.
func examineCodex(t Target, d *document, handlers []handler, s *Settings) {
	read := func(dir string) string {
		config, _ := disk.ReadText(disk.OS{}, dir+"/config.toml", maxFile) // without one, nothing is approved
		return config
	}
	dir := path.Dir(t.SettingsPath())
	if on, set := agent.CodexFeature(read(dir)); set {
		s.Switch = &Switch{t.Short(dir + "/config.toml"), "features.hooks", !on}
	}
	config, waiting := strings.ReplaceAll(read(t.Agent.home(t)), `\`, "/"), 0
	for _, h := range handlers {
		_, table, _ := strings.Cut(config, fmt.Sprintf("%s:%s:%d:%d", t.SettingsPath(), snakeCase(h.event), h.group, h.index))
		table, _, _ = strings.Cut(strings.ReplaceAll(table, " ", ""), "\n[")
		switch {
		case !agent.IsOurs(h.command()):
		case strings.Contains(table, "enabled=false"):
			s.trap("enforce's %s hook is disabled; start Codex and run /hooks", h.event)
			s.Skipped = append(s.Skipped, h.event)
		case !strings.Contains(table, codexHash(d, h)):
			waiting++
		}
	}
	if waiting > 0 {
		s.trap("Codex skips %s of enforce's that you have not approved; start Codex and run /hooks", text.Count(waiting, "hook"))
	}
}

// codexHash returns what Codex records when the handler is approved. An approval of the hook
// that stood in its place before has another. Of a handler with more fields, only the start is known.
func codexHash(d *document, h handler) string {
	const start = "sha256:"
	if len(h.Map()) != 3 || d.get(h.groupPath()+".matcher").Exists() {
		return start
	}
	definition := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
		snakeCase(h.event), quote(h.command()), h.Get("timeout").Int())
	return fmt.Sprintf("%s%x", start, sha256.Sum256([]byte(definition)))
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
