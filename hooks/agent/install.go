package agent

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// Install is where and in what form a client's hooks are installed.
type Install struct {
	// File holds the hooks. It lies in the project's Folder, or in the UserFolder.
	Folder, File string
	UserFolder   func(Environment) string
	// LocalFile is the one in Folder that is not committed, if the client has such.
	LocalFile string
	// SkillsFolder lies beside File, if enforce has a skill for the client.
	SkillsFolder string

	// Shim is the client's part of the script that runs the hooks, if it has no command hooks. Otherwise File is a HookFile.
	Shim     string
	HookFile HookFile

	// Approval is what the user has to do before the client runs a project's hooks, and UserApproval before it runs their own.
	Approval, UserApproval string
	// SubfolderAdvice says what to do, if a client started in a subfolder skips the project's file.
	SubfolderAdvice string
}

// LocalPath returns the path of LocalFile from a project's root.
func (i Install) LocalPath() string { return i.Folder + "/" + i.LocalFile }

// SkillFile is enforce's skill, within [Install.SkillsFolder].
const SkillFile = "enforce/SKILL.md"

// ProjectSkill returns the path of enforce's skill from a project's root.
func (i Install) ProjectSkill() string { return path.Join(i.Folder, i.SkillsFolder, SkillFile) }

// HookFile is the form of a JSON file that lists commands by event, under "hooks".
type HookFile struct {
	// Timeout is ten seconds in the client's unit. The hooks give up sooner by themselves.
	Timeout string
	// Version is that of the file's format, if it has to be stated.
	Version string
	// Ungrouped means that handlers are listed directly under their event.
	Ungrouped bool
	// Named means that the client shows a handler's name.
	Named bool
	// RejectsBOM means that the client cannot read a file with a byte order mark.
	RejectsBOM bool
	// AllowsComments is [Adapter.AllowsComments].
	AllowsComments bool
	// Examine, unless nil, adds to the settings' status what is particular to the client.
	Examine func(Environment, ParsedHookFile, *SettingsStatus)
}

// ParsedHookFile is a [HookFile] as it was found.
type ParsedHookFile struct {
	Path     string
	JSON     gjson.Result
	Handlers []Handler
}

// Handler is one command in a [HookFile], and where it stands.
type Handler struct {
	Event        string
	Group, Place int
	// Matcher is its group's, and HasMatcher means that the group has one, even if empty.
	Matcher    string
	HasMatcher bool
	gjson.Result
}

// Command returns the shell command that the handler runs.
func (h Handler) Command() string { return h.Get("command").Str }

// MissesCalls reports whether the client would skip the handler for some calls, or not wait for its answer.
func (h Handler) MissesCalls() bool {
	return !MatchesAll(h.Matcher) || h.Get("if").Exists() || h.Get("async").Bool()
}

// Elements returns those of a JSON array, and none for any other value.
func Elements(array gjson.Result) []gjson.Result {
	if !array.IsArray() {
		return nil
	}
	return array.Array()
}

// Quote returns a JSON string in which shell operators stay readable.
func Quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
