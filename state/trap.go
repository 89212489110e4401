package state

import (
	"errors"
	"time"
)

// ExitTrap is the evidence of whether the shell's exit trap works in a project.
type ExitTrap struct {
	// Written is when a session was last given the trap.
	Written time.Time
	// Runs are its latest, oldest first.
	Runs []TrapRun
	// Failed is when the client last reported a failed command, and Outcome what the trap had done about that one.
	Failed  time.Time
	Outcome TrapOutcome
}

// TrapRun is one run of the trap.
type TrapRun struct {
	Key     uint64 // of the session and the command
	At      time.Time
	Outcome TrapOutcome
}

// TrapOutcome is what the trap did when a command failed.
type TrapOutcome int

// The outcomes. Their numbers are stored.
const (
	TrapAbsent       TrapOutcome = iota // it left no sign of having run
	TrapFoundNothing                    // no descriptor led to the client's file
	TrapFoundOutput
)

// maxTrapRuns covers the commands that can fail at the same moment.
const maxTrapRuns = 12

// AddRun records a run, and forgets the oldest.
func (t *ExitTrap) AddRun(run TrapRun) {
	t.Runs = append(t.Runs[max(len(t.Runs)+1-maxTrapRuns, 0):], run)
}

func (t *ExitTrap) fields(c *recordCodec) {
	c.time(&t.Written, &t.Failed)
	c.int((*int)(&t.Outcome))
	list(c, &t.Runs, func(run *TrapRun, c *recordCodec) {
		c.hash(&run.Key)
		c.time(&run.At)
		c.int((*int)(&run.Outcome))
	})
}

// ReadExitTrap returns the record kept in dir, and changes nothing.
func ReadExitTrap(dir string, lockTimeout time.Duration) (ExitTrap, error) {
	if !exists(dir) {
		return ExitTrap{}, nil
	}
	s := Open(dir, time.Time{}, lockTimeout)
	trap := *s.ExitTrap()
	return trap, errors.Join(s.db.err, s.Close())
}
