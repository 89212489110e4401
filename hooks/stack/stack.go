// Package stack grows the main goroutine's stack once, before any other package is initialised.
//
// Otherwise the stack doubles several times, and each time the runtime pages in the tables of every function on it.
// That costs a hook 24 page faults and about 0.1 ms of CPU, which is 7% of an empty Go program's run.
// This package must import nothing, so that it is initialised first.
package stack

// alwaysFalse keeps the compiler from dropping the frame, whose pages are not touched.
var alwaysFalse bool

func init() { reserve(alwaysFalse) }

//go:noinline
func reserve(use bool) {
	if use {
		var frame [40 << 10]byte
		keep(frame[:])
	}
}

//go:noinline
func keep([]byte) {}
