package agent

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/policy"
)

// Descriptor is what the command line knows of one agent. A part that is left empty is one that the agent lacks.
type Descriptor struct {
	// Name is the value of --agent, and Title is for sentences.
	Name, Title string
	Hooks       []Hook
	// Variants are the same client under other names. Each has an Install of its own, and its logs count as this agent's.
	Variants []Descriptor
	// VariantOf names the agent whose install covers this one too, where it is found.
	VariantOf string
	// RunsDefaultHooks means that the client also runs the hooks in the default agent's settings.
	RunsDefaultHooks bool
	// IsUsedIn reports whether the project at root has files of the agent's. If it is nil, the sign is [Install.Folder].
	IsUsedIn func(root string) bool
	// IgnoreFile names the file in a project's root whose paths the client refuses to read or attach.
	IgnoreFile string
	// UnreadIgnoreFile names one that users write for the client, although it does not read it.
	UnreadIgnoreFile string
	// WorktreeFolder is where in a project the client makes its git worktrees.
	WorktreeFolder string

	Install      Install
	Samples      Samples
	Logs         Logs
	Instructions Instructions
	Session      SessionVariables
	// MCPServers reads the servers that are configured for a project. It is nil unless the logs name the server of every call.
	MCPServers func(Environment) Servers
}

// Environment is the project and the user whose files a [Descriptor]'s functions read.
type Environment struct {
	// Root is the project's checkout.
	Root   string
	User   policy.UserFolders
	Getenv func(string) string
	// Short names a file for the user.
	Short func(path string) string
	// ReadTOML decodes a file into a struct, and takes a missing file for an empty one.
	// It is passed in because an agent's package is a part of every hook, where the library would slow the start.
	ReadTOML func(file string, into any) error
}

// UserFolder returns the folder that a variable names, or else the usual one under the home folder.
func (e Environment) UserFolder(variable, usual string) string {
	dir := e.Getenv(variable)
	if !disk.IsAbs(dir) && !strings.HasPrefix(dir, "~/") {
		dir = ""
	}
	return disk.Clean(transcript.Folder(dir, e.User.Home, usual))
}

// MainCheckout returns the project's root, or for a linked worktree that of the checkout it was made from.
func (e Environment) MainCheckout() string {
	return policy.FindWorktree(disk.OS{}, e.Root, e.User.Home).Main
}

// ReadJSON reads a client's settings. It returns nothing for a file that cannot be read, as the client would.
func ReadJSON(file string) gjson.Result {
	content, _ := disk.ReadText(disk.OS{}, file, 64<<20)
	return gjson.Parse(text.BlankComments(content))
}

// HasAny reports whether any of the named files or folders is in root.
func HasAny(root string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return disk.Exists(disk.OS{}, disk.Abs(root, name)) })
}

// Instructions is how a client finds the files that it loads into every conversation.
type Instructions struct {
	// Choices returns groups of names, which are tried in order in each folder. All the files of the first that has any are loaded.
	Choices func(root string) [][]string
	// Subfolder is one whose files count as those of the folder above it.
	Subfolder string
	// RulesFolder holds Markdown files that are all loaded, each perhaps only for the paths in its front matter.
	RulesFolder string
	// ImportPattern is a regular expression whose first group is a path that a text imports. Imports go ImportDepth deep.
	ImportPattern string
	ImportDepth   int
	// ImportPath, unless nil, makes a path of what the pattern found.
	ImportPath func(found string) string
	// DropsComments means that HTML comments between blocks are not sent.
	DropsComments bool
	// MaxBytes is how much of a file is loaded by default; 0 for all.
	MaxBytes int
}

// SessionVariables are those that a client sets for the commands that it runs.
type SessionVariables struct {
	// Marker is always set, and ID has the session's id.
	Marker, ID string
	// ProjectDir tells a hook where the client was started.
	ProjectDir string
	// Precedence decides among clients that were started inside one another: the highest is taken for the innermost.
	Precedence int
}
