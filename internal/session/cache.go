package session

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/disk"
	"enforce/internal/parallel"
)

// cacheFormat is the version of the cache's files. Each is also good only for the build that wrote it.
const cacheFormat = 2

// cacheJob is one thing to work out. Its name is a hash, and its stamp changes when the answer may have.
type cacheJob struct {
	name  uint64
	stamp uint64
	size  int64
}

type cacheEntry[T any] struct {
	Stamp uint64
	Value T
}

func (l Log) stamp() uint64 {
	return xxhash.Sum64String(l.Path) ^ uint64(l.Size)*0x9e3779b97f4a7c15 + uint64(l.Updated.UnixNano())
}

func (s *Session) stamp() (sum uint64) {
	for _, log := range s.Logs {
		sum += log.stamp()
	}
	return sum
}

// Gather returns what work makes of each session. It works in parallel, and only on those whose logs or whose
// project's secrets have changed since the last report of this kind. salt, unless nil, stands for whatever else the
// answer depends on. What work returns is stored, so its text is [privacy.Text], from [Session.Secrets].
func Gather[T any](h *History, kind string, sessions []*Session, salt func(*Session) string, work func(*Session) T) []T {
	return gather(h, kind, sessions, salt, work, func(T) bool { return true })
}

// GatherNumbers is [Gather] for answers that hold no text, and so opens no scrubber.
func GatherNumbers(h *History, kind string, sessions []*Session, work func(*Session) []int64) [][]int64 {
	return gather(h, kind, sessions, nil, work, func([]int64) bool { return false })
}

// gather asks for the stamp of a project's scrubber only about the answers that hold text of that project's.
func gather[T any](
	h *History, kind string, sessions []*Session, salt func(*Session) string, work func(*Session) T, holdsText func(T) bool,
) []T {
	type result struct {
		Value     T
		Malformed int
		// Secrets is the scrubber's stamp.
		Secrets uint64
	}
	jobs := make([]cacheJob, len(sessions))
	names := make(map[uint64]bool, len(h.Sessions))
	for _, s := range h.Sessions {
		names[xxhash.Sum64String(s.Key())] = true
	}
	for i, s := range sessions {
		jobs[i] = cacheJob{name: xxhash.Sum64String(s.Key()), stamp: s.stamp(), size: s.Size}
		if salt != nil {
			jobs[i].stamp += xxhash.Sum64String(salt(s))
		}
	}
	secrets := func(i int, value T) uint64 {
		if !holdsText(value) {
			return 0
		}
		return sessions[i].Secrets().Stamp()
	}
	current := func(i int, r result) bool { return r.Secrets == secrets(i, r.Value) }
	values := make([]T, len(sessions))
	for i, r := range cached(h, kind, jobs, names, current, func(i int) (result, bool) {
		value := work(sessions[i])
		return result{value, sessions[i].Malformed, secrets(i, value)}, !sessions[i].failed
	}) {
		values[i] = r.Value
		sessions[i].Malformed = r.Malformed
	}
	return values
}

// cached does the jobs whose answers are not in the cache or not current, and stores
// those that work says are whole. Answers under a name that is not live are dropped.
func cached[T any](
	h *History, kind string, jobs []cacheJob, live map[uint64]bool, current func(int, T) bool, work func(int) (T, bool),
) []T {
	if len(jobs) == 0 {
		return nil
	}
	file := h.cache + "/" + kind + ".gob"
	entries := loadCache[T](file)
	before := len(entries)
	maps.DeleteFunc(entries, func(name uint64, _ cacheEntry[T]) bool { return !live[name] })

	values := make([]T, len(jobs))
	known := make([]bool, len(jobs))
	parallel.For(len(jobs), func(i int) {
		e, ok := entries[jobs[i].name]
		values[i] = e.Value
		known[i] = ok && e.Stamp == jobs[i].stamp && current(i, e.Value)
	})
	var todo []int
	var total int64
	for i, j := range jobs {
		if !known[i] {
			delete(entries, j.name) // it may hold a secret that was not known then
			todo = append(todo, i)
			total += j.size
		}
	}
	slices.SortFunc(todo, func(a, b int) int { return cmp.Compare(jobs[b].size, jobs[a].size) }) // largest first balances the cores
	var mutex sync.Mutex
	count := h.ProgressCounter(total)
	parallel.For(len(todo), func(n int) {
		i := todo[n]
		value, whole := work(i)
		mutex.Lock()
		defer mutex.Unlock()
		values[i] = value
		if whole {
			entries[jobs[i].name] = cacheEntry[T]{jobs[i].stamp, value}
		}
		count(jobs[i].size)
	})
	if !h.readOnly && (len(todo) > 0 || len(entries) != before) {
		_ = storeCache(file, entries) // without a cache, reports are only slower
	}
	return values
}

func cacheHeader() []byte {
	build := "unknown"
	if program, err := os.Executable(); err == nil {
		if info, err := os.Stat(program); err == nil {
			build = fmt.Sprint(info.Size(), ".", info.ModTime().UnixNano())
		}
	}
	return fmt.Appendf(nil, "enforce cache, format %d, build %s\n", cacheFormat, build)
}

// loadCache returns no entries for a file that is missing, damaged or another build's.
func loadCache[T any](file string) map[uint64]cacheEntry[T] {
	entries := map[uint64]cacheEntry[T]{}
	data, _ := disk.Read(disk.OS{}, file, 1<<30)
	data, ok := bytes.CutPrefix(data, cacheHeader())
	end := len(data) - 8
	if !ok || end < 0 || binary.BigEndian.Uint64(data[end:]) != xxhash.Sum64(data[:end]) {
		return entries
	}
	if err := gob.NewDecoder(bytes.NewReader(data[:end])).Decode(&entries); err != nil {
		clear(entries)
	}
	return entries
}

func storeCache[T any](file string, entries map[uint64]cacheEntry[T]) error {
	out := bytes.NewBuffer(cacheHeader())
	start := out.Len()
	if err := gob.NewEncoder(out).Encode(entries); err != nil {
		return err
	}
	if err := os.MkdirAll(disk.Parent(file), 0o700); err != nil {
		return err
	}
	return disk.ReplaceUnsynced(file, binary.BigEndian.AppendUint64(out.Bytes(), xxhash.Sum64(out.Bytes()[start:])))
}
