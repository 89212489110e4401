package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"

	"enforce/internal/session"
	"enforce/internal/text"
)

// showProgress has a slow read say how far it is, on a terminal. It returns the function that wipes that out.
func (a *app) showProgress(h *session.History) (finish func()) {
	if file, ok := a.Stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func() {}
	}
	h.Progress, finish = progress(a.Stderr)
	return finish
}

// progress keeps one line up to date, from when the wait begins to be felt.
func progress(w io.Writer) (update func(done, total int64), finish func()) {
	due, width := time.Now().Add(200*time.Millisecond), 0
	update = func(done, total int64) {
		if time.Now().After(due) {
			line := fmt.Sprintf("Reading logs: %d%% of %s", 100*done/total, text.Size(int(total)))
			due, width = time.Now().Add(100*time.Millisecond), max(width, len(line))
			fmt.Fprintf(w, "\r%-*s", width, line)
		}
	}
	return update, func() {
		if width > 0 {
			fmt.Fprintf(w, "\r%*s\r", width, "")
		}
	}
}
