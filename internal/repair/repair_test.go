package repair_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"enforce/installer"
	"enforce/internal/hooktest"
	"enforce/internal/logtest"
	"enforce/internal/privacy"
	"enforce/internal/repair"
	"enforce/internal/reporttest"
	"enforce/internal/session/timeline"
	"enforce/policy"
	"enforce/state"
)

// simulatedProject is a project in which time passes as sessions are held.
type simulatedProject struct {
	*hooktest.ScratchProject
	now      time.Time
	record   repair.Record
	sessions int
	cuts     []state.LogEntry
}

func newSimulatedProject(t *testing.T) *simulatedProject {
	t.Helper()
	return &simulatedProject{ScratchProject: hooktest.New(t), now: time.Now().Add(-10 * 24 * time.Hour)}
}

// addSessions adds sessions that each read a file of read KB, which a hook had cut, and run a command that prints printed KB.
func (w *simulatedProject) addSessions(count, read, printed int) {
	for range count {
		w.sessions++
		s := logtest.New(w.ScratchProject, fmt.Sprintf("%08d", w.sessions))
		s.Now = w.now
		s.Prompt("Look.").Run("ls", "a")
		w.cuts = append(w.cuts, state.LogEntry{
			Time: s.Now, Session: s.ID, Check: "reads", Action: "cut", Spared: 30 << 10, Source: privacy.Text(w.Path("big.go")),
		})
		s.Read("big.go", strings.Repeat("x", read<<10+w.sessions))
		s.Run("./list", strings.Repeat("y", printed<<10)).Run("ls", "a").Run("ls", "a").Save()
		w.now = s.Now.Add(time.Hour)
	}
}

func (w *simulatedProject) planner() *repair.Planner {
	return repair.NewPlanner(reporttest.Query(w.ScratchProject), w.record, w.Project(), w.now)
}

// applyStep carries out a step, which must have these settings and say this.
func (w *simulatedProject) applyStep(step repair.Step, settings, says string) {
	w.T.Helper()
	got := ""
	if step.Repair != nil {
		w.record = w.record.With(*step.Repair)
		got = strings.Join(step.Repair.Settings, "\n")
		change, err := installer.Target{Root: w.Root, User: policy.FindUser(w.Getenv)}.Configure(step.Repair.Tag(), step.Repair.Settings)
		w.Must(err)
		w.Write(".enforce/config", string(change.After))
	}
	if got != settings || !strings.Contains(step.Why, says) {
		w.T.Fatalf("got %q and %+v; want %q and %q", got, step, settings, says)
	}
}

func TestAutoWaitsTriesOneStricterTierAndHolds(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(4, 30, 20)
	w.applyStep(w.planner().Auto(nil), "", "there were 4")
	w.addSessions(1, 30, 20)
	w.applyStep(w.planner().Auto(nil), "cut-reads 16k", "costliest cause left is large reads")
	w.addSessions(4, 30, 20)
	w.applyStep(w.planner().Auto(nil), "", "has had 4 sessions")
	w.addSessions(1, 30, 20)
	w.applyStep(w.planner().Auto(nil), "cut-reads 8k", "one tier stricter")
	w.addSessions(5, 30, 20)
	w.applyStep(w.planner().Auto(nil), "", "Holding for you")
	undo, err := w.planner().Undo("")
	w.Must(err)
	w.applyStep(undo, "", "large reads is taken back")
	w.applyStep(w.planner().Auto(nil), "cut-output 16k", "output floods")
	w.addSessions(5, 30, 1)
	w.applyStep(w.planner().Auto(nil), "", "No cause that is left")
}

func TestVerdicts(t *testing.T) {
	for want, reads := range map[repair.Outcome][]int{
		repair.Improved: {1, 1, 30, 1, 1, 1}, repair.Regressed: {60, 70, 60, 80, 60}, repair.NoChange: {28, 30, 33, 27, 31},
		repair.TooFew: {1, 1, 1, 1, 400}, // one session alone is no evidence
	} {
		w := newSimulatedProject(t)
		w.addSessions(5, 30, 1)
		step, err := w.planner().Fix(timeline.LargeRead, false)
		w.Must(err)
		w.applyStep(step, "cut-reads 16k", "outline")
		for _, size := range reads {
			w.addSessions(1, size, 1)
		}
		w.now = w.now.Add(30 * 24 * time.Hour) // the baseline is stored
		if v := w.planner().Verdicts[0]; v.Outcome != want || v.Before.Count != 5 || v.After.Sessions != len(reads) {
			t.Errorf("want %s: %s", want, v)
		}
	}
}

func TestALimitIsLoosenedWhenAgentsFetchWhatWasCut(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(6, 2, 1)
	w.applyStep(w.planner().Auto(w.cuts), "", "No cause that is left")
	w.addSessions(7, 16, 1)
	w.applyStep(w.planner().Auto(w.cuts), "cut-reads 64k", "7 of 13 times in 7 sessions")
	w.applyStep(w.planner().Auto(w.cuts), "", "No cause that is left") // the same cuts do not count twice
}

