package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/rehearsal"
)

// clientSettings is an agent's settings files taken together.
type clientSettings struct {
	commands map[string]string
	// off is the setting that keeps the client from running any hook, or nil.
	off *installer.Switch
	// skipped has, by event, the file that keeps the client from running our hook.
	skipped map[string]string
	traps   []string
}

func readSettings(t installer.Target) clientSettings {
	all := clientSettings{commands: map[string]string{}, skipped: map[string]string{}}
	// Another file's handler stands in for one that is skipped, unless the hook is barred wherever it stands.
	spare, barred := map[string]bool{}, map[string]bool{}
	for _, file := range t.Loaded() {
		s, err := file.ReadSettings()
		if err != nil {
			all.traps = append(all.traps, fmt.Sprintf("%v; the client runs none of this file's hooks", err))
		}
		all.traps = append(all.traps, s.Traps...)
		if s.Switch != nil {
			all.off = s.Switch
		}
		for _, event := range s.Skipped {
			all.skipped[event] = s.Name
			barred[event] = barred[event] || s.Commands[event] == ""
		}
		for event := range s.Commands {
			spare[event] = spare[event] || !slices.Contains(s.Skipped, event)
		}
		for _, hook := range t.Agent.Hooks {
			if command := s.Commands[hook.Name]; command != "" && all.commands[hook.Name] != hook.Command() {
				all.commands[hook.Name] = command
			}
		}
	}
	maps.DeleteFunc(all.skipped, func(event, _ string) bool { return spare[event] && !barred[event] })
	if all.off != nil && all.off.Off {
		all.traps = append(all.traps, all.off.Fault())
	} else {
		all.off = nil
	}
	return all
}

// installedAgents names those that have any of the hooks, as --agent would.
func installedAgents(t installer.Target) string {
	var names []string
	for _, t.Agent = range installer.Agents() {
		if t.Installed() != nil {
			names = append(names, t.Agent.Name)
		}
	}
	return strings.Join(names, ",")
}

// reinstall returns the command that repairs the agent's hooks where they are.
func reinstall(t installer.Target) string { return commandFor("install", within(t, t.Installed())) }

// within moves a target of the project's to the scope that has its hooks, if that is another.
func within(t installer.Target, installed []installer.Scope) installer.Target {
	if installed != nil && !slices.Contains(installed, installer.Project) {
		t.Scope = installed[len(installed)-1]
	}
	return t
}

// examineAgent tests one agent's hooks. If any would not work, it returns what to do.
func examineAgent(ctx context.Context, r *statusReport, t installer.Target, stage *rehearsal.Stage) (cure string) {
	settings := readSettings(t)
	r.Warnings = append(r.Warnings, settings.traps...)
	files := t.Loaded()
	slices.SortStableFunc(files, func(a, b installer.Target) int { return cmp.Compare(a.Scope, b.Scope) })
	for _, file := range files {
		if !file.HasHooks() {
			continue
		}
		r.Settings = append(r.Settings, file.Short(file.SettingsPath()))
		if file.Approval() != "" && !slices.Contains(r.Notes, file.Approval()) {
			r.Notes = append(r.Notes, file.Approval())
		}
	}
	mend := ""
	for _, hook := range t.Agent.Hooks {
		if hook.Optional() && settings.commands[hook.Name] == "" {
			if t.Installed() != nil {
				r.Warnings = append(r.Warnings, "without the "+hook.Name+" hook, the commands in skills run unchecked; add it with: "+reinstall(t))
			}
			continue
		}
		h := hookStatus{Agent: t.Agent.Name, Event: hook.Name}
		program := installer.Executable(t.User.Bin, hook.Program())
		switch command := settings.commands[hook.Name]; {
		case settings.skipped[hook.Name] != "":
			h.Detail, mend = "the client skips it", "deal with the warning about "+settings.skipped[hook.Name]
		case command == "":
			h.Detail = "not installed"
		case command != hook.Command() && command != installer.OtherShim: // a repository's settings could hold anything, so it is not run
			h.Detail = "its command was edited or is from another build"
		case !disk.Exists(disk.OS{}, program):
			h.Detail = t.User.Short(program) + " is missing"
		default:
			h.Detail, h.OK = stage.Probe(ctx, t.Agent, hook)
			if !h.OK {
				h.Detail = "did not pass the test that it " + h.Detail
			}
		}
		r.Hooks = append(r.Hooks, h)
		if !h.OK {
			cure = cmp.Or(mend, reinstall(t))
		}
	}
	if settings.off != nil {
		cure = settings.off.Cure()
	}
	r.OK = r.OK && cure == ""
	return cure
}

// examineSubfolders says if a client started in a subfolder would miss hooks. It returns the cure, where the project has one.
func examineSubfolders(r *statusReport, t installer.Target) (cure string) {
	if t.Agent.Subfolder == "" || t.Installed() == nil || t.CoversSubfolders() {
		return ""
	}
	fault := t.Agent.Title + ", if started in a subfolder, skips the root's " + t.Short(t.SettingsPath())
	local, ok := t.ForSubfolders()
	if !ok {
		r.Notes = append(r.Notes, fault+" and runs no hook; "+t.Agent.Subfolder)
		return ""
	}
	name := local.Short(local.SettingsPath())
	r.Warnings = append(r.Warnings, fault+" and misses hooks; `enforce install` puts them in "+name+" too, which holds there")
	if _, err := local.AddHooks(); err != nil {
		return "mend " + name + ", and run `enforce install`"
	}
	return "enforce install"
}
