package cli

import (
	"context"
	"runtime"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/version"
)

func (a *app) version() *ffcli.Command {
	return &ffcli.Command{
		ShortUsage: "enforce version", FlagSet: flags(),
		ShortHelp: "say which build this is",
		LongHelp: "Prints the version, the platform and the Go that built it. `enforce status` tells whether\n" +
			"the installed hooks are from the same build.\n\nExample: enforce version",
		Exec: withoutOperands(func(context.Context) error {
			a.verbatim = true
			a.printf("enforce %s (%s/%s, %s)\n", version.Current(), runtime.GOOS, runtime.GOARCH, runtime.Version())
			return nil
		}),
	}
}
