package history

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel calls work with each number below n, on every core.
func InParallel(n int, work func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// Counter returns a function, for any goroutine, that adds to how many bytes of a total have been read, and tells of the progress.
func (h *History) Counter(total int64) func(size int64) {
	var mutex sync.Mutex
	var done int64
	progress := h.Progress
	return func(size int64) {
		mutex.Lock()
		defer mutex.Unlock()
		done += size
		if progress != nil && total > 0 {
			progress(done, total)
		}
	}
}
