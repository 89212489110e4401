package cli

import (
	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/verbs"
)

// implementations has the flags, help and work of each row of [verbs.Groups], by its full name.
func (a *app) implementations() map[string]func() *ffcli.Command {
	return map[string]func() *ffcli.Command{
		"authorship":          a.authorship,
		"backtest":            a.backtest,
		"baton":               a.baton,
		"baton clear":         a.batonClear,
		"baton list":          a.batonList,
		"baton set":           a.batonSet,
		"blame":               a.blame,
		"changes":             a.changes,
		"check":               a.check,
		"completion":          a.completion,
		"context":             a.contextPack,
		"demo":                a.demo,
		"digest":              a.digest,
		"doctor":              a.doctor,
		"firewall":            a.firewall,
		"friction":            a.friction,
		"grep":                a.grep,
		"help":                a.helpVerb,
		"import":              a.importRules,
		"install":             a.install,
		"instructions":        a.instructions,
		"instructions ablate": a.instructionsAblate,
		"instructions apply":  a.instructionsApply,
		"instructions audit":  a.instructionsAudit,
		"log":                 a.log,
		"mcp":                 a.mcp,
		"mode":                a.mode,
		"rca":                 a.rca,
		"receipt":             a.receipt,
		"repair":              a.repair,
		"serve":               a.serve,
		"sessions":            a.sessions,
		"shield":              a.shield,
		"shield last":         a.shieldLast,
		"shield list":         a.shieldList,
		"shield search":       a.shieldSearch,
		"shield show":         a.shieldShow,
		"show":                a.show,
		"skill":               a.skill,
		"skill install":       a.skillInstall,
		"skill show":          a.skillShow,
		"skill uninstall":     a.skillUninstall,
		"snap":                a.snap,
		"stats":               a.stats,
		"status":              a.status,
		"tail":                a.tail,
		"uninstall":           a.uninstall,
		"usage":               a.usage,
		"version":             a.version,
		"watch":               a.watch,
	}
}

// root returns the command that has every verb under it.
func (a *app) root() *ffcli.Command {
	root := &ffcli.Command{
		Name: "enforce", ShortUsage: "enforce VERB [flags]", FlagSet: flags(),
		LongHelp: "Keeps a coding agent from wasting its context and your money.",
	}
	for _, group := range verbs.Groups() {
		root.Subcommands = append(root.Subcommands, a.commands("", group.Verbs)...)
	}
	return root
}

// commands builds those of some verbs. prefix is the name of their parent and a space, or "".
func (a *app) commands(prefix string, listed []verbs.Verb) (commands []*ffcli.Command) {
	if len(listed) == 0 {
		return nil
	}
	implementations := a.implementations()
	for _, verb := range listed {
		command := implementations[prefix+verb.Name]()
		command.Name = verb.Name
		command.Subcommands = a.commands(prefix+verb.Name+" ", verb.Subcommands)
		commands = append(commands, command)
	}
	return commands
}
