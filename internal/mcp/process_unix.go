//go:build unix

package mcp

import (
	"os/exec"
	"syscall"
)

// isolate has a command start without a terminal, and be stopped along with all that it has started.
// It returns the function that kills those.
func isolate(cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // there may be none left
}
