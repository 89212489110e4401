//go:build !unix

package cli

import "os"

func passedSignals() []os.Signal { return []os.Signal{os.Interrupt} }
