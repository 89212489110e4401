// Package hooks is the runner that every hook executable shares: it reads an
// event, decodes it, runs the checks and writes their answer. It is the one
// place that fails open.
package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"enforce/hooks/agent"
	"enforce/hooks/event"
	_ "enforce/hooks/stack" // for a quicker start
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/policy"
	"enforce/state"
)

// Limits past which a call passes unjudged.
const (
	MaxInput = 32 << 20
	// Deadline is far above any real run, so that a loaded machine gets the same verdicts as an idle one.
	Deadline = 3 * time.Second
)

// Process is what a hook gets from the operating system.
type Process struct {
	// Agent is the hook's argument, which names the client; "" is Claude Code.
	Agent  string
	Stdin  io.Reader
	Stdout io.Writer
	Getenv func(string) string
	// Environ is the whole environment, in which secrets are looked for.
	Environ []string
	Getwd   func() (string, error)
	Files   disk.FS
	Now     func() time.Time
	// Source, if set, gives the event in place of Stdin.
	Source func(agent.Host) (agent.Adapter, *event.Event, error)
}

// System returns the process that is running.
func System() Process {
	p := Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Getenv: os.Getenv, Environ: os.Environ(), Getwd: os.Getwd,
		Files: new(disk.CachingFS), Now: time.Now,
	}
	if len(os.Args) > 1 {
		p.Agent = os.Args[1]
	}
	return p
}

// Main runs the checks as a hook for one kind of event, and exits 0 whatever happens.
func Main(kind event.Kind, checks ...event.Check) { MainIn(System(), kind, checks...) }

// MainIn is [Main] for a process whose event and answer take another way.
func MainIn(p Process, kind event.Kind, checks ...event.Check) {
	r := &hookRun{kind: kind, Process: p}
	time.AfterFunc(watchInterval, func() {
		fault := r.watch()
		time.AfterFunc(time.Second, func() { os.Exit(0) }) // in case logging hangs too
		r.logFault(fault)
		os.Exit(0)
	})
	r.run(checks)
	os.Exit(0)
}

// watchInterval is how often a slow run is checked.
const watchInterval = 100 * time.Millisecond

// watch returns when the run has to be ended, with the reason.
func (r *hookRun) watch() error {
	for range Deadline/watchInterval - 1 {
		if store := r.store.Load(); store != nil {
			if err := store.CheckRunaway(); err != nil {
				return err
			}
		}
		time.Sleep(watchInterval)
	}
	return fmt.Errorf("gave up after %v", Deadline)
}

// Run is [Main] without the deadline and the exit.
func Run(p Process, kind event.Kind, checks ...event.Check) {
	r := &hookRun{kind: kind, Process: p}
	r.run(checks)
	if r.store.Load() != nil {
		if err := r.store.Load().Close(); err != nil {
			r.logFault(err)
		}
	}
}

// hookRun is one run of a hook's executable.
type hookRun struct {
	Process
	kind event.Kind
	// These are also read by the watchdog.
	store    atomic.Pointer[state.Store]
	project  atomic.Pointer[policy.Project]
	scrubber atomic.Pointer[privacy.Scrubber]
}

func (r *hookRun) run(checks []event.Check) {
	defer func() {
		if p := recover(); p != nil {
			r.logFault(fmt.Errorf("panic: %v", p))
		}
	}()
	if err := r.answer(checks); err != nil {
		r.logFault(err)
	}
}

func (r *hookRun) receive() (agent.Adapter, *event.Event, error) {
	if r.Source != nil {
		return r.Source(r.host())
	}
	input, err := readEvent(r.Stdin)
	if err != nil {
		return nil, nil, err
	}
	return agents.Decode(r.Agent, input, r.kind, r.host())
}

