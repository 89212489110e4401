//go:build !unix

package shielded

import "os"

func forwardedSignals() []os.Signal { return []os.Signal{os.Interrupt} }
