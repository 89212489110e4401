package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/pack"
	"enforce/internal/report"
	"enforce/internal/report/activity"
	"enforce/internal/saved"
	"enforce/internal/text"
	"enforce/policy"
)

func (a *app) contextPack() *ffcli.Command {
	fs := flags()
	r := &reportOptions{}
	budget := fs.Int("budget", pack.DefaultBudget, fmt.Sprintf("at most this many `TOKENS` (default %d)", pack.DefaultBudget))
	write := fs.Bool("write", false, "save the pack under .enforce/local/")
	dryRun := fs.Bool("dry-run", false, "with --write, print the diff and change nothing")
	asJSON := jsonFlag(fs, new(bool))
	sinceFlag(fs, &r.from, "")
	return &ffcli.Command{
		ShortUsage: "enforce context [FOLDER|WORD] [--budget TOKENS] [--write [--dry-run]] [--json]", FlagSet: fs,
		ShortHelp: "print a short map of the repository for an agent",
		LongHelp: "Gives the layout, the build and test commands, and the files that imports, recent commits and past sessions point to.\n" +
			"It covers the whole repository, a folder, or a word such as auth or frontend, and leaves out private files and noise.\n\n" +
			"Example: enforce context auth --budget 800",
		Exec: func(ctx context.Context, args []string) error {
			if *budget < pack.MinBudget || *budget > 1e6 {
				return usageError(fmt.Sprintf("--budget must be from %d to 1000000 tokens", pack.MinBudget))
			}
			project := a.project()
			subject, err := pack.ParseScope(project.Root, a.dir, strings.TrimSpace(strings.Join(args, " ")))
			if err != nil {
				return err
			}
			repo, err := pack.Open(ctx, project)
			if err != nil {
				return err
			}
			return runOnLogs(a, r, func(q report.Query) (*pack.Pack, error) {
				repo.Reads = activity.FileReads(q)
				return repo.Pack(ctx, q.Secrets(), subject, *budget)
			}, func(p *pack.Pack) error {
				switch {
				case *write:
					return a.savePack(project, p, *dryRun, *asJSON)
				case *asJSON:
					return a.json(p)
				}
				a.printf("%s", p.Markdown())
				return nil
			})
		},
	}
}

func (a *app) savePack(project *policy.Project, p *pack.Pack, dryRun, asJSON bool) error {
	t := installer.Target{Root: project.Root, User: project.User}
	name := policy.LocalDir + "/" + p.FileName()
	file := disk.Abs(t.Root, name)
	if disk.Real(disk.OS{}, file) != file {
		return fmt.Errorf("save the pack: %s leads through a link; remove the link first", name)
	}
	content := []byte(a.secrets().Scrub(p.Markdown()))
	change, err := t.Edit(file, func([]byte) ([]byte, error) { return content, nil }, "about "+text.Count(p.Tokens, "token"))
	if err == nil && !dryRun {
		err = saved.MakeLocal(t.Root)
	}
	if err != nil {
		return fmt.Errorf("save the pack: %w", err)
	}
	out := a.changeReporter(asJSON)
	changed, err := out.apply(t, dryRun, change)
	if err != nil {
		return err
	}
	if !changed {
		out.printf("%s is up to date.\n", name)
	}
	if asJSON {
		return a.json(p)
	}
	if !dryRun {
		a.printf("Next: start the agent with \"Read %s first\"\n", name)
	}
	return nil
}
