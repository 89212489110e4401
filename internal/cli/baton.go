package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/baton"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/setup"
	"enforce/internal/text"
	"enforce/policy"
)

func (a *app) baton() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce baton set TEXT | list | clear", FlagSet: flags(),
		ShortHelp: "leave a note for the next session",
		LongHelp: "The note heads `enforce snap`, and the hooks give it to each new session until it is cleared.\n\n" +
			"Example: enforce baton set 'Tax is done. Next: rounding in src/cart.ts'",
	}
}

func (a *app) batonSet() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce baton set TEXT | -", FlagSet: flags(),
		ShortHelp: "replace this checkout's note; the one before stays in the list",
		LongHelp: fmt.Sprintf("Takes up to %d bytes, from the arguments or else from standard input. Secrets are redacted.\n", baton.MaxBytes) +
			"Put -- before a note that starts with a dash.\n\nExample: enforce baton set - <handoff.md",
		Exec: func(_ context.Context, args []string) error {
			typed, err := a.batonText(args)
			if err != nil {
				return err
			}
			project := a.project()
			note, err := baton.Set(project, typed, time.Now(), a.secrets())
			if err != nil {
				return fmt.Errorf("set the baton: %w", err)
			}
			a.printf("The baton is set for %s.\n", project.User.Short(note.Root))
			if n := strings.Count(note.Text.String(), privacy.Redacted) - strings.Count(typed, privacy.Redacted); n > 0 {
				a.printf("It was saved with %s redacted.\n", text.Count(n, "secret"))
			}
			a.printf("%s\n", a.batonNextStep(project))
			return nil
		},
	}
}

func (a *app) batonText(args []string) (string, error) {
	if len(args) == 0 && asTerminal(a.Stdin) != nil {
		return "", usageError("give the note, or - to read it from standard input")
	}
	if len(args) > 0 && !slices.Equal(args, []string{"-"}) {
		return strings.Join(args, " "), nil
	}
	const maxInput = 64 << 10 // leaves room for UTF-16 and colour
	raw, err := io.ReadAll(io.LimitReader(a.Stdin, maxInput+1))
	if err != nil {
		return "", fmt.Errorf("read the note: %w", err)
	}
	if len(raw) > maxInput {
		return "", fmt.Errorf("the note is far over the limit of %d bytes; keep it in a file, and name that", baton.MaxBytes)
	}
	return disk.Decode(string(raw))
}

// batonNextStep says whether the hooks will pass the note on.
func (a *app) batonNextStep(project *policy.Project) string {
	const next = "Next: have new sessions get it too, with "
	if t, err := a.target(targetFlags{}); err == nil && setup.InstalledAgents(t) == "" {
		return "It heads `enforce snap`. " + next + "`enforce install`"
	}
	if mode := project.Config.Mode; !mode.Acts() {
		return "The mode is " + string(mode) + ", so it only heads `enforce snap`. " + next + "`enforce mode on`"
	}
	return "Each new session here gets it, until `enforce baton clear`."
}

func (a *app) batonClear() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce baton clear", FlagSet: flags(),
		ShortHelp: "give new sessions here no note; it stays in the list",
		LongHelp:  "Ends the note for this checkout. Other worktrees keep their own.\n\nExample: enforce baton clear",
		Exec: withoutOperands(func(context.Context) error {
			project := a.project()
			note, unreadable := baton.Current(disk.OS{}, project, a.dir, a.secrets)
			if note.Text == "" && unreadable == nil {
				a.printf("There is no baton for %s.\n", project.User.Short(project.Root))
				return nil
			}
			if err := baton.Clear(project, time.Now()); err != nil {
				return fmt.Errorf("clear the baton: %w", err)
			}
			a.printf("The baton is cleared for %s.\n", project.User.Short(project.Root))
			if unreadable == nil && note.Root != project.Root {
				a.printf("It still stands in %s, where it was set.\n", project.User.Short(note.Root))
			}
			return nil
		}),
	}
}

func (a *app) batonList() *ffcli.Command {
	fs := flags()
	all := fs.Bool("all", false, "print the notes that were replaced or cleared too")
	asJSON := jsonFlag(fs, new(bool))
	return &ffcli.Command{
		ShortUsage: "enforce baton list [--all] [--json]", FlagSet: fs,
		ShortHelp: "print the note, and those of the project's other checkouts",
		LongHelp:  "Prints the standing notes, with their age.\n\nExample: enforce baton list --all",
		Exec: withoutOperands(func(context.Context) error {
			project := a.project()
			b, err := baton.Overview(project, a.dir, a.secrets())
			if errors.Is(err, policy.ErrNoHome) {
				return err
			}
			if *asJSON {
				return errors.Join(err, a.json(b))
			}
			a.printBatons(project, b, *all)
			return err
		}),
	}
}

func (a *app) printBatons(project *policy.Project, b baton.Listing, all bool) {
	show := func(title string, notes ...baton.Note) {
		for _, n := range notes {
			a.printf("%s, set %s (%s) in %s:\n  %s\n", title, n.Age(time.Now()), report.Minute(n.Time),
				project.User.Short(n.Root), strings.ReplaceAll(n.Text.String(), "\n", "\n  "))
		}
	}
	if b.Current == nil {
		a.printf("There is no baton for %s.\n", project.User.Short(project.Root))
	} else {
		show("The baton", *b.Current)
	}
	show("\nAnother checkout's", b.Elsewhere...)
	if all {
		show("\nEarlier", b.Earlier...)
	} else if len(b.Earlier) > 0 {
		a.printf("\nNext: see %s with `enforce baton list --all`\n", text.Count(len(b.Earlier), "earlier note"))
	}
}
