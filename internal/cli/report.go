package cli

import (
	"context"
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
)

// reportOptions is the flags that every report takes, and how its verb runs it.
type reportOptions struct {
	all, asJSON bool
	from        sinceValue
	agent       string
	// readOnly is for a report that promises to write no file, not even the cache.
	readOnly bool
	// printsOwnJSON is for one that prints its JSON itself.
	printsOwnJSON bool
}

// reportFlags registers them. span is the default of --since, or "" for all time.
func reportFlags(span string) (*flag.FlagSet, *reportOptions) {
	fs, r := reportFlagsWithoutAgent(span)
	logAgentFlag(fs, &r.agent)
	return fs, r
}

// reportFlagsWithoutAgent registers all but --agent.
func reportFlagsWithoutAgent(span string) (*flag.FlagSet, *reportOptions) {
	fs := flags()
	r := &reportOptions{}
	sinceFlag(fs, &r.from, span)
	fs.BoolVar(&r.all, "all", false, "cover every project")
	jsonFlag(fs, &r.asJSON)
	return fs, r
}

// agents reads --agent, which is one name or several with commas. A variant's sessions count as its agent's.
func (r *reportOptions) agents() ([]privacy.Text, error) {
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(r.agent), ",", " "))
	for i, name := range names {
		names[i] = agents.BaseName(name)
	}
	for _, name := range names {
		if name == "all" {
			return nil, nil
		} else if !slices.Contains(agentNames(), name) {
			return nil, usageError(fmt.Sprintf("there is no agent %q; want one of %s", name, strings.Join(agentNames(), ", ")))
		}
	}
	var chosen []privacy.Text
	for _, agent := range session.Agents() {
		if slices.Contains(names, agent.Name.String()) {
			chosen = append(chosen, agent.Name)
		}
	}
	return chosen, nil
}

// runReport makes a report and prints it as JSON, or else through show. All of its text is [privacy.Text].
func runReport[T any](a *app, r *reportOptions, build func(report.Query) (T, error), show func(T) error) error {
	made, err := fromLogs(a, r, build)
	if err != nil {
		return err
	}
	a.verbatim = true
	if r.asJSON && !r.printsOwnJSON {
		return a.reportJSON(made)
	}
	return show(made)
}

// runOnLogs is [runReport] for a result that has other text too, and so is scrubbed as it is printed.
func runOnLogs[T any](a *app, r *reportOptions, build func(report.Query) (T, error), show func(T) error) error {
	made, err := fromLogs(a, r, build)
	if err != nil {
		return err
	}
	return printResult(a, r.asJSON, made, show)
}

// fromLogs opens the agents' logs, and returns what build makes of them.
func fromLogs[T any](a *app, r *reportOptions, build func(report.Query) (T, error)) (made T, err error) {
	agents, err := r.agents()
	if err != nil {
		return made, err
	}
	// Reading keeps little, so the collector would run all the time. Untouched, this takes no memory, and makes it wait.
	defer runtime.KeepAlive(make([]byte, 24<<20))
	open := session.Open
	if r.readOnly {
		open = session.OpenReadOnly
	}
	a.scrubbers.ReadOnly = r.readOnly || a.dryRun
	h, err := open(a.scrubbers)
	if err != nil {
		return made, err
	}
	list, err := prices.Load(disk.OS{}, h.User.Config)
	if err != nil {
		return made, err
	}
	finish := a.showProgress(h)
	made, err = build(report.Query{History: h, Prices: list, Project: h.Tree(a.dir), All: r.all, Since: r.from.Time, Agents: agents})
	finish()
	a.warnOfEach(h.Problems())
	return made, err
}

func (a *app) warnOfEach(problems []error) {
	for _, problem := range problems {
		a.warn("%s", a.secrets().Line(problem.Error(), 1000))
	}
}

// allSessionsReport is the Exec of a report on all the sessions that the flags cover.
func allSessionsReport[T any](a *app, r *reportOptions, build func(report.Query) T, show func(T) error) execFunc {
	return withoutOperands(func(context.Context) error {
		return runReport(a, r, func(q report.Query) (T, error) { return build(q), nil }, show)
	})
}

// sessionReport is the Exec of a report on the session that its operand names.
func sessionReport[T any](a *app, r *reportOptions, build func(report.Query, *session.Session) T, show func(T) error) execFunc {
	return func(_ context.Context, args []string) error {
		if err := noOperands(args[min(len(args), 1):]); err != nil {
			return err
		}
		return runReport(a, r, func(q report.Query) (made T, err error) {
			s, err := q.Session(strings.TrimSpace(strings.Join(args, "")))
			if err != nil {
				return made, err
			}
			return build(q, s), nil
		}, show)
	}
}

func (a *app) footer(f report.Footer) error {
	a.printf("\n")
	for _, note := range f.Caveats() {
		a.printf("%s\n", note)
	}
	a.printf("Next: %s\n", f.Next)
	return nil
}

// footerToStderr prints the caveats to stderr, for output that is to be pasted or piped.
func (a *app) footerToStderr(f report.Footer) {
	for _, note := range f.Caveats() {
		fmt.Fprintln(a.Stderr, "enforce:", note)
	}
}

func (a *app) sessionHeading(s report.SessionRef) {
	a.printf("Session %s (%s) in %s, started %s\n", s.Short, s.Agent, s.Project, report.Minute(s.Start))
}

// exclusiveWithJSON refuses a command line that asks for two forms of output.
func exclusiveWithJSON(r *reportOptions, other *bool, name string, exec execFunc) execFunc {
	return func(ctx context.Context, args []string) error {
		if r.asJSON && *other {
			return usageError("give --json or --" + name + ", not both")
		}
		return exec(ctx, args)
	}
}
