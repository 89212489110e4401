package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"

	"enforce/internal/text"
	"enforce/internal/version"
)

// archiveContents is what one archive holds.
type archiveContents struct {
	version string
	files   map[string]archiveFile
}

type archiveFile struct {
	data []byte
	mode fs.FileMode
}

func assemble(ctx context.Context, goos, goarch string) (*archiveContents, error) {
	bin, err := os.MkdirTemp("", "enforce-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(bin)
	goCommand := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(ctx, "go", args...)
		// The oldest processors of each kind, whatever this machine's Go is set to.
		cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0")
		cmd.Stderr = os.Stderr
		return cmd.Output()
	}
	if _, err := goCommand("build", "-buildvcs=auto", "-trimpath", "-ldflags=-s -w", "-o", bin+"/", "./cmd/..."); err != nil {
		return nil, err
	}
	modules, err := goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/...")
	if err != nil {
		return nil, err
	}
	program := bin + "/enforce"
	if goos == "windows" {
		program += ".exe"
	}
	b := &archiveContents{version.FromStamp(version.Stamp(program)), map[string]archiveFile{}}
	all := func(string) bool { return true }
	for _, part := range []struct {
		from, to string
		mode     fs.FileMode
		wanted   func(name string) bool
	}{
		{bin, ".", 0o755, all},
		{".", ".", 0o644, func(name string) bool { return text.Listed("README.md CHANGELOG.md LICENSE", name) }},
		{"docs", "docs", 0o644, all},
		{"internal/cli/completions", "completions", 0o644, all},
	} {
		if err := b.add(part.from, part.to, part.mode, part.wanted); err != nil {
			return nil, err
		}
	}
	return b, b.addLicences(string(modules))
}

// addLicences takes a line for each linked package, with its module's path and folder.
func (b *archiveContents) addLicences(modules string) error {
	folders := map[string]string{}
	for line := range strings.Lines(modules) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[module] = dir
	}
	// Go's runtime is under the same terms, and packagers move its own copy out of GOROOT.
	folders["go"] = folders["golang.org/x/sys"]
	for module, dir := range folders {
		if err := b.add(dir, "licenses/"+module, 0o644, func(name string) bool {
			return text.ContainsAny(strings.ToUpper(name), "LICENSE", "LICENCE", "COPYING", "NOTICE", "PATENTS") && path.Ext(name) != ".go"
		}); err != nil {
			return fmt.Errorf("take the licence of %s: %w", module, err)
		}
	}
	return nil
}

// add takes the wanted files of a folder and of the wanted folders in it. There must be some.
func (b *archiveContents) add(from, to string, mode fs.FileMode, wanted func(name string) bool) error {
	dir := os.DirFS(from)
	had := len(b.files)
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		skip := strings.HasPrefix(entry.Name(), ".") || !wanted(name)
		if skip && entry.IsDir() {
			return fs.SkipDir
		}
		if skip || entry.IsDir() {
			return nil
		}
		data, err := fs.ReadFile(dir, name)
		b.files[path.Join(to, name)] = archiveFile{data, mode}
		return err
	})
	if err == nil && len(b.files) == had {
		return fmt.Errorf("%s has none of the files that are wanted from it", from)
	}
	return err
}
