package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
	"unicode"

	"enforce/hooks/agent"
	"enforce/internal/disk"
	"enforce/internal/text"
)

const folder = ".codex"

func userFolder(env agent.Environment) string { return env.UserFolder("CODEX_HOME", folder) }

// IsSettings implements [event.Client].
func (Adapter) IsSettings(file string) bool {
	return agent.IsFileIn(file, "codex", "hooks.json config.toml")
}

// SettingsIn implements [agent.Adapter].
func (Adapter) SettingsIn(folder string) []string {
	if strings.Contains(folder, "codex") {
		return []string{"hooks.json"}
	}
	return nil
}

// IsOpaqueSettings implements [agent.Adapter]. TOML has many spellings for the feature that switches the hooks off.
func (Adapter) IsOpaqueSettings(file string) bool {
	return agent.IsFileIn(file, "codex", "config.toml")
}

// examine looks in config.toml, where Codex records approvals.
func examine(env agent.Environment, file agent.ParsedHookFile, s *agent.SettingsStatus) {
	beside, err := readConfig(env, path.Dir(file.Path))
	if err != nil {
		s.Warnings = append(s.Warnings, strings.Join(strings.Fields(err.Error()), " ")+"; Codex does not start with it")
		s.SkipAll()
	}
	if on := cmp.Or(beside.Features.Hooks, beside.Features.CodexHooks); on != nil {
		s.Switch = &agent.HooksEnabledSetting{File: env.Short(beside.Path), Key: "features.hooks", Off: !*on}
	}
	user, err := readConfig(env, userFolder(env))
	if err != nil { // which the user's scope reports
		s.SkipAll()
		return
	}
	approvals := map[string]hookApproval{}
	for place, approval := range user.Hooks.State {
		approvals[disk.Clean(disk.Abs("", place))] = approval // with Windows' paths in our spelling
	}
	unapproved := 0
	for _, h := range file.Handlers {
		approval := approvals[fmt.Sprintf("%s:%s:%d:%d", file.Path, snakeCase(h.Event), h.Group, h.Place)]
		switch {
		case !agent.IsOurs(h.Command()):
		case approval.Enabled != nil && !*approval.Enabled:
			s.Warn("enforce's %s hook is disabled; start Codex and run /hooks", h.Event)
			s.Skipped = append(s.Skipped, h.Event)
		case !strings.HasPrefix(approval.Hash, approvalHash(h)):
			unapproved++
		}
	}
	if unapproved > 0 {
		s.Warn("Codex skips %s of enforce's that you have not approved; start Codex and run /hooks", text.Count(unapproved, "hook"))
	}
}

// approvalHash returns what Codex records when the handler is approved. An approval of the hook
// that stood in its place before has another. Of a handler with more fields, only the start is known.
func approvalHash(h agent.Handler) string {
	const start = "sha256:"
	if len(h.Map()) != 3 || h.HasMatcher {
		return start
	}
	definition := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
		snakeCase(h.Event), agent.Quote(h.Command()), h.Get("timeout").Int())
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
