package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/peterbourgon/ff/v3/ffcli"
	"golang.org/x/term"

	"enforce/internal/report"
	"enforce/internal/report/explain"
	"enforce/internal/report/live"
)

func (a *app) watch() *ffcli.Command {
	fs, r := reportFlags("30m")
	once := fs.Bool("once", false, "print the view once")
	rescue := fs.Bool("rescue", false, "print a prompt for a session that is stuck: ID, or the one that most needs it")
	return &ffcli.Command{
		ShortUsage: "enforce watch [--once | --json | --rescue [ID]]", FlagSet: fs,
		ShortHelp: "follow the active sessions as they run",
		LongHelp: "Shows each one's context, cost, loops and floods, the hooks' latest decisions, files that two agents\n" +
			"edit, and the one thing to do now. q ends it.\n\nExample: enforce watch --since 2h",
		Exec: exclusiveWithJSON(r, rescue, "rescue", func(ctx context.Context, args []string) error {
			if *rescue {
				return a.printRescuePrompt(r, args)
			}
			if err := noOperands(args); err != nil {
				return err
			}
			var monitor *live.Monitor
			first := func(q report.Query) (live.Snapshot, error) {
				monitor = live.NewMonitor(q)
				view := monitor.Snapshot(a.project())
				q.History.Progress = nil // from now on it would write over the view
				return view, nil
			}
			return runReport(a, r, first, func(view live.Snapshot) error {
				screen := asTerminal(a.Stdout)
				if screen != nil && !*once && a.Getenv("TERM") != "dumb" {
					return a.keepRedrawing(ctx, screen, monitor)
				}
				width := 120
				if screen != nil {
					width, _ = screenSize(screen)
				}
				a.printf("%s\n", strings.Join(drawWatch(view, width, time.Now()), "\n"))
				return nil
			})
		}),
	}
}

func (a *app) printRescuePrompt(r *reportOptions, args []string) error {
	if err := noOperands(args[min(len(args), 1):]); err != nil {
		return err
	}
	return runReport(a, r, func(q report.Query) (rca explain.RCA, err error) {
		if len(args) == 0 {
			view := live.NewMonitor(q).Snapshot(a.project())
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
		a.printf("%s", rca.Recovery)
		a.footerToStderr(rca.Footer)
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

// keepRedrawing draws the view each second in which it has changed, until the user ends it.
func (a *app) keepRedrawing(ctx context.Context, screen *os.File, monitor *live.Monitor) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	if keys := asTerminal(a.Stdin); keys != nil {
		before, err := term.MakeRaw(int(keys.Fd()))
		if err != nil {
			return err
		}
		defer term.Restore(int(keys.Fd()), before)
		go func() {
			defer stop()
			waitForQuitKey(keys)
		}()
	}
	// The other screen, with no cursor, and no wrapping of a line whose characters are wider than they were counted.
	fmt.Fprint(screen, "\x1b[?1049h\x1b[?25l\x1b[?7l")
	defer fmt.Fprint(screen, "\x1b[?7h\x1b[?25h\x1b[?1049l")
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var lastFrame string
	var size [2]int
	for {
		width, height := screenSize(screen)
		lines := drawWatch(monitor.Snapshot(a.project()), width, time.Now())
		if len(lines) > height {
			lines = append(lines[:max(height-1, 1)], "…")[:height]
		}
		frame := "\x1b[H\x1b[K" + strings.Join(lines, "\r\n\x1b[K")
		if frame != lastFrame || size != [2]int{width, height} {
			lastFrame = frame
			size = [2]int{width, height}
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

// waitForQuitKey returns at q, Ctrl-C, Ctrl-D or the end of the input.
func waitForQuitKey(keys *os.File) {
	r := bufio.NewReader(keys)
	for {
		key, err := r.ReadByte()
		if err != nil || strings.IndexByte("qQ\x03\x04", key) >= 0 {
			return
		}
	}
}
