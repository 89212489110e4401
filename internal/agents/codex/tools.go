package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// Translate translates a call as the model made it or as a hook gets it, and returns the folder that it runs in.
// The input is JSON, or for apply_patch the patch.
func Translate(name, input, dir string) (tool.Call, string) {
	c := tool.Call{Tool: name, Input: input}
	args := gjson.Parse(input)
	switch name {
	case "Bash", "exec_command", "shell", "shell_command", "local_shell", "container.exec":
		if workdir := cmp.Or(args.Get("workdir").Str, args.Get("working_directory").Str); workdir != "" {
			dir = disk.Clean(disk.Abs(dir, workdir))
		}
		c.Action = tool.Shell
		c.Input = ""
		c.Command = cmp.Or(args.Get("cmd").Str, args.Get("command").Str)
		if c.Command == "" {
			var argv []string
			for _, arg := range args.Get("command").Array() {
				argv = append(argv, arg.Str)
			}
			if len(argv) == 2 && argv[0] == "apply_patch" {
				return Translate(argv[0], argv[1], dir)
			}
			c.Command = commandLine(argv)
		}
		if at := strings.Index(c.Command, "*** Begin Patch"); at >= 0 && strings.HasPrefix(c.Command, "apply_patch") {
			return Translate("apply_patch", c.Command[at:], dir)
		}
	case "apply_patch":
		if strings.HasPrefix(input, "{") {
			c.Input = cmp.Or(args.Get("input").Str, args.Get("command").Str)
		}
		c.SetPatch(tool.Patch(c.Input, dir))
	case "update_plan":
		c.SetPlan(args.Get("plan"), "step")
	case "write_stdin", "wait", "wait_agent", "collaborationwait_agent":
		c.Action = tool.Wait
		c.Runs = strings.Trim(args.Get("chars").Str, "\x03\x04") // which only end the command
	case "view_image", "web_search", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource":
		c.Action = tool.Inert
	default: // the calls of an exec script reach the hooks one by one
		c.Harmless = text.Listed("exec spawn_agent send_input send_message followup_task resume_agent interrupt_agent close_agent "+
			"request_user_input request_user_input_async update_goal create_goal", strings.TrimPrefix(name, "collaboration"))
	}
	return c, dir
}

// commandLine returns the script of `bash -lc SCRIPT`, and any other program with its arguments quoted.
func commandLine(argv []string) string {
	if len(argv) == 3 && text.Listed("sh bash zsh dash", path.Base(argv[0])) && text.Listed("-c -lc", argv[1]) {
		return argv[2]
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = word
		if word == "" || strings.ContainsAny(word, " \t\n\"'\\$`&|;<>()*?[]{}#~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
