package cli

import (
	"context"
	"path"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/disk"
)

func (a *app) importRules() *ffcli.Command {
	var s targetFlags
	fs := flags()
	s.register(fs, false)
	private := fs.Bool("private", false, "add to the private rules, not the noise rules")
	return &ffcli.Command{
		ShortUsage: "enforce import FILE [--private] [--dry-run]", FlagSet: fs,
		ShortHelp: "add an ignore file's rules to the policy",
		LongHelp: "Appends the rules of a file in gitignore's syntax, or of getprismo's blocked-context.txt, after a backup.\n\n" +
			"Example: enforce import .claudeignore --dry-run",
		Exec: func(ctx context.Context, args []string) error {
			if len(args) != 1 {
				return usageError("name one file to import")
			}
			t, err := a.target(s)
			if err != nil {
				return err
			}
			file := disk.Abs(disk.Real(disk.OS{}, a.dir), args[0])
			change, err := t.Import(ctx, disk.Real(disk.OS{}, path.Dir(file))+"/"+path.Base(file), *private)
			if err != nil {
				return err
			}
			changed, err := a.apply(t, s.dryRun, change)
			if err == nil && !changed {
				a.printf("%s already covers every rule in %s.\n", change.Name, args[0])
			} else if err == nil && !s.dryRun {
				a.printf("Next: try a path with `enforce check PATH`\n")
			}
			return err
		},
	}
}
