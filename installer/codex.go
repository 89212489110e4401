package installer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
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

// examineCodex looks in config.toml, where Codex records approvals.
func examineCodex(t Target, d *document, handlers []handler, s *Settings) {
	config, err := t.CodexConfig(t.Scope)
	if err != nil {
		s.Traps = append(s.Traps, strings.Join(strings.Fields(err.Error()), " ")+"; Codex does not start with it")
		s.skipAll()
	}
	if on := cmp.Or(config.Features.Hooks, config.Features.CodexHooks); on != nil {
		s.Switch = &Switch{t.Short(config.Path), "features.hooks", !*on}
	}
	own, err := t.CodexConfig(User)
	if err != nil { // which the user's scope reports
		s.skipAll()
		return
	}
	approvals, waiting := map[string]codexApproval{}, 0
	for place, approval := range own.Hooks.State {
		approvals[disk.Clean(disk.Abs("", place))] = approval // with Windows' paths in our spelling
	}
	for _, h := range handlers {
		switch approval := approvals[fmt.Sprintf("%s:%s:%d:%d", t.SettingsPath(), snakeCase(h.event), h.group, h.index)]; {
		case !agent.IsOurs(h.command()):
		case approval.Enabled != nil && !*approval.Enabled:
			s.trap("enforce's %s hook is disabled; start Codex and run /hooks", h.event)
			s.Skipped = append(s.Skipped, h.event)
		case !strings.HasPrefix(approval.Hash, codexHash(d, h)):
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
