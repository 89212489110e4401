// Package state owns what the hooks remember about a project: a bbolt database
// of counters, notes and decisions, and a plain log of the hooks' own faults.
//
// Nothing here can stop a check. When the database is busy, damaged or cannot
// be written, records read as empty and [Store.Save] says why.
package state

import (
	"errors"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Store is one transaction on a project's state. It locks the database when a
// record is first asked for. Callers change records in place, and Save writes
// those that differ.
type Store struct {
	db      database
	now     time.Time
	loaded  []loadedRecord
	entries []LogEntry
}

type loadedRecord struct {
	key    recordKey
	record record
	// header and size are those of the record as it was read.
	checksumAndTime
	size int
}

// changed returns the record as it is to be stored, or nil if it is as it was read.
func (l loadedRecord) changed(now time.Time) []byte {
	if data := encode(l.record, now, l.size); len(data) != l.size || headerOf(data).sum != l.sum {
		return data
	}
	return nil
}

// Key identifies the thread in the database.
func (t Thread) Key() uint64 { return xxhash.Sum64String(t.Session+"\x00"+t.Agent) | 1 }

// Open returns the state kept in dir, for which it will wait at most lockTimeout.
// With dir "" the store lives in memory only.
func Open(dir string, now time.Time, lockTimeout time.Duration) *Store {
	return &Store{db: database{dir: dir, lockTimeout: lockTimeout}, now: now}
}

// Log adds a decision.
func (s *Store) Log(e LogEntry) { s.entries = append(s.entries, e) }

func load[T any, P interface {
	*T
	record
}](s *Store, kind recordKind, thread Thread) *T {
	k := kind.key(thread)
	for _, l := range s.loaded {
		if l.key == k {
			return l.record.(P)
		}
	}
	r := P(new(T))
	l := loadedRecord{key: k, record: r}
	s.db.use(func(t buckets) error {
		data := t.bucket(k).Get(k[:])
		if data == nil {
			return nil
		}
		if err := decode(data, r); err != nil {
			return damageError{err}
		}
		l.checksumAndTime, l.size = headerOf(data), len(data)
		return nil
	})
	if l.size == 0 {
		*r = *new(T) // it may have been read in part
		empty := encode(r, time.Unix(0, 0), 0)
		l.checksumAndTime, l.size = headerOf(empty), len(empty)
	}
	s.loaded = append(s.loaded, l)
	return r
}

// Unlock lets other hooks in while the caller does slow work. A record that
// is to be changed afterwards must be asked for again.
func (s *Store) Unlock() {
	s.loaded = slices.DeleteFunc(s.loaded, func(l loadedRecord) bool { return l.changed(s.now) == nil })
	s.db.err = errors.Join(s.db.err, s.db.release())
}

// Close unlocks the database for good. A process that is about to exit can leave it out.
func (s *Store) Close() error { return s.db.close() }

// Save writes what changed and ends the transaction. Its error reports anything
// that went wrong since Open, even if the state was then rebuilt.
func (s *Store) Save() error {
	type change struct {
		key  recordKey
		data []byte
		// later means that the record was last written in another minute, if ever.
		later bool
	}
	var changed []change
	for _, l := range s.loaded {
		if data := l.changed(s.now); data != nil {
			changed = append(changed, change{l.key, data, headerOf(data).minute != l.minute})
		}
	}
	if len(changed) > 0 || len(s.entries) > 0 {
		s.db.use(func(t buckets) error {
			var err error
			for _, c := range changed {
				err = errors.Join(err, t.bucket(c.key).Put(c.key[:], c.data))
				if c.later {
					err = errors.Join(err, t.touch(c.key, s.now))
				}
			}
			for i := range s.entries {
				err = errors.Join(err, t.append(encode(&s.entries[i], s.now, 0)))
			}
			err = errors.Join(err, t.prune(s.now))
			if err != nil {
				return damageError{err}
			}
			return s.db.commit()
		})
	}
	s.db.closed = true
	return s.db.err
}

// Decisions returns the decisions logged in dir, oldest first.
func Decisions(dir string, lockTimeout time.Duration) ([]LogEntry, error) {
	if !exists(dir) {
		return nil, nil
	}
	var entries []LogEntry
	db := database{dir: dir, lockTimeout: lockTimeout}
	db.use(func(t buckets) error {
		entries = nil
		return t.tx.Bucket(logBucket).ForEach(func(_, data []byte) error {
			var e LogEntry
			if err := decode(data, &e); err != nil {
				return damageError{err}
			}
			entries = append(entries, e)
			return nil
		})
	})
	return entries, errors.Join(db.err, db.close())
}
