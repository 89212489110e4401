package shielded

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/term"
)

// execute runs a command with both its streams going to consume, and returns its exit code as a shell would.
func (c Command) execute(cmd *exec.Cmd, consume func(io.Reader)) (int, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	cmd.Stdin = c.Stdin
	cmd.Stdout, cmd.Stderr = w, w
	signals := make(chan os.Signal, 4)
	for _, s := range forwardedSignals() {
		if !signal.Ignored(s) { // under nohup, the command must go on ignoring it too
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := errors.Join(cmd.Start(), w.Close()); err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its outcome is in ProcessState
		// Something that it left running may hold the pipe open for ever.
		_ = r.SetReadDeadline(time.Now().Add(2 * time.Second))
		close(ended)
	}()
	stdin, _ := c.Stdin.(*os.File)
	onTerminal := stdin != nil && term.IsTerminal(int(stdin.Fd()))
	go func() {
		for {
			select {
			case <-ended:
				return
			case s := <-signals:
				if s != os.Interrupt || !onTerminal { // the terminal has sent it Ctrl-C already
					_ = cmd.Process.Signal(s) // it may just have ended
				}
			}
		}
	}()
	consume(deadlineReader{r, c.Warn})
	<-ended
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// deadlineReader takes a read deadline for the end of the input.
type deadlineReader struct {
	io.Reader
	warn func(error)
}

func (d deadlineReader) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		d.warn(errors.New("the command left a process running; its output is no longer read, so it may fail when it next prints"))
		err = io.EOF
	}
	return n, err
}
