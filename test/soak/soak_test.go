//go:build linux

// Package soak runs the hooks as whole processes, many at a time, while some are
// killed and the disk fails under them. `make soak` runs it at full size.
package soak

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"enforce/hooks"
	"enforce/internal/hooktest"
	"enforce/internal/privacy"
	"enforce/internal/saved"
	"enforce/state"
)

var (
	calls   = flag.Int("calls", 1000, "how many hook calls to make in all")
	seed    = flag.Uint64("seed", 1, "chooses the calls and the kills")
	retries = flag.Int("retries", 2, "how often to repeat a late call, since a busy machine can stall any process")
	bin     = flag.String("bin", "", "the folder of executables, if they are built already")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if err := hooktest.Main(m, bin); err != nil {
		log.Fatal(err)
	}
}

func TestKills(t *testing.T) {
	s := newSite(hooktest.New(t))
	s.mustWork()
	s.storm("a sound disk", *calls*6/10)
	if _, err := os.Stat(s.Project().StateDir + "/state.db.damaged"); err == nil {
		t.Error("a kill damaged the state")
	}
	for _, fault := range s.Faults() {
		if !strings.Contains(fault.Detail.String(), "held its lock") &&
			!strings.Contains(fault.Detail.String(), "gave up after "+hooks.Deadline.String()) {
			t.Fatalf("a hook logged: %s", fault.Detail)
		}
	}
	s.mustWork()
}

func TestFullDisk(t *testing.T) {
	shop := onSmallDisk(t)
	if shop == nil {
		return
	}
	shop.Root = shop.Path("~/shop")
	shop.Env["CLAUDE_PROJECT_DIR"] = shop.Root
	s := newSite(shop)
	for _, when := range []string{"from the start", "later"} {
		if err := os.WriteFile(s.Path("~/filler"), make([]byte, diskSize), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk is not full: %v", err)
		}
		s.storm("a disk that is full "+when, *calls/10)
		s.Must(os.Remove(s.Path("~/filler")))
		// A fault that found no room in the log keeps loops from being denied for two seconds.
		_ = os.Chtimes(s.Project().StateDir+"/errors.log", time.Time{}, time.Now().Add(-time.Minute)) // if there was one
		s.mustWork()
	}
}

func TestReadOnlyHome(t *testing.T) {
	shop := onSmallDisk(t)
	if shop == nil {
		return
	}
	s := newSite(shop)
	for _, when := range []string{"from the start", "later"} {
		s.Must(syscall.Mount("", s.Home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
		s.storm("a home that is read-only "+when, *calls/10)
		if s.deniesLoop() {
			t.Error("a loop was denied, and nothing could lift that")
		}
		s.Must(syscall.Mount("", s.Home, "", syscall.MS_REMOUNT, ""))
		s.mustWork()
	}
}

// mustWork checks that the state opens, keeps to its bounds and counts.
func (s *soakProject) mustWork() {
	s.T.Helper()
	if !s.deniesLoop() {
		s.T.Errorf("a loop was not counted; the faults end in %v", last(s.Faults()))
	}
	dir := s.Project().StateDir
	decisions, err := state.Decisions(dir, time.Minute)
	s.Must(err)
	files, err := os.ReadDir(dir)
	s.Must(err)
	var bytes int64
	for _, file := range files {
		info, err := file.Info()
		s.Must(err)
		bytes += info.Size()
	}
	outputs, err := saved.List(s.Root, privacy.WithoutProject())
	s.Must(err)
	kept := fmt.Sprintf("%d KB of state in %d files, %d decisions, %d saved outputs", bytes>>10, len(files), len(decisions), len(outputs))
	s.T.Log(kept)
	if bytes > 8<<20 || len(files) > 4 || len(decisions) > state.MaxEntries || len(outputs) > saved.MaxUnfinished+atOnce {
		s.T.Error("that is past the bounds")
	}
}

func last[T any](items []T) []T { return items[max(len(items)-1, 0):] }

// deniesLoop fails one command three times in a new session, and asks about the fourth.
func (s *soakProject) deniesLoop() bool {
	for try := 0; ; try++ {
		s.loops++
		began, loop := time.Now(), hooktest.Bash("make loop").With("session_id", fmt.Sprint("loop", s.loops))
		for range 3 {
			s.run(hookCall{event: "PostToolUseFailure", fields: loop.Failed("error: no rule")}, never)
		}
		if o := s.run(hookCall{event: "PreToolUse", fields: loop}, never); time.Since(began) < hooks.Deadline || try == *retries {
			return o.reply.Verdict() == "deny"
		}
	}
}
