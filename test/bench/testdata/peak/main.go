// Command peak runs its arguments and prints their peak resident size in KB.
// A child's peak starts at its parent's, so the parent has to be this small.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	pid, err := syscall.ForkExec(os.Args[1], os.Args[1:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 2, 2}})
	var usage syscall.Rusage
	if err == nil {
		_, err = syscall.Wait4(pid, nil, 0, &usage)
	}
	if err != nil {
		panic(err)
	}
	if runtime.GOOS == "darwin" {
		usage.Maxrss >>= 10
	}
	_, _ = os.Stdout.WriteString(strconv.Itoa(int(usage.Maxrss)))
}
