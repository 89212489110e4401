package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"
	"golang.org/x/term"

	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/report/hooklog"
	"enforce/internal/report/live"
	"enforce/state"
)

// keptDecisions is how many of a project's are kept to choose from.
const keptDecisions = 100

// watching is a view of the active sessions that can be brought up to date.
type watching struct {
	*app
	query   report.Query
	watcher live.Watcher
	// span is how long a session counts as active.
	span   time.Duration
	search relisting
	peeker state.Peeker
}

func (a *app) watch() *ffcli.Command {
	fs, r := reportFlags("30m")
	once := fs.Bool("once", false, "print the view once")
	rescue := fs.Bool("rescue", false, "print a prompt for a session that is stuck: ID, or the one that most needs it")
	return &ffcli.Command{
		ShortUsage: "enforce watch [--once | --json | --rescue [ID]]", FlagSet: fs,
		ShortHelp: "follow the active sessions as they run",
		LongHelp: "Shows each one's context, cost, loops and floods, the hooks' latest decisions, files that two agents\n" +
			"edit, and the one thing to do now. q ends it.\n\nExample: enforce watch --since 2h",
		Exec: onlyOne(r, rescue, "rescue", func(ctx context.Context, args []string) error {
			w := &watching{app: a}
			if *rescue {
				return w.rescue(r, args)
			}
			if err := noOperands(args); err != nil {
				return err
			}
			return runReport(a, r, func(q report.Query) (live.Snapshot, error) { return w.start(q), nil }, func(view live.Snapshot) error {
				screen, ok := a.Stdout.(*os.File)
				ok = ok && term.IsTerminal(int(screen.Fd()))
				if ok && !*once && a.Getenv("TERM") != "dumb" {
					return w.live(ctx, screen)
				}
				width := 120
				if ok {
					width, _ = screenSize(screen)
				}
				a.printf("%s\n", strings.Join(drawWatch(view, width, time.Now()), "\n"))
				return nil
			})
		}),
	}
}

func (w *watching) start(q report.Query) live.Snapshot {
	w.query, w.span, w.search = q, time.Since(q.Since), newRelisting()
	return w.look()
}

func (w *watching) look() live.Snapshot {
	w.search.refresh(&w.query)
	project := w.project()
	dirs, _ := stateDirs(project, w.query.All) // the sessions are worth seeing without the decisions
	w.query.Since = time.Now().Add(-w.span)
	var decisions []hooklog.StoredEntry
	for _, dir := range dirs {
		for _, e := range w.peeker.Latest([]string{dir}, keptDecisions) {
			decisions = append(decisions, hooklog.StoredEntry{Dir: dir, Entry: e})
		}
	}
	slices.SortStableFunc(decisions, func(a, b hooklog.StoredEntry) int { return a.Time.Compare(b.Time) })
	return w.watcher.Look(w.query, project.Config, decisions)
}

func (w *watching) rescue(r *reporting, args []string) error {
	if err := noOperands(args[min(len(args), 1):]); err != nil {
		return err
	}
	return runReport(w.app, r, func(q report.Query) (rca explain.RCA, err error) {
		if len(args) == 0 {
			view := w.start(q)
			if len(view.Sessions) == 0 {
				return rca, errors.New("no session is active; for an earlier one, run `enforce rca --prompt`")
			}
			args = []string{view.Sessions[0].Session.ID.String()}
		}
		s, err := q.History.Find(args[0])
		if err != nil {
			return rca, err
		}
		return explain.NewRCA(q, s), nil
	}, func(rca explain.RCA) error {
		w.printf("%s", rca.Recovery)
		w.asideFooter(rca.Footer)
		return nil
	})
}

func screenSize(screen *os.File) (width, height int) {
	width, height, err := term.GetSize(int(screen.Fd()))
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return width, height
}

// live redraws the view each second in which it has changed, until the user ends it.
func (w *watching) live(ctx context.Context, screen *os.File) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	w.query.History.Progress = nil // it would write over the view
	if keys, ok := w.Stdin.(*os.File); ok && term.IsTerminal(int(keys.Fd())) {
		before, err := term.MakeRaw(int(keys.Fd()))
		if err != nil {
			return err
		}
		defer term.Restore(int(keys.Fd()), before)
		go func() {
			defer stop()
			for r := bufio.NewReader(keys); ; {
				if key, err := r.ReadByte(); err != nil || strings.IndexByte("qQ\x03\x04", key) >= 0 {
					return
				}
			}
		}()
	}
	// The other screen, with no cursor, and no wrapping of a line whose characters are wider than they were counted.
	fmt.Fprint(screen, "\x1b[?1049h\x1b[?25l\x1b[?7l")
	defer fmt.Fprint(screen, "\x1b[?7h\x1b[?25h\x1b[?1049l")
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var shown string
	var size [2]int
	for {
		width, height := screenSize(screen)
		lines := drawWatch(w.look(), width, time.Now())
		if len(lines) > height {
			lines = append(lines[:max(height-1, 1)], "…")[:height]
		}
		if frame := "\x1b[H\x1b[K" + strings.Join(lines, "\r\n\x1b[K"); frame != shown || size != [2]int{width, height} {
			shown, size = frame, [2]int{width, height}
			if len(lines) < height {
				frame += "\r\n\x1b[J"
			}
			fmt.Fprint(screen, frame)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
	}
}
