package cli_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// syscallInfo is the kernel's ptrace_syscall_info, as it is on entering a call.
type syscallInfo struct {
	op     uint8
	_      [23]byte
	number uint64
	args   [6]uint64
}

// changesFiles reports whether a thread is about to make a system call that can change a file.
func changesFiles(tid int) bool {
	var call syscallInfo
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(tid),
		unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0)
	switch {
	case errno != 0 || call.op != unix.PTRACE_SYSCALL_INFO_ENTRY:
		return false
	case call.number == unix.SYS_OPENAT:
		return call.args[2]&(unix.O_CREAT|unix.O_TRUNC) != 0
	case call.number == unix.SYS_WRITE:
		target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", tid, call.args[0])) // a pipe has no path
		return strings.HasPrefix(target, "/") && target != os.DevNull
	}
	return slices.Contains([]uint64{
		unix.SYS_MKDIRAT, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FTRUNCATE, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINKAT,
	}, call.number)
}

// killAt runs a command and sends it SIGKILL just before its nth change to a file, counting from 1.
// It returns how many changes were begun, which is less than n if the command ran to its end.
func killAt(cmd *exec.Cmd, n int) (steps int, err error) {
	runtime.LockOSThread() // only the thread that started a process may trace it
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer cmd.Wait() // only to release it, since it is reaped below
	pid := cmd.Process.Pid
	var status unix.WaitStatus
	if _, err := unix.Wait4(pid, &status, 0, nil); err != nil {
		return 0, err
	}
	const options = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_EXITKILL
	if err := errors.Join(unix.PtraceSetOptions(pid, options), unix.PtraceSyscall(pid, 0)); err != nil {
		return 0, err
	}
	for {
		tid, err := unix.Wait4(-pid, &status, unix.WALL, nil)
		signal := status.StopSignal()
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return steps, err
		case tid == pid && !status.Stopped() && steps < n && status.ExitStatus() != 0:
			return steps, fmt.Errorf("exit %d", status.ExitStatus())
		case tid == pid && !status.Stopped():
			return steps, nil
		case !status.Stopped() || steps == n:
			continue
		case signal == unix.SIGTRAP|0x80 && changesFiles(tid):
			steps++
			if steps == n {
				err = cmd.Process.Kill()
			}
		}
		if err != nil {
			return steps, err
		}
		if signal&^0x80 == unix.SIGTRAP || signal == unix.SIGSTOP { // the tracing's own
			signal = 0
		}
		_ = unix.PtraceSyscall(tid, int(signal)) // a thread that has just ended need not go on
	}
}
