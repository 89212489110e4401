package state

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"enforce/internal/privacy"
)

var (
	noon   = time.Unix(1798891200, 0)
	thread = Thread{"session", "agent"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func update(dir string, now time.Time, f func(*Store)) error {
	s := Open(dir, now, 10*time.Second)
	f(s)
	return errors.Join(s.Save(), s.Close())
}

func TestOnlyTheLatestHashesAreKept(t *testing.T) {
	var seen RecentHashes
	for hash := range uint64(maxRecent + 1) {
		seen.Add(hash)
	}
	if seen.Add(1) || !seen.Add(0) {
		t.Errorf("got %v", seen)
	}
}

func TestRoundTripIsPrivate(t *testing.T) {
	dir := t.TempDir() + "/project"
	writeSample(t, dir, releasedSample)
	checkSample(t, dir, releasedSample)
	for _, path := range []string{dir, dir + dbFile} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	must(t, update(dir, noon, func(s *Store) {
		s.db.use(func(t buckets) error {
			return errors.Join(t.tx.Bucket(metaBucket).Put(versionKey, toBytes(version+1)), t.tx.Bucket(metaBucket).SetSequence(version+1),
				t.tx.Commit())
		})
	}))
	err := update(dir, noon, func(s *Store) { s.LastEdit().By = 1 })
	if _, statErr := os.Stat(dir + dbFile + ".damaged"); err == nil || !strings.Contains(err.Error(), "newer enforce") || statErr == nil {
		t.Errorf("got %v", err)
	}
}

func TestParallelUpdatesAreAllKept(t *testing.T) {
	dir := t.TempDir()
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			for range 20 {
				if err := update(dir, noon, func(s *Store) { s.LastEdit().By++ }); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	must(t, update(dir, noon, func(s *Store) {
		if got := s.LastEdit().By; got != 320 {
			t.Errorf("counted %d", got)
		}
	}))
}

func TestWhatOthersWriteDuringUnlockIsKept(t *testing.T) {
	dir := t.TempDir()
	must(t, update(dir, noon, func(s *Store) {
		s.Loops(thread).Prompt = "before"
		s.LastEdit()
		s.Unlock()
		must(t, update(dir, noon, func(other *Store) { other.LastEdit().By++ }))
		s.LastEdit().By++
	}))
	must(t, update(dir, noon, func(s *Store) {
		if s.LastEdit().By != 2 || s.Loops(thread).Prompt != "before" {
			t.Errorf("got %v and %v", s.LastEdit(), s.Loops(thread))
		}
	}))
}

func TestDamageIsSetAsideAndRebuilt(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	noise := func(b []byte) []byte { _, _ = random.Read(b); return b }
	for name, damage := range map[string]func([]byte) []byte{
		"cut short":   func(b []byte) []byte { return b[:9000] },
		"a few bytes": func(b []byte) []byte { return b[:10] },
		"random":      noise,
		"pages":       func(b []byte) []byte { noise(b[2*os.Getpagesize():]); return b },
		"zeroed":      func(b []byte) []byte { clear(b[2*os.Getpagesize():]); return b },
		"the version": func(b []byte) []byte {
			return []byte(strings.ReplaceAll(string(b), "version"+string(toBytes(version)), "version"+string(toBytes(9))))
		},
		"one value": func(b []byte) []byte { return []byte(strings.ReplaceAll(string(b), "looped", "l00ped")) },
	} {
		dir := t.TempDir()
		writeSample(t, dir, releasedSample)
		data, err := os.ReadFile(dir + dbFile)
		must(t, err)
		must(t, os.WriteFile(dir+dbFile, damage(data), 0o600))
		err = update(dir, noon, func(s *Store) { s.Loops(thread).Prompt += "after" })
		if _, statErr := os.Stat(dir + dbFile + ".damaged"); err == nil || statErr != nil {
			t.Errorf("%s: got %v and %v", name, err, statErr)
		}
		must(t, update(dir, noon, func(s *Store) {
			if got := s.Loops(thread).Prompt; got != "after" {
				t.Errorf("%s: got %q", name, got)
			}
		}))
	}
}

// No checksum covers these bytes, and bbolt can still read the file.
func TestCountingOutlivesDamageInsideAPage(t *testing.T) {
	dir := t.TempDir()
	const threads = 40
	count := func(n int) (count int) {
		_ = update(dir, noon, func(s *Store) { // with an error, when it finds the damage
			loops := s.Loops(Thread{Session: strconv.Itoa(n)})
			loops.Prompt, loops.RecentCalls = strings.Repeat("p", 300), append(loops.RecentCalls, 1)
			count = len(loops.RecentCalls)
		})
		return count
	}
	for n := range threads {
		count(n)
	}
	pages := map[string]int{}
	must(t, update(dir, noon, func(s *Store) {
		s.db.use(func(t buckets) error {
			pages["branch"] = int(t.tx.Bucket(recordsBucket).Root())
			for id := 2; ; id++ {
				page, err := t.tx.Page(id)
				if page == nil {
					return err
				} else if page.Type == "freelist" {
					pages[page.Type] = id
				}
			}
		})
	}))
	sound, err := os.ReadFile(dir + dbFile)
	must(t, err)
	const header, element = 16, 16
	for _, c := range []struct {
		what, page string
		offset     int
	}{
		{"a key's length", "branch", header + element + 7},
		{"a free page's number", "freelist", header + 2},
		{"a free page's number, past any file", "freelist", header + 6},
	} {
		data := slices.Clone(sound)
		data[pages[c.page]*os.Getpagesize()+c.offset] ^= 0x78
		must(t, os.WriteFile(dir+dbFile, data, 0o600))
		for n := range 2 * threads {
			if counts := [...]int{count(n), count(n), count(n), count(n)}; counts[3] != counts[2]+1 {
				t.Errorf("%s: thread %d is stuck", c.what, n)
				break
			}
		}
		if info, err := os.Stat(dir + dbFile); err != nil || info.Size() > maxFile {
			t.Errorf("%s: %d bytes, %v", c.what, info.Size(), err)
		}
	}
}

func TestPruning(t *testing.T) {
	dir := t.TempDir()
	numbered := func(n int) Thread { return Thread{Session: strconv.Itoa(n)} }
	now := noon
	for n := range 2 * MaxThreads {
		now = now.Add(time.Second)
		must(t, update(dir, now, func(s *Store) {
			s.Loops(numbered(n)).Prompt, s.Snapshot(numbered(n)).Text = "p", "s"
			for range 15 {
				s.Log(LogEntry{Time: now})
			}
		}))
	}
	count := func() (threads, entries int) {
		log, err := Decisions(dir, 0)
		must(t, err)
		must(t, update(dir, now, func(s *Store) {
			s.db.use(func(t buckets) error { threads = t.tx.Bucket(recordsBucket).Stats().KeyN / 2; return nil })
			if s.Loops(numbered(0)).Prompt != "" {
				t.Error("the oldest thread is still there")
			}
		}))
		return threads, len(log)
	}
	if threads, entries := count(); threads > MaxThreads || threads < MaxThreads-20 || entries > MaxEntries || entries < MaxEntries-logBatch {
		t.Errorf("by size: %d threads, %d entries", threads, entries)
	}
	now = now.Add(MaxAge + time.Hour)
	must(t, update(dir, now, func(s *Store) { s.Log(LogEntry{Time: now}) }))
	if threads, entries := count(); threads != 0 || entries != 1 {
		t.Errorf("by age: %d threads, %d entries", threads, entries)
	}
}

func TestFaultLogIsBoundedAndRedacted(t *testing.T) {
	dir := t.TempDir()
	for n := range 2000 {
		must(t, LogFault(dir, noon, "prompt", privacy.WithoutProject().Scrub(strconv.Itoa(n)+" password=hunter2 "+strings.Repeat("x", 300))))
	}
	faults, err := Faults(dir)
	must(t, err)
	last := faults[len(faults)-1]
	if len(faults) > 800 || !strings.HasPrefix(last.Detail.String(), "1999 password=[redacted] ") || !last.Time.Equal(noon) {
		t.Errorf("%d faults, ending in %+v", len(faults), last)
	}
}
