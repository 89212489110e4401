package session

import "sync"

// ProgressCounter returns a function, for any goroutine, that adds to how many bytes of a total have been read, and tells of the progress.
func (h *History) ProgressCounter(total int64) func(size int64) {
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
