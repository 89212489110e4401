//go:build linux

package soak

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"enforce/internal/hooktest"
)

const diskSize = 16 << 20

var isolated = flag.Bool("isolated", false, "this process has its own mounts")

// onSmallDisk runs the test again in a child with its own mounts, which end with
// it, and then returns nil. In that child it returns a shop whose home is a tmpfs.
func onSmallDisk(t *testing.T) *hooktest.ScratchProject {
	t.Helper()
	if !*isolated {
		isolate(t)
		return nil
	}
	s := hooktest.New(t)
	if err := syscall.Mount("tmpfs", s.Home, "tmpfs", 0, fmt.Sprint("size=", diskSize)); err != nil {
		t.Skipf("mounting is not permitted here: %v", err)
	}
	t.Cleanup(func() { s.Must(syscall.Unmount(s.Home, syscall.MNT_DETACH)) })
	return s
}

func isolate(t *testing.T) {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", "-isolated", "-bin="+*bin,
		fmt.Sprint("-calls=", *calls), fmt.Sprint("-seed=", *seed), fmt.Sprint("-retries=", *retries))
	// As the root of a user namespace it needs no privilege, and no mount of its own reaches ours.
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := child.CombinedOutput()
	var logged strings.Builder
	for line := range strings.Lines(string(out)) {
		if strings.HasPrefix(line, " ") {
			logged.WriteString(strings.TrimLeft(line, " "))
		}
	}
	switch {
	case child.ProcessState == nil:
		t.Skipf("mounting is not permitted here: %v", err)
	case err != nil:
		t.Fatalf("%v\n%s", err, out)
	case strings.Contains(string(out), "--- SKIP"):
		t.Skip(logged.String())
	}
	t.Log("\n" + logged.String())
}
