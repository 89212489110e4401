// Package tamper has the user confirm an agent's attempt to change the policy or switch enforce off.
package tamper

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
)

// maxSettings is the size past which a settings file is not examined.
const maxSettings = 4 << 20

// Check asks before a call that would change what enforce does.
func Check(e *event.Event, env *event.Env) event.Decision {
	switch e.Call.Action {
	case tool.Write:
		return write(e.Call.Path, e.Call.Edits, env)
	case tool.Shell:
		script := env.Script(e)
		for _, c := range script.Acts {
			if verb := switchingVerb(c); verb != "" {
				return ask("enforce "+verb, "this runs `enforce "+verb+"`, which changes what enforce guards against")
			}
		}
		for _, w := range script.Writes {
			if w.Path != "" && !w.Folder {
				if d := write(w.Path, nil, env); d.Verdict != event.Pass {
					return d
				}
			}
		}
	default:
	}
	return event.Decision{}
}

func ask(subject, what string) event.Decision {
	return event.Decision{
		Verdict: event.Ask, Check: "tamper", Subject: subject, Summary: what,
		Reason: "enforce: " + what + ". That is the user's decision.",
	}
}

func switchingVerb(c shell.Command) string {
	if c.Name != "enforce" || len(c.Args) == 0 ||
		slices.ContainsFunc(c.Args, func(arg string) bool { return text.Listed("--dry-run -dry-run --help -help -h", arg) }) {
		return ""
	}
	switch verb := c.Args[0]; {
	case verb == "uninstall" || verb == "import":
		return verb
	case verb == "mode" && len(c.Args) > 1 && !text.Listed("on --json", c.Args[len(c.Args)-1]):
		return "mode " + text.Line(c.Args[len(c.Args)-1], 20)
	}
	return ""
}

// write judges a change to a file; edits is nil when it is not known what the change is.
func write(file string, edits func() []tool.Edit, env *event.Env) event.Decision {
	name := env.Name(file)
	for _, p := range slices.Compact([]string{disk.Clean(file), disk.Real(env.Files, file)}) {
		if ours(p, env.Project) {
			return ask(name, "this changes "+name+", which is part of enforce's policy or installation")
		}
		if disarms(p, edits, env) {
			return ask(name, "this change to "+name+" may switch enforce's hooks off")
		}
	}
	return event.Decision{}
}

func ours(file string, p *policy.Project) bool {
	for _, dir := range [...]string{p.User.Config, p.User.State, disk.Parent(p.User.Bin)} {
		if _, inside := disk.Rel(dir, file); inside {
			return true
		}
	}
	dir, name := path.Split(file)
	if path.Base(dir) != policy.Dir || !text.Listed(policy.NoiseFile+" "+policy.PrivateFile+" "+policy.ConfigFile+" *", name) {
		if name != policy.Dir {
			return false
		}
		dir = file
	}
	// Of this checkout or its main one, not a fixture that is named alike.
	root := disk.Parent(strings.TrimSuffix(dir, "/"))
	return p.IsCheckout(root)
}

func disarms(file string, edits func() []tool.Edit, env *event.Env) bool {
	if !env.Client.IsSettings(file) {
		// Removing or moving the folder takes the settings with it.
		inner := file + "/settings.json"
		return edits == nil && env.Client.IsSettings(inner) && disarms(inner, nil, env)
	}
	before, _ := disk.ReadText(env.Files, file, maxSettings)
	if edits == nil {
		owner := disk.Parent(disk.Parent(file))
		return env.Client.Armed(before) > 0 || owner == env.Project.User.Home || env.Project.IsCheckout(owner)
	}
	after := strings.ReplaceAll(before, "\r\n", "\n") // as the client shows it to the agent
	for _, edit := range edits() {
		switch {
		case edit.Whole:
			after = strings.TrimPrefix(edit.New, "\ufeff")
		case edit.All:
			after = strings.ReplaceAll(after, edit.Old, edit.New)
		default:
			after = strings.Replace(after, edit.Old, edit.New, 1)
		}
	}
	return env.Client.Armed(after) < env.Client.Armed(before)
}
