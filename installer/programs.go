package installer

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"enforce/hooks/agent"
	"enforce/internal/disk"
)

// Executable returns the path of one of our programs in dir.
func Executable(dir, program string) string {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(dir, program)
}

// Programs is the executables that differ from the installed ones.
type Programs struct {
	// Dir is where they go.
	Dir   string
	stale []program
}

type program struct {
	path string
	data []byte
}

// PlanPrograms compares the executables in the folder from with those in to.
func PlanPrograms(from, to string) (Programs, error) {
	p := Programs{Dir: to}
	names := []string{"enforce"}
	for _, hook := range (agent.Claude{}).Hooks() {
		names = append(names, hook.Program())
	}
	for _, name := range names {
		data, err := os.ReadFile(Executable(from, name))
		if err != nil {
			return p, fmt.Errorf("find the hook executables next to enforce: %w; build them all with `make build` or `go install ./cmd/...`", err)
		}
		path := Executable(to, name)
		installed, _ := os.ReadFile(path) // if it cannot be read, it is replaced
		if info, err := os.Stat(path); err != nil || !bytes.Equal(installed, data) || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
			p.stale = append(p.stale, program{path, data})
		}
	}
	return p, nil
}

// Count returns how many executables need copying.
func (p Programs) Count() int { return len(p.stale) }

// Copy installs them. A hook that starts meanwhile runs the old build or the new.
func (p Programs) Copy() error {
	if err := os.MkdirAll(p.Dir, 0o755); err != nil {
		return err
	}
	for _, program := range p.stale {
		if runtime.GOOS == "windows" { // which can rename a running program, but not replace it
			_ = os.Rename(program.path, program.path+".old")
		}
		if err := disk.Replace(program.path, program.data, 0o755); err != nil {
			return err
		}
	}
	return nil
}
