// Command enforce installs the hooks and shows what they do.
package main

import (
	"context"
	"os"

	"enforce/internal/cli"
)

func main() {
	system := cli.System{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Environ: os.Environ()}
	os.Exit(cli.Run(context.Background(), os.Args[1:], system))
}
