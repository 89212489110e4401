package cli

import (
	"fmt"
	"io"
	"time"

	"enforce/internal/session"
	"enforce/internal/text"
)

// showProgress has a slow read say how far it is, on a terminal. It returns the function that erases that line.
func (a *app) showProgress(h *session.History) (finish func()) {
	if asTerminal(a.Stderr) == nil {
		return func() {}
	}
	h.Progress, finish = progress(a.Stderr)
	return finish
}

// progress keeps one line up to date, once the read has taken 200 ms.
func progress(w io.Writer) (update func(done, total int64), finish func()) {
	due := time.Now().Add(200 * time.Millisecond)
	width := 0
	update = func(done, total int64) {
		if time.Now().After(due) {
			line := fmt.Sprintf("Reading logs: %d%% of %s", 100*done/total, text.Size(int(total)))
			due = time.Now().Add(100 * time.Millisecond)
			width = max(width, len(line))
			fmt.Fprintf(w, "\r%-*s", width, line)
		}
	}
	return update, func() {
		if width > 0 {
			fmt.Fprintf(w, "\r%*s\r", width, "")
		}
	}
}