func TestTheUsersOwnLimitsAreRespected(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(5, 30, 1)
	w.Write(".enforce/config", "cut-reads off\n")
	w.applyStep(w.planner().Auto(nil), "", "No cause that is left")
	w.Write(".enforce/config", "cut-reads 4k\n")
	if step, err := w.planner().Fix(timeline.LargeRead, false); err == nil {
		t.Errorf("loosened to %v", step.Repair.Settings)
	}
}

func (w *simulatedProject) fix(cause timeline.Cause, stricter bool, settings string) {
	w.T.Helper()
	step, err := w.planner().Fix(cause, stricter)
	w.Must(err)
	w.applyStep(step, settings, "")
}

func TestLooseningStopsAtTheUsersOwnLimit(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(7, 15, 1)
	for _, file := range []string{".enforce/config", "~/.config/enforce/config"} {
		w.Write(file, "cut-reads 32k\n")
		w.applyStep(w.planner().Auto(w.cuts), "", "No cause that is left")
		w.Write(file, "")
	}
	w.Env["ENFORCE_CUT_READS"] = "20k"
	w.applyStep(w.planner().Auto(w.cuts), "", "No cause that is left")
	delete(w.Env, "ENFORCE_CUT_READS")

	w.Write(".enforce/config", "cut-reads 20k\n")
	w.fix(timeline.LargeRead, false, "cut-reads 16k")
	w.addSessions(7, 15, 1)
	w.applyStep(w.planner().Auto(w.cuts), "cut-reads 20k", "7 of 7 times")
	w.fix(timeline.LargeRead, false, "cut-reads 16k")
}

func TestOutputThatTheClientOnlyPreviewsLoosensNothing(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(7, 15, 1)
	for i := range w.cuts {
		w.cuts[i].Check = "shield"
		w.cuts[i].Action = "replace"
		w.cuts[i].Spared = 2200
	}
	w.applyStep(w.planner().Auto(w.cuts), "", "No cause that is left")
}

func TestAutoLeavesOffWhatIsOffByDefaultToo(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(5, 1, 20)
	w.Write("~/.config/enforce/config", "cut-output off\n")
	w.applyStep(w.planner().Auto(nil), "", "No cause that is left")
}

func TestARepairThatWasRemovedByHandIsNotFollowedUp(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(5, 30, 1)
	w.fix(timeline.LargeRead, false, "cut-reads 16k")
	w.Write(".enforce/config", "")
	w.addSessions(5, 30, 1)
	if v := w.planner().Verdicts[0].String(); !strings.Contains(v, "now removed or overridden") {
		t.Error(v)
	}
	w.applyStep(w.planner().Auto(nil), "", "No cause that is left")
	w.fix(timeline.LargeRead, false, "cut-reads 16k")
}

func TestAStricterTierKeepsWhatTheUserAddedSince(t *testing.T) {
	w := newSimulatedProject(t)
	w.fix(timeline.Generated, false, "look-bytes 8k\nlook-lines 100")
	w.Write(".enforce/config", w.Read(".enforce/config")+"look-lines 20\n")
	w.fix(timeline.Generated, true, "look-bytes 4k")
}

func TestACauseThatCostsNothingIsNotTightenedFurther(t *testing.T) {
	w := newSimulatedProject(t)
	w.addSessions(5, 1, 1)
	w.fix(timeline.Looping, false, "loop-advise 2")
	w.addSessions(5, 1, 1)
	w.applyStep(w.planner().Auto(nil), "", "No cause that is left")
}

func TestASessionThatSpansAnOldRepairIsLeftOut(t *testing.T) {
	w := newSimulatedProject(t)
	s := logtest.New(w.ScratchProject, "a")
	s.Now = w.now.Add(-time.Hour)
	s.Prompt("Look.").Run("ls", "a")
	w.fix(timeline.Looping, false, "loop-advise 2")
	s.Now = w.now.Add(time.Hour)
	s.Run("ls", "a").Run("ls", "a").Run("ls", "a").Save()
	w.now = w.now.Add(30 * 24 * time.Hour)
	if v := w.planner().Verdicts[0]; v.After.Sessions != 0 {
		t.Error(v)
	}
}

func TestEveryTierIsAValidConfig(t *testing.T) {
	for _, name := range repair.Names() {
		w := newSimulatedProject(t)
		cause, err := repair.ParseCause(name)
		w.Must(err)
		configs := []policy.Config{policy.DefaultConfig()}
		for step, err := w.planner().Fix(cause, true); err == nil && step.Repair.Tier > 0; step, err = w.planner().Fix(cause, true) {
			w.applyStep(step, strings.Join(step.Repair.Settings, "\n"), "")
			p := w.Project()
			if len(p.Problems) > 0 || slices.ContainsFunc(configs, func(c policy.Config) bool { return fmt.Sprint(c) == fmt.Sprint(p.Config) }) {
				t.Fatalf("%v: %v", step.Repair.Settings, p.Problems)
			}
			configs = append(configs, p.Config)
		}
		if len(configs) != 3 && cause != timeline.RepeatedRead {
			t.Errorf("%s has %d tiers", name, len(configs)-1)
		}
	}
}
