package state

import (
	"errors"
	"os"
	"slices"
	"time"

	"enforce/internal/disk"
)

// DecisionPoller reads decisions again and again. It works on copies of the databases,
// so no hook ever waits for it. The zero value is ready to use.
type DecisionPoller struct{ known map[string]polledDecisions }

type polledDecisions struct {
	written time.Time
	entries []LogEntry
}

// Latest returns the last n decisions of each folder, oldest first. Of a
// database that cannot be copied between two writes, it has those that it had before.
func (p *DecisionPoller) Latest(dirs []string, n int) []LogEntry {
	if p.known == nil {
		p.known = map[string]polledDecisions{}
	}
	var all []LogEntry
	for _, dir := range dirs {
		// A file's time moves in steps, so a write may yet follow within a recent one.
		if info, err := os.Stat(dir + dbFile); err == nil && !info.ModTime().Equal(p.known[dir].written) {
			written := info.ModTime()
			settled := time.Since(info.ModTime()).Abs() > 50*time.Millisecond
			if entries, err := decisionsInCopy(dir, written); err == nil {
				if !settled {
					written = time.Time{}
				}
				p.known[dir] = polledDecisions{written, slices.Clone(entries[max(len(entries)-n, 0):])}
			}
		}
		all = append(all, p.known[dir].entries...)
	}
	slices.SortStableFunc(all, func(a, b LogEntry) int { return a.Time.Compare(b.Time) })
	return all
}

func decisionsInCopy(dir string, written time.Time) ([]LogEntry, error) {
	data, err := disk.Read(disk.OS{}, dir+dbFile, 1<<30)
	info, statErr := os.Stat(dir + dbFile)
	if err != nil || statErr != nil || !info.ModTime().Equal(written) {
		return nil, errors.Join(err, statErr, errors.New("it was not copied whole"))
	}
	scratch, err := os.MkdirTemp("", "enforce-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := os.WriteFile(scratch+dbFile, data, 0o600); err != nil {
		return nil, err
	}
	return Decisions(scratch, 0)
}
