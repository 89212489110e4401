package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"enforce/internal/disk"
)

const dbFile = "/state.db"

// maxFile is several times what the tables can hold. Only a damaged length or page number leads past it.
const maxFile = 128 << 20

// damageError marks an error after which the database is rebuilt.
type damageError struct{ error }

func (d damageError) Unwrap() error { return d.error }

// database is the bbolt file, opened for one write transaction when first used.
type database struct {
	dir         string
	lockTimeout time.Duration

	file   *os.File // kept so that it can be closed if bbolt panics
	bolt   *bolt.DB
	tx     *bolt.Tx
	busy   atomic.Bool // inside bbolt
	closed bool        // not to be tried again
	err    error
}

func exists(dir string) bool { return dir != "" && disk.Exists(disk.OS{}, dir+dbFile) }

// use runs f in the transaction. If the file is damaged it is set aside, and f runs again on a new one.
func (d *database) use(f func(buckets) error) {
	for rebuilt := false; d.dir != "" && !d.closed; rebuilt = true {
		err := d.try(f)
		if err == nil {
			return
		}
		if _, damaged := errors.AsType[damageError](err); damaged && !rebuilt {
			err = errors.Join(fmt.Errorf("it was damaged and is set aside: %w", err), d.setAside())
		} else {
			d.closed = true
		}
		d.err = errors.Join(d.err, fmt.Errorf("use state.db: %w", err))
	}
}

// try turns bbolt's ways of meeting damage, a panic or a fault in its memory map, into an error.
func (d *database) try(f func(buckets) error) (err error) {
	d.busy.Store(true)
	defer d.busy.Store(false)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = damageError{fmt.Errorf("%v", r)}
		}
	}()
	if d.tx == nil {
		if err := d.open(); err != nil {
			return err
		}
		d.tx, err = d.bolt.Begin(true)
		if err != nil {
			return err
		}
		if err := (buckets{d.tx}).prepare(); err != nil {
			return err
		}
	}
	return f(buckets{d.tx})
}

// open polls for the lock, because bbolt itself sleeps 50 ms between tries.
// Nothing is synced: a database lost to a power cut is rebuilt.
func (d *database) open() error {
	options := &bolt.Options{
		Timeout: time.Nanosecond, NoSync: true, NoGrowSync: true, NoStatistics: true, MaxSize: maxFile,
		OpenFile: func(path string, flag int, mode fs.FileMode) (f *os.File, err error) {
			d.file, err = os.OpenFile(path, flag, mode)
			if disk.Missing(err) && os.MkdirAll(d.dir, 0o700) == nil {
				d.file, err = os.OpenFile(path, flag, mode)
			}
			return d.file, err
		},
	}
	deadline := time.Now().Add(d.lockTimeout)
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 2*time.Millisecond) {
		var err error
		d.bolt, err = bolt.Open(d.dir+dbFile, 0o600, options)
		_, fromSystem := errors.AsType[syscall.Errno](err)
		switch {
		case err == nil || fromSystem:
			return err
		case !errors.Is(err, bolterrors.ErrTimeout):
			return damageError{err}
		case time.Now().After(deadline):
			return fmt.Errorf("another process held its lock for %v", d.lockTimeout)
		}
		time.Sleep(pause)
	}
}

// commit ends the transaction. bbolt has no checksum for its pages, so a
// damaged one may show only now, as a write too large or too far out.
func (d *database) commit() error {
	err := d.tx.Commit()
	if errno, fromSystem := errors.AsType[syscall.Errno](err); fromSystem && errno != syscall.EFBIG && errno != syscall.EINVAL {
		return err
	} else if err != nil {
		return damageError{err}
	}
	if info, err := d.file.Stat(); err == nil && info.Size() > maxFile {
		return damageError{bolterrors.ErrMaxSizeReached}
	}
	return nil
}

// setAside moves the damaged file out of the way, unless another hook already has.
func (d *database) setAside() error {
	path := d.dir + dbFile
	ours := true
	if held, err := d.file.Stat(); err == nil {
		current, err := os.Stat(path)
		ours = err == nil && os.SameFile(held, current)
	}
	_ = d.release() // it may be as broken as the file
	if !ours {
		return nil
	}
	if err := os.Rename(path, path+".damaged"); !disk.Missing(err) {
		return err
	}
	return nil
}

// CheckRunaway is for a watchdog on another goroutine. Damaged pages can form a
// circle, which bbolt follows until the process dies, and no recover sees that.
// If it is happening, the file is set aside and the caller must exit. Time
// alone would be no sign, since a loaded machine can be slow; memory is.
func (s *Store) CheckRunaway() error {
	if !s.db.busy.Load() {
		return nil
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	if memory.StackInuse < 32<<20 && memory.HeapAlloc < 256<<20 {
		return nil
	}
	path := s.db.dir + dbFile
	return errors.Join(errors.New("use state.db: it was damaged and is set aside: its pages form a circle"), os.Rename(path, path+".damaged"))
}

func (d *database) release() (err error) {
	file, db, tx := d.file, d.bolt, d.tx
	d.file, d.bolt, d.tx = nil, nil, nil
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("close state.db: %v", r)
		}
		if file != nil {
			_ = file.Close() // bbolt has done so unless it panicked
		}
	}()
	if tx != nil {
		_ = tx.Rollback() // an error means that it was committed
	}
	if db != nil {
		return db.Close()
	}
	return nil
}

func (d *database) close() error {
	d.closed = true
	return d.release()
}
