package cli

import (
	"context"
	"embed"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/repair"
	"enforce/policy"
)

// The scripts know no verb or flag. They ask the executable, so they never go out of date.
//
//go:embed completions
var completions embed.FS

const shells = "bash zsh fish powershell"

func (a *app) completion() *ffcli.Command {
	fs := flags()
	offer := fs.Bool("offer", false, "list what can complete the last of the words after --, as the scripts ask")
	return &ffcli.Command{
		ShortUsage: "enforce completion bash | zsh | fish | powershell", FlagSet: fs,
		ShortHelp: "print a shell's script for completing verbs and flags",
		LongHelp: "In ~/.bashrc:                   eval \"$(enforce completion bash)\"\n" +
			"In ~/.zshrc, after compinit:    eval \"$(enforce completion zsh)\"\n" +
			"In fish's config.fish:          enforce completion fish | source\n" +
			"In PowerShell's $PROFILE:       enforce completion powershell | Out-String | iex\n\n" +
			"Example: enforce completion zsh > _enforce",
		Exec: func(_ context.Context, args []string) error {
			a.verbatim = true
			switch {
			case len(args) > 0 && *offer:
				for _, c := range complete(a.root(), args[:len(args)-1], strings.TrimSpace(args[len(args)-1])) {
					a.printf("%s\t%s\n", c.word, c.meaning)
				}
				return nil
			case len(args) != 1:
				return usageError("name one shell of: " + shells)
			}
			script, err := completions.ReadFile("completions/enforce." + strings.Replace(args[0], "powershell", "ps1", 1))
			if err != nil {
				return usageError(fmt.Sprintf("there is no script for %q; name one shell of: %s", args[0], shells))
			}
			_, err = a.Stdout.Write(script)
			return err
		},
	}
}

// completionWord is a word that the shell can offer, with what it means.
type completionWord struct{ word, meaning string }

// complete returns what a word that is being typed can become. With nothing, the shell offers files.
func complete(cmd *ffcli.Command, before []string, typed string) []completionWord {
	if len(before) > 0 && before[0] == "help" {
		before = before[1:]
	}
	cmd, name, rest := findCommand(cmd, before)
	var choices []completionWord
	add := func(prefix string, words []string) {
		for _, word := range words {
			choices = append(choices, completionWord{word: prefix + word})
		}
	}
	last := pendingFlag(cmd.FlagSet, rest)
	switch {
	case slices.Contains(rest, "--"):
	case last != nil && last.Name == "agent":
		add(typed[:strings.LastIndexByte(typed, ',')+1], agentChoices(last))
	case last != nil:
	case strings.HasPrefix(typed, "-"):
		cmd.FlagSet.VisitAll(func(f *flag.Flag) {
			_, usage := flag.UnquoteUsage(f)
			choices = append(choices, completionWord{dashedName(f), usage})
		})
		choices = append(choices, completionWord{"--help", "show the flags and an example"})
	case len(rest) == 0 && cmd.Subcommands != nil:
		for _, sub := range cmd.Subcommands {
			choices = append(choices, completionWord{sub.Name, sub.ShortHelp})
		}
	case name == "enforce mode":
		add("", []string{string(policy.On), string(policy.ReadOnly), string(policy.Audit), string(policy.Off)})
	case name == "enforce repair":
		add("", append(repair.Names(), "auto"))
	case name == "enforce completion":
		add("", strings.Fields(shells))
	}
	return slices.DeleteFunc(choices, func(c completionWord) bool { return !strings.HasPrefix(c.word, typed) })
}

// pendingFlag returns the flag whose value comes after args, or nil.
func pendingFlag(fs *flag.FlagSet, args []string) *flag.Flag {
	if len(args) == 0 || !strings.HasPrefix(args[len(args)-1], "-") {
		return nil
	}
	return valueFlag(fs, args[len(args)-1])
}
