// Package tamper has the user confirm an agent's attempt to change the policy or switch enforce off,
// and an edit that would get around a private rule.
package tamper

import (
	"path"
	"slices"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
)

// maxSettings is the size past which a settings file is not examined.
const maxSettings = 4 << 20

// Check asks before a call that would change what enforce does.
func Check(e *event.Event, env *event.Env) event.Decision {
	d := judge(e, env)
	if d.Verdict == event.Pass {
		d = privateEdit(&e.Call, env)
	}
	if d.Verdict == event.Ask && !env.Client.Can(event.AsksUser, e) {
		return askThroughAgent(d, e, env)
	}
	return d
}

func judge(e *event.Event, env *event.Env) event.Decision {
	switch {
	case e.Call.Action == tool.Write:
		if e.Call.Patch != nil {
			return judgePatch(e.Call.Patch, env)
		}
		return judgeWrite(e.Call.Path, e.Call.Edits, env)
	case e.Call.CommandLine() != "":
		script := env.Script(e)
		for _, c := range script.Mutating {
			if verb := policyChangingVerb(c, env.Project.Config.Mode); verb != "" {
				line := "enforce " + env.Scrubber().Line(verb, 50)
				return ask(line, "this runs `"+line+"`, which changes what enforce guards against")
			}
		}
		for _, w := range script.Writes {
			if w.Path != "" && !w.Folder {
				if d := judgeWrite(w.Path, nil, env); d.Verdict != event.Pass {
					return d
				}
			}
		}
	}
	return event.Decision{}
}

func ask(subject, what privacy.Text) event.Decision {
	return event.Decision{
		Verdict: event.Ask, Check: "tamper", Subject: subject, Summary: what.String(),
		Reason: "enforce: " + what.String() + ". That is the user's decision.",
	}
}

func policyChangingVerb(c shell.Command, mode policy.Mode) string {
	verb := c.PolicyChange()
	if verb == "" {
		return ""
	}
	if to, ok := strings.CutPrefix(strings.ToLower(verb), "mode "); ok {
		// Switching the hooks on loosens nothing, unless it ends read-only mode.
		if policy.Mode(to) == mode || policy.Mode(to) == policy.On && mode != policy.ReadOnly {
			return ""
		}
	}
	return verb
}

func judgePatch(files []tool.PatchedFile, env *event.Env) (d event.Decision) {
	for _, f := range files {
		var edits func() []tool.Edit
		if !f.Deleted && f.MovedTo == "" {
			edits = func() []tool.Edit { return f.Edits }
		}
		d = judgeWrite(f.Path, edits, env)
		if d.Verdict == event.Pass && f.MovedTo != "" {
			d = judgeWrite(f.MovedTo, nil, env)
		}
		if d.Verdict != event.Pass {
			break
		}
	}
	return d
}

// judgeWrite judges a change to a file; edits is nil when it is not known what the change is.
func judgeWrite(file string, edits func() []tool.Edit, env *event.Env) event.Decision {
	for _, p := range slices.Compact([]string{disk.Clean(file), disk.Real(env.Files, file)}) {
		if isEnforceFile(p, env.Project) {
			name := env.Name(file)
			return ask(name, "this changes "+name+", which is part of enforce's policy or installation")
		}
		for _, settings := range agents.SettingsAt(p) {
			// Removing or moving a folder takes the settings with it.
			if (settings == p || edits == nil) && disablesHooks(settings, edits, env) {
				name := env.Name(file)
				return ask(name, "this change to "+name+" may switch enforce's hooks off")
			}
		}
	}
	return event.Decision{}
}

func isEnforceFile(file string, p *policy.Project) bool {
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

// isLoadedSettings reports whether the running client takes settings from the file, with which it could switch off the hooks in another.
func isLoadedSettings(file string, env *event.Env) bool {
	return env.Client.IsSettings(file) && isInHiddenFolder(file, env)
}

// isInHiddenFolder reports a file in a hidden folder of the user's home or of a checkout.
// A folder such as plugins/ is the project's source.
func isInHiddenFolder(file string, env *event.Env) bool {
	folder := disk.Parent(file)
	owner := disk.Parent(folder)
	return strings.HasPrefix(path.Base(folder), ".") && (owner == env.Project.User.Home || env.Project.IsCheckout(owner))
}

func isInProject(file string, env *event.Env) bool {
	_, inside := disk.Rel(env.Project.Root, file)
	return inside
}

func disablesHooks(file string, edits func() []tool.Edit, env *event.Env) bool {
	if agents.IsOpaqueSettings(file) && (isInHiddenFolder(file, env) || !isInProject(file, env)) {
		return true
	}
	before, _ := disk.ReadText(env.Files, file, maxSettings)
	if edits == nil {
		return agents.HookScore(before) > 0 || isLoadedSettings(file, env)
	}
	// As the client shows it to the agent. A patch takes the last line to have an end.
	after := strings.TrimSuffix(strings.ReplaceAll(before, "\r\n", "\n"), "\n") + "\n"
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
	return agents.HookScore(after) < agents.HookScore(before)
}
