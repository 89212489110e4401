package state

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"
)

// What the database keeps. bbolt reuses freed pages, so these bound its size.
const (
	version    = 1
	MaxAge     = 30 * 24 * time.Hour
	MaxThreads = 500
	MaxEntries = 10000
	logBatch   = 200
)

var (
	metaBucket    = []byte("meta")    // version, last pruning, the project's own records
	recordsBucket = []byte("records") // the threads' records
	seenBucket    = []byte("seen")    // thread to the time it was last written, so pruning reads little
	logBucket     = []byte("log")     // sequence number to decision

	versionKey = []byte("version")
	prunedKey  = []byte("pruned")
)

// buckets is the layout of the database inside one transaction.
type buckets struct{ tx *bolt.Tx }

func toBytes(n uint64) []byte { return binary.BigEndian.AppendUint64(nil, n) }

func fromBytes(b []byte) uint64 {
	if len(b) != 8 {
		return 0
	}
	return binary.BigEndian.Uint64(b)
}

func timeOf(b []byte) time.Time { return time.Unix(int64(fromBytes(b)), 0) }

// prepare checks the format's version, and lays out an empty database.
// A version after the first is also the meta bucket's sequence, which tells it from a damaged byte.
func (t buckets) prepare() error {
	if meta := t.tx.Bucket(metaBucket); meta != nil {
		found := fromBytes(meta.Get(versionKey))
		switch {
		case found == 0 || found > 1 && found != meta.Sequence():
			return damageError{errors.New("it has no version")}
		case found > version:
			return fmt.Errorf("it has format %d, from a newer enforce; run that one's install", found)
		}
		return nil
	}
	for _, name := range [][]byte{metaBucket, recordsBucket, seenBucket, logBucket} {
		if _, err := t.tx.CreateBucket(name); err != nil {
			return damageError{err}
		}
	}
	return t.tx.Bucket(metaBucket).Put(versionKey, toBytes(version))
}

func (t buckets) bucket(k recordKey) *bolt.Bucket {
	if fromBytes(k.thread()) == 0 {
		return t.tx.Bucket(metaBucket)
	}
	return t.tx.Bucket(recordsBucket)
}

// touch records that a record's thread is in use.
func (t buckets) touch(k recordKey, now time.Time) (err error) {
	if fromBytes(k.thread()) == 0 {
		return nil
	}
	seen := t.tx.Bucket(seenBucket)
	if seen.Get(k.thread()) == nil { // the bucket's sequence counts its threads
		_, err = seen.NextSequence()
	}
	return errors.Join(err, seen.Put(k.thread(), toBytes(uint64(now.Unix()))))
}

func (t buckets) append(entry []byte) error {
	log := t.tx.Bucket(logBucket)
	log.FillPercent = 1
	n, err := log.NextSequence()
	// A batch at a time, so that most appends write only one end of the tree.
	for i := uint64(0); n%logBatch == 0 && n >= MaxEntries && i < logBatch; i++ {
		err = errors.Join(err, log.Delete(toBytes(n-MaxEntries+logBatch-i)))
	}
	return errors.Join(err, log.Put(toBytes(n), entry))
}

// prune drops what is too old, once a day, and the oldest threads when there are too many.
func (t buckets) prune(now time.Time) error {
	meta, seen := t.tx.Bucket(metaBucket), t.tx.Bucket(seenBucket)
	if seen.Sequence() <= MaxThreads && now.Sub(timeOf(meta.Get(prunedKey))).Abs() < 24*time.Hour {
		return nil
	}
	type thread struct{ key, seen uint64 }
	var threads []thread
	err := seen.ForEach(func(k, v []byte) error {
		threads = append(threads, thread{fromBytes(k), fromBytes(v)})
		return nil
	})
	slices.SortFunc(threads, func(a, b thread) int { return cmp.Compare(a.seen, b.seen) })
	oldest := now.Add(-MaxAge)
	// Make room for a few, so that not every new thread has to prune.
	for len(threads) > MaxThreads-20 || len(threads) > 0 && int64(threads[0].seen) < oldest.Unix() {
		err = errors.Join(err, t.deleteThread(threads[0].key))
		threads = threads[1:]
	}
	return errors.Join(err, seen.SetSequence(uint64(len(threads))), t.pruneLog(oldest), meta.Put(prunedKey, toBytes(uint64(now.Unix()))))
}

func (t buckets) deleteThread(thread uint64) error {
	err := t.tx.Bucket(seenBucket).Delete(toBytes(thread))
	for _, kind := range kindTable {
		if kind.scope == perThread {
			k := newRecordKey(thread, kind.keyByte)
			err = errors.Join(err, t.tx.Bucket(recordsBucket).Delete(k[:]))
		}
	}
	return err
}

func (t buckets) pruneLog(oldest time.Time) error {
	log := t.tx.Bucket(logBucket)
	var expired []uint64
	cursor := log.Cursor()
	for k, data := cursor.First(); k != nil; k, data = cursor.Next() {
		var e LogEntry
		if err := decode(data, &e); err != nil {
			return err
		}
		if e.Time.After(oldest) {
			break
		}
		expired = append(expired, fromBytes(k))
	}
	for _, n := range expired {
		if err := log.Delete(toBytes(n)); err != nil {
			return err
		}
	}
	return nil
}
