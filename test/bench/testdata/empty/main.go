// Command empty is the baseline: a Go program that reads its input and exits.
package main

import (
	"io"
	"os"
)

func main() { _, _ = io.ReadAll(os.Stdin) }
