//go:build !unix

package mcp

import (
	"os/exec"
)

// isolate does nothing here, so only the command itself is stopped.
func isolate(*exec.Cmd) (kill func()) { return func() {} }
