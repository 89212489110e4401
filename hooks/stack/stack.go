// Package stack gives a hook's goroutine all the stack it will need, at once.
//
// Left alone, the stack doubles several times while libraries initialise and
// checks run, and each time the runtime pages in the tables of every function
// on it. That is a twentieth of a hook's run. This package imports nothing, so
// it is initialised first, while there is almost nothing to copy.
package stack

// never keeps the compiler from dropping the frame, whose pages are not touched.
var never bool

func init() { reserve(never) }

//go:noinline
func reserve(use bool) {
	if use {
		var frame [40 << 10]byte
		keep(frame[:])
	}
}

//go:noinline
func keep([]byte) {}
