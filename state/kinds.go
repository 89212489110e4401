package state

import "encoding/binary"

// recordKind names a row of kindTable.
type recordKind int

const (
	loopsKind recordKind = iota
	notesKind
	snapshotKind
	cutReadsKind
	usageKind
	questionsKind
	taskExceptionsKind
	batonsKind
	deliveriesKind
	heldPromptsKind
	lastEditKind
	exitTrapKind
	kindCount
)

// recordScope says what a record belongs to, and so when it is pruned.
type recordScope int

const (
	// perThread records are pruned with their thread: after [MaxAge] without a write, or when there are over [MaxThreads].
	perThread recordScope = iota + 1
	// perProject records are never pruned, so each must bound its own size.
	perProject
)

// kindTable has every kind of record. The key bytes are stored, so none may change or be used again.
var kindTable = [kindCount]struct {
	keyByte byte
	scope   recordScope
}{
	loopsKind:          {'l', perThread},
	notesKind:          {'n', perThread},
	snapshotKind:       {'s', perThread},
	cutReadsKind:       {'r', perThread},
	usageKind:          {'g', perThread},
	questionsKind:      {'q', perThread},
	taskExceptionsKind: {'t', perThread},
	batonsKind:         {'b', perThread},
	deliveriesKind:     {'d', perProject},
	heldPromptsKind:    {'p', perProject},
	lastEditKind:       {'e', perProject},
	exitTrapKind:       {'x', perProject},
}

// recordKey is a thread's Key followed by a kind's key byte. The project's own records have thread 0.
type recordKey [9]byte

func newRecordKey(thread uint64, keyByte byte) recordKey {
	var k recordKey
	binary.BigEndian.PutUint64(k[:], thread)
	k[8] = keyByte
	return k
}

func (k recordKey) thread() []byte { return k[:8] }

// key ignores the thread if the record is the project's.
func (kind recordKind) key(t Thread) recordKey {
	row := kindTable[kind]
	if row.scope == perProject {
		return newRecordKey(0, row.keyByte)
	}
	return newRecordKey(t.Key(), row.keyByte)
}

// Loops returns the thread's record for the loop guard.
func (s *Store) Loops(t Thread) *LoopHistory { return load[LoopHistory](s, loopsKind, t) }

// Notes returns the thread's notes.
func (s *Store) Notes(t Thread) *Notes { return load[Notes](s, notesKind, t) }

// Snapshot returns the thread's snapshot.
func (s *Store) Snapshot(t Thread) *CompactionSnapshot {
	return load[CompactionSnapshot](s, snapshotKind, t)
}

// CutReads returns the thread's record of files that were cut.
func (s *Store) CutReads(t Thread) *CutReads { return load[CutReads](s, cutReadsKind, t) }

// Usage returns what the thread has used, and has been told about that.
func (s *Store) Usage(t Thread) *SessionUsage { return load[SessionUsage](s, usageKind, t) }

// Questions returns the thread's record of what the user is to be asked.
func (s *Store) Questions(t Thread) *UserQuestions { return load[UserQuestions](s, questionsKind, t) }

// TaskExceptions returns the places outside the task for which the thread has been asked its reason.
func (s *Store) TaskExceptions(t Thread) *RecentHashes {
	return load[RecentHashes](s, taskExceptionsKind, t)
}

// Batons returns the hand-off notes that a thread has been given.
func (s *Store) Batons(t Thread) *RecentHashes { return load[RecentHashes](s, batonsKind, t) }

// Deliveries returns the project's latest events, of clients that can send one twice.
func (s *Store) Deliveries() *RecentHashes { return load[RecentHashes](s, deliveriesKind, Thread{}) }

// HeldPrompts returns the project's latest prompts that were held back.
func (s *Store) HeldPrompts() *RecentHashes { return load[RecentHashes](s, heldPromptsKind, Thread{}) }

// LastEdit returns the project's latest edit.
func (s *Store) LastEdit() *LastEdit { return load[LastEdit](s, lastEditKind, Thread{}) }

// ExitTrap returns the project's record of the trap.
func (s *Store) ExitTrap() *ExitTrap { return load[ExitTrap](s, exitTrapKind, Thread{}) }
