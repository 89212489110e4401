package installer

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/policy"
)

// Executable returns the path of one of our programs in dir.
func Executable(dir, program string) string {
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return filepath.Join(dir, program)
}

// StalePrograms is the executables that differ from the installed ones.
type StalePrograms struct {
	user policy.UserFolders
	// stale has their names in the folder from.
	from  string
	stale []string
}

// PlanPrograms compares the executables in the folder from with the user's.
func PlanPrograms(from string, user policy.UserFolders) (StalePrograms, error) {
	p := StalePrograms{user: user, from: from}
	names := []string{"enforce"}
	for _, hook := range agents.For("").Hooks() {
		if !slices.Contains(names, hook.Program()) {
			names = append(names, hook.Program())
		}
	}
	for _, name := range names {
		wanted, err := checksum(Executable(from, name))
		if err != nil {
			return p, fmt.Errorf("find the hook executables next to enforce: %w; "+
				"keep all of an archive's executables together, or build them all with `go install ./cmd/...`", err)
		}
		path := Executable(user.Bin, name)
		installed, _ := checksum(path) // if it cannot be read, it is replaced
		if info, err := os.Stat(path); err != nil || installed != wanted || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
			p.stale = append(p.stale, name)
		}
	}
	return p, nil
}

func checksum(path string) (uint64, error) {
	file, closer, err := disk.OS{}.Open(path)
	if err != nil {
		return 0, err
	}
	defer closer.Close()
	sum := xxhash.New()
	_, err = io.Copy(sum, file)
	return sum.Sum64(), err
}

// Differs reports whether an installed program is not the one that would be copied.
func (p StalePrograms) Differs(program string) bool { return slices.Contains(p.stale, program) }

// Count returns how many executables need copying.
func (p StalePrograms) Count() int { return len(p.stale) }

// Copy installs them, and removes the one that is retired. A hook that starts meanwhile runs the old build or the new.
func (p StalePrograms) Copy() error {
	if err := os.MkdirAll(p.user.Bin, 0o755); err != nil {
		return err
	}
	unlock, err := lock(p.user)
	if err != nil {
		return err
	}
	defer unlock()
	_ = os.Remove(Executable(p.user.Bin, agent.RetiredProgram)) // it is usually gone already
	for _, name := range p.stale {
		data, err := os.ReadFile(Executable(p.from, name))
		if err != nil {
			return err
		}
		path := Executable(p.user.Bin, name)
		disk.RemoveTemporaries(path)
		if runtime.GOOS == "windows" { // which can rename a running program, but not replace it
			_ = os.Rename(path, path+".old")
			defer os.Remove(path + ".old") // unless it runs; then the next upgrade replaces it
		}
		if err := disk.Replace(path, data, 0o755); err != nil {
			return err
		}
	}
	return nil
}
