package state_test

import (
	"testing"
	"time"

	"enforce/internal/privacy"
	"enforce/state"
)

func TestPeekingNeedsNoLock(t *testing.T) {
	dir := t.TempDir()
	var p state.DecisionPoller
	for _, subject := range []string{"first", "second"} {
		writer := state.Open(dir, time.Now(), time.Second)
		writer.Log(state.LogEntry{Time: time.Now(), Action: "deny", Subject: privacy.Text(subject)})
		if err := writer.Save(); err != nil { // it holds the lock until it is closed
			t.Fatal(err)
		}
		if _, err := state.Decisions(dir, 0); err == nil {
			t.Fatal("the lock is free")
		}
		if got := p.Latest([]string{dir, dir + "/none"}, 1); len(got) != 1 || got[0].Subject.String() != subject {
			t.Errorf("want %s, got %v", subject, got)
		}
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