func (r *hookRun) answer(checks []event.Check) error {
	client, e, err := r.receive()
	if err != nil || e == nil {
		return err
	}
	e.Time = r.Now()
	// The folder that the client started in comes first, so that a session keeps one state and one policy wherever it moves.
	project := r.open(cmp.Or(e.Project, e.Dir))
	if project.Config.Mode == policy.Off {
		return nil
	}
	// A call waits for its verdict, which must not depend on history. Afterwards a lost update matters more.
	lockTimeout := 400 * time.Millisecond
	if r.kind == event.BeforeTool {
		lockTimeout = 100 * time.Millisecond
	}
	r.store.Store(state.Open(project.StateDir, e.Time, lockTimeout))
	env := &event.Env{
		Project: project, Files: r.Files, Client: client, State: r.store.Load(), Live: project.Config.Mode.Acts(),
		Getenv: r.Getenv, Environ: r.Environ, Current: e,
	}
	// Each copy of a call that has yet to run gets its verdict.
	if r.kind != event.BeforeTool && env.Repeated(e) {
		return env.State.Save()
	}
	decision, stateless := decide(e, env, checks)
	send := func(d event.Decision) (err error) {
		if reply := client.Encode(e, d); len(reply) > 0 && env.Live {
			_, err = r.Stdout.Write(reply)
		}
		return err
	}
	if decision.NeedsState {
		err = env.State.Save()
		if err != nil || project.StateDir == "" {
			decision = stateless
		}
		err = errors.Join(err, send(decision))
	} else { // the answer goes out first, in case the state is what hangs
		err = errors.Join(send(decision), env.State.Save())
	}
	r.scrubber.Store(env.Secrets)
	return errors.Join(errors.Join(env.Faults...), err)
}

// Decide runs the checks in order, up to the first denial, logs what each
// decides and returns their joint answer. A check that panics has no objection.
func Decide(e *event.Event, env *event.Env, checks ...event.Check) event.Decision {
	all, _ := decide(e, env, checks)
	return all
}

// decide also returns the part of the answer that holds if the state cannot be saved.
func decide(e *event.Event, env *event.Env, checks []event.Check) (all, stateless event.Decision) {
	for _, check := range checks {
		d := runRecovering(check, e, env)
		if d.Reason+d.Advice+d.Notice != "" { // these quote files, errors and what was stored long ago
			scrubber := env.Scrubber()
			d.Reason = scrubber.Mask(d.Reason)
			d.Advice = scrubber.Mask(d.Advice)
			d.Notice = scrubber.Mask(d.Notice)
		}
		if d.Action() != "" && d.Check != "" && !env.Repeated(e) {
			env.State.Log(state.LogEntry{
				Time: e.Time, Session: e.Thread.Session, Agent: e.Thread.Agent, Event: string(e.Kind),
				Check: d.Check, Action: d.Action(), Audit: env.Project.Config.Mode == policy.Audit,
				Subject: d.Subject, Detail: env.Scrubber().Line(cmp.Or(d.Summary, d.Reason, d.Advice), 240),
				Spared: d.Spared, Added: d.Added(), Source: env.Scrubber().Scrub(d.Source),
			})
		}
		all.Merge(d)
		if !d.NeedsState {
			stateless.Merge(d)
		}
		// A prompt that is held only in the log still reaches the agent, so the other checks need it.
		if d.Verdict == event.Deny && (env.Live || e.Kind != event.Prompt) {
			break
		}
	}
	return all, stateless
}

func runRecovering(check event.Check, e *event.Event, env *event.Env) event.Decision {
	defer func() {
		if p := recover(); p != nil {
			env.Faults = append(env.Faults, fmt.Errorf("panic: %v", p))
		}
	}()
	return check(e, env)
}

func (r *hookRun) open(dir string) *policy.Project {
	project := policy.Open(r.Files, dir, r.Getenv)
	r.project.Store(project)
	return project
}

func (r *hookRun) host() agent.Host {
	return agent.Host{Getenv: r.Getenv, Getwd: r.Getwd, Files: r.Files}
}

func (r *hookRun) logFault(fault error) {
	defer func() { _ = recover() }()
	project := r.project.Load()
	if project == nil {
		project = r.open(agents.StartDir(r.Agent, r.host()))
	}
	if project.Config.Mode == policy.Off {
		return
	}
	scrubber := r.scrubber.Load()
	if scrubber == nil { // the project's files may be what is at fault, so none is read
		scrubber = privacy.Remembered(project)
	}
	_ = state.LogFault(project.StateDir, r.Now(), string(r.kind), scrubber.Line(fault.Error(), 400)) // there is nowhere left to report to
}
