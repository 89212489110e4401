//go:build linux

package soak

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"enforce/hooks"
	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/hooktest"
	"enforce/policy"
)

const (
	atOnce = 16
	// never is a wait before the kill that only a hook which hangs would see the end of.
	never  = time.Minute
	secret = "KEY=placeholder-value"
)

type fields = hooktest.Fields

// soakProject is a project that hooks are run in.
type soakProject struct {
	*hooktest.ScratchProject
	calls, loops int
}

func newSite(shop *hooktest.ScratchProject) *soakProject {
	shop.WriteAll(map[string]string{
		".enforce/noise.ignore": policy.DefaultNoise(), ".enforce/private.ignore": policy.DefaultPrivate(),
		".env": secret + "\n", "package-lock.json": hooktest.LargeContent(), "large.go": strings.Repeat("func step() {}\n", 5000),
	})
	return &soakProject{ScratchProject: shop}
}

type hookCall struct {
	event  string
	fields fields
	// denied and removes are what the hook has to do, whatever becomes of the state.
	denied, removes bool
}

// pick returns a call that is like no other, so that none is part of a loop.
func (s *soakProject) pick(n int, random *rand.Rand) hookCall {
	build := hooktest.Bash(fmt.Sprint("make part", n))
	edit := hooktest.Tool("Edit", fields{"file_path": s.Path(fmt.Sprint("src/f", n)), "old_string": "a", "new_string": "b"})
	all := []hookCall{
		{event: "PreToolUse", fields: hooktest.Bash("git status && cat .env"), denied: true},
		{event: "PreToolUse", fields: s.Reading("package-lock.json"), denied: true},
		{event: "PreToolUse", fields: build},
		{event: "PreToolUse", fields: edit},
		{event: "PreToolUse", fields: s.Reading("large.go")},
		{event: "PostToolUse", fields: build.Printed("ok")},
		{event: "PostToolUse", fields: edit},
		{event: "PostToolUse", fields: build.Printed(strings.Repeat("--- PASS: TestTotal (0.00s)\n", 400))},
		{event: "PostToolUse", fields: hooktest.Bash("grep -r KEY .").Printed("a.go:KEY\n.env:" + secret + "\n"), removes: true},
		{event: "PostToolUseFailure", fields: build.Failed(fmt.Sprint("error: part ", n))},
		{event: "UserPromptSubmit", fields: fields{"prompt": fmt.Sprintf("Fix part %d. Never touch table t%[1]d.", n)}},
		{event: "PreCompact", fields: fields{}},
		{event: "SessionStart", fields: fields{"source": "compact"}},
	}
	c := all[random.IntN(len(all))]
	// A few sessions are at work at any time, and over a long run there are more than the state keeps.
	c.fields = c.fields.With("session_id", fmt.Sprint("s", n/50+random.IntN(4)))
	return c
}

type hookResult struct {
	reply  hooktest.Reply
	took   time.Duration
	killed bool
}

// run kills the hook if it is still there after a while. Short of that, it has to exit 0.
func (s *soakProject) run(c hookCall, while time.Duration) hookResult {
	cmd := s.Command(*bin + "/" + agent.Named(agents.For("").Hooks(), c.event).Program())
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.Payload(c.event, c.fields)), &stdout, &stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		s.T.Error(err)
		return hookResult{}
	}
	defer time.AfterFunc(while, func() { _ = cmd.Process.Kill() }).Stop() // it may have ended
	err := cmd.Wait()
	o := hookResult{
		hooktest.Reply(stdout.String()), time.Since(began), cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL,
	}
	if err != nil && (!o.killed || while == never) || stderr.Len() > 0 {
		s.T.Errorf("%s: %v\n%.2000s", c.event, err, stderr.String())
	}
	return o
}

func (s *soakProject) judge(c hookCall, o hookResult) {
	output, verdict := o.reply.Get("updatedToolOutput.stdout").Str, "pass"
	if c.denied {
		verdict = "deny"
	}
	switch {
	case o.took >= hooks.Deadline:
		s.T.Errorf("%s took %v", c.event, o.took)
	case o.reply.Verdict() != verdict, c.removes && (output == "" || strings.Contains(output, secret)):
		s.T.Errorf("%s answered %q to %.300v", c.event, o.reply, c.fields)
	}
}

// storm makes so many calls, and tries to kill every tenth at some point of its run.
func (s *soakProject) storm(name string, calls int) {
	var next, killed, repeated, denied atomic.Int64
	times := make([][]time.Duration, atOnce)
	var workers sync.WaitGroup
	for worker := range atOnce {
		workers.Go(func() {
			usual := time.Millisecond
			for n := int(next.Add(1)); n <= calls && !s.T.Failed(); n = int(next.Add(1)) {
				random := rand.New(rand.NewPCG(*seed, uint64(s.calls+n)))
				c, while := s.pick(s.calls+n, random), never
				if n%10 == 0 {
					while = time.Duration(random.Float64() * random.Float64() * float64(usual))
				}
				o := s.run(c, while)
				if o.killed {
					killed.Add(1)
					continue
				}
				for try := 0; o.took >= hooks.Deadline && try < *retries; try++ {
					repeated.Add(1)
					o = s.run(c, never)
				}
				s.judge(c, o)
				if c.denied {
					denied.Add(1)
				}
				usual, times[worker] = o.took, append(times[worker], o.took)
			}
		})
	}
	workers.Wait()
	s.calls += calls
	if s.T.Failed() {
		s.T.FailNow()
	}
	all := slices.Sorted(slices.Values(slices.Concat(times...)))
	at := func(share float64) time.Duration {
		return all[int(share*float64(len(all)-1))].Round(100 * time.Microsecond)
	}
	s.T.Logf("%s: %d calls, %d killed, %d denied, %d late and repeated; median %v, 99%% %v, longest %v",
		name, calls, killed.Load(), denied.Load(), repeated.Load(), at(0.5), at(0.99), at(1))
}
