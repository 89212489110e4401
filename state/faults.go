package state

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/privacy"
)

// Faults go to a plain file, one JSON object a line, because the database may be the fault.
const (
	faultFile    = "/errors.log"
	maxFaultFile = 128 << 10 // then it becomes errors.log.1
)

// LogFault records that a hook could not do its job.
func LogFault(dir string, now time.Time, event string, fault privacy.Text) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := dir + faultFile
	if info, err := os.Stat(path); err == nil && info.Size() > maxFaultFile {
		_ = os.Rename(path, path+".1") // a parallel hook may have been first
	}
	line := now.UTC().AppendFormat([]byte(`{"format":1,"time":"`), time.RFC3339Nano)
	line = gjson.AppendJSONString(append(line, `","event":`...), event)
	line = gjson.AppendJSONString(append(line, `,"error":`...), fault.String())
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(line, "}\n"...))
	return errors.Join(err, f.Close())
}

// Faults returns the faults logged in dir, oldest first.
func Faults(dir string) ([]LogEntry, error) {
	var entries []LogEntry
	for _, path := range []string{dir + faultFile + ".1", dir + faultFile} {
		data, err := os.ReadFile(path)
		if err != nil && !disk.Missing(err) {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			if f := gjson.GetMany(line, "time", "event", "error"); f[2].Exists() {
				entries = append(entries, LogEntry{
					Time: f[0].Time(), Event: f[1].Str, Action: "error", Detail: privacy.WithoutProject().Scrub(f[2].Str),
				})
			}
		}
	}
	return entries, nil
}

// FaultSince reports whether a hook has failed since t, so that the state may have missed something.
func (s *Store) FaultSince(t time.Time) bool {
	if s.db.dir == "" {
		return false
	}
	info, err := os.Stat(s.db.dir + faultFile)
	if err != nil || info.ModTime().Before(t.Add(-2*time.Second)) { // file times are coarse
		return false
	}
	faults, _ := Faults(s.db.dir)
	return len(faults) == 0 || faults[len(faults)-1].Time.After(t)
}
