package repair

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/session/timeline"
)

const (
	// File holds a project's repairs, in its state folder.
	File   = "repairs.json"
	format = 1
	tag    = "enforce repair "
)

// Action is what was done about a cause.
type Action string

// The actions.
const (
	Tightened Action = "tightened"
	Loosened  Action = "loosened"
	Undone    Action = "undone"
)

// Repair is one change.
type Repair struct {
	Cause  timeline.Cause `json:"cause"`
	Action Action         `json:"action"`
	Time   time.Time      `json:"time"`
	// Tier counts from 1, and is 0 for a fix that is left to the user.
	Tier int `json:"tier"`
	// Settings are all the lines that the config in Root now has for the cause.
	Settings []string `json:"settings"`
	Root     string   `json:"root"`
	// Before is kept because agents delete old logs.
	Before CauseShare `json:"before"`
}

// Tag marks the repair's lines in the config.
func (r Repair) Tag() string { return tag + fixFor(r.Cause).name }

// Keys returns the names of the repair's settings.
func (r Repair) Keys() (keys []string) {
	for _, setting := range r.Settings {
		keys = append(keys, keyOf(setting))
	}
	return keys
}

func keyOf(setting string) string {
	key, _, _ := strings.Cut(setting, " ")
	return key
}

// Record is a project's repairs, oldest first.
type Record struct {
	Format  int      `json:"format"`
	Repairs []Repair `json:"repairs"`
}

// Load reads the record in a state folder. It is the user's data, so one that cannot be read is an error, never replaced.
func Load(dir string) (Record, error) {
	r := Record{Format: format}
	content, err := disk.ReadText(disk.OS{}, dir+"/"+File, 16<<20)
	if disk.Missing(err) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(content), &r)
	}
	if r.Format > format {
		return r, fmt.Errorf("%s/%s has format %d, from a newer enforce; upgrade this one", dir, File, r.Format)
	}
	for i := 0; i < len(r.Repairs) && err == nil; i++ {
		r.Repairs[i].Cause, err = ParseCause(string(r.Repairs[i].Cause))
	}
	if err != nil {
		return r, fmt.Errorf("read %s/%s: %w; mend it or move it away", dir, File, err)
	}
	return r, nil
}

// Save writes the record and syncs it, after a backup.
func (r Record) Save(dir string) error {
	encoded, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return disk.ReplaceWithBackup(dir+"/"+File, append(encoded, '\n'))
}

// With returns the record after one more repair.
func (r Record) With(repair Repair) Record {
	return Record{format, append(slices.Clip(r.Repairs), repair)}
}

// latest returns the last thing that was done about a cause.
func (r Record) latest(cause timeline.Cause) (Repair, bool) {
	for _, repair := range slices.Backward(r.Repairs) {
		if repair.Cause == cause {
			return repair, true
		}
	}
	return Repair{}, false
}

// roots returns the checkouts whose config has had lines for a cause since it was last undone.
func (r Record) roots(cause timeline.Cause) []string {
	var roots []string
	for _, repair := range r.Repairs {
		if repair.Cause == cause && repair.Action == Undone {
			roots = nil
		} else if repair.Cause == cause && !slices.Contains(roots, repair.Root) {
			roots = append(roots, repair.Root)
		}
	}
	return roots
}

// standing returns the repairs that are in force, oldest first.
func (r Record) standing() []Repair {
	var standing []Repair
	for _, repair := range r.Repairs {
		standing = slices.DeleteFunc(standing, func(s Repair) bool { return s.Cause == repair.Cause })
		if repair.Action != Undone {
			standing = append(standing, repair)
		}
	}
	return standing
}
