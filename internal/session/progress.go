package session

import "sync"

// ProgressCounter returns a function that counts bytes as read, out of a total, and calls Progress. It is safe for concurrent use.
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
