package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/dashboard"
	"enforce/internal/disk"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/hooklog"
	"enforce/internal/session"
	"enforce/internal/text"
)

func (a *app) serve() *ffcli.Command {
	fs, r := reportFlags("")
	var dir string
	var port uint64
	fs.Func("export", "write the pages into the folder `DIR` instead", func(value string) error {
		dir = value
		if strings.TrimSpace(dir) == "" {
			return errors.New("want a folder")
		}
		return nil
	})
	fs.Func("port", "listen on this `PORT` (default any that is free)", func(value string) (err error) {
		port, err = strconv.ParseUint(value, 10, 16)
		if err != nil {
			return errors.New("want a number up to 65535")
		}
		return nil
	})
	return &ffcli.Command{
		ShortUsage: "enforce serve [--port PORT | --export DIR] [flags]", FlagSet: fs,
		ShortHelp: "show the reports in a browser",
		LongHelp: "Serves a dashboard of spend, sessions, written files, friction and the hooks' decisions, on this\n" +
			"machine only. Open the URL that it prints; Ctrl-C ends it.\n\nExample: enforce serve --all --since 30d",
		Exec: withoutOperands(func(ctx context.Context) error {
			switch {
			case dir == "":
				return a.serveDashboard(ctx, r, int(port))
			case port != 0:
				return usageError("give --port or --export, not both")
			}
			return a.exportDashboard(ctx, r, dir)
		}),
	}
}

func (a *app) serveDashboard(ctx context.Context, r *reportOptions, port int) error {
	q, err := fromLogs(a, r, func(q report.Query) (report.Query, error) { return q, nil })
	if err != nil {
		return err
	}
	source := dashboard.Source{
		Query:   func() (report.Query, error) { return a.refreshed(q) },
		Log:     func() (hooklog.StoredLog, error) { return a.hookLog(r.all) },
		Secrets: func() *privacy.Scrubber { return a.newScrubbers().Of(q.Project) },
	}
	server, err := dashboard.Listen(ctx, source, port)
	if err != nil {
		return fmt.Errorf("%w; give another --port, or none", err)
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	if r.asJSON {
		err = encodeUnscrubbed(a.Stdout, struct { // its token must arrive whole
			URL string `json:"url"`
		}{server.URL()})
	} else {
		_, err = fmt.Fprintln(a.Stdout, server.URL())
		fmt.Fprintln(a.Stderr, "Open that in a browser. Anyone on this machine who has it can read the pages. Ctrl-C ends the server.")
	}
	if err != nil { // no one could learn the token
		return err
	}
	finish := a.showProgress(q.History)
	go func() {
		defer finish()
		server.Prepare(q)
	}()
	return server.Serve(ctx)
}

// newScrubbers are for one page, so that it masks what is secret when it is drawn.
func (a *app) newScrubbers() *session.Scrubbers {
	return &session.Scrubbers{Getenv: a.Getenv, Environ: a.Environ}
}

// refreshed returns the query with the logs, the prices and the secrets as they are now.
func (a *app) refreshed(q report.Query) (_ report.Query, err error) {
	q.History, err = session.Open(a.newScrubbers())
	if err == nil {
		q.Prices, err = prices.Load(disk.OS{}, q.History.User.Config)
	}
	return q, err
}

func (a *app) exportDashboard(ctx context.Context, r *reportOptions, dir string) error {
	return runReport(a, r, func(q report.Query) (dashboard.Exported, error) {
		ctx, stop := untilInterrupted(ctx)
		defer stop()
		context.AfterFunc(ctx, stop)                          // a report is finished first, which a second signal does not wait for
		if rest, ok := strings.CutPrefix(dir+"/", "~/"); ok { // a shell leaves it so after "--export="
			dir = q.History.User.Home + "/" + rest
		}
		readLog := func() (hooklog.StoredLog, error) { return a.hookLog(r.all) }
		return dashboard.Export(ctx, q, readLog, disk.Real(disk.OS{}, disk.Abs(a.dir, dir)))
	}, func(e dashboard.Exported) error {
		a.printf("Wrote %s", text.Count(e.Pages, "page"))
		if e.Removed > 0 {
			a.printf(", and removed %d of an earlier export", e.Removed)
		}
		a.printf(". They hold your prompts and code, so look before you share them.\nNext: open %s\n", e.Index)
		return nil
	})
}
