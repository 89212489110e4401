// Package saved keeps long command output inside the project, where an agent
// can read it without a prompt. It is private to the user and ignored by git.
package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/policy"
)

// Dir is the folder of saved output, under a project's root.
const Dir = policy.LocalDir + "/shield"

// What is kept, apart from the newest output, which always is.
const (
	MaxAge   = 7 * 24 * time.Hour
	MaxBytes = 256 << 20
	MaxCount = 200
	// MaxUnfinished is how far back an output is spared for still being written. Its writer may have been killed.
	MaxUnfinished = 2 * MaxCount
)

// Output describes one saved output: ID.log, with these fields in ID.json.
type Output struct {
	ID      int          `json:"id"`
	Path    string       `json:"path"`
	Time    time.Time    `json:"time"`
	Command privacy.Text `json:"command"`
	// ExitCode is -1 while the command is running.
	ExitCode int          `json:"exit_code"`
	Lines    int          `json:"lines"`
	Bytes    int64        `json:"bytes"`
	Summary  privacy.Text `json:"summary,omitempty"`
}

func pathOf(root string, id int, ext string) string {
	return disk.Abs(root, Dir+"/"+strconv.Itoa(id)+ext)
}

// MakeLocal makes the project's folder for generated files, which git ignores.
func MakeLocal(root string) error { return checkFolders(root, policy.LocalDir, true) }

// checkFolders checks, and with create makes, each folder on the way to one. A repository could
// ship any of them as a link, to have us write or delete somewhere else.
func checkFolders(root, folder string, create bool) error {
	dir := root
	mode := fs.FileMode(0o755)
	for part := range strings.SplitSeq(folder, "/") {
		dir = disk.Abs(dir, part)
		if create {
			if err := os.Mkdir(dir, mode); err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
		info, err := os.Lstat(dir)
		if err != nil {
			return err
		}
		if !info.IsDir() {
			return fmt.Errorf("%s is a link or a file, not a folder", dir)
		}
		if create && part != policy.Dir {
			if err := ignoreAll(dir + "/.gitignore"); err != nil {
				return err
			}
		}
		mode = 0o700
	}
	return nil
}

func ignoreAll(path string) error {
	const all = "*\n"
	if have, err := disk.Read(disk.OS{}, path, 1<<10); err == nil && string(have) == all {
		return nil
	}
	return disk.Replace(path, []byte(all), 0o600)
}

// Create prunes old output and starts a new one. The caller writes the file, closes it and calls [Output.WriteMetadata].
func Create(root string, now time.Time) (Output, *os.File, error) {
	if err := checkFolders(root, Dir, true); err != nil {
		return Output{}, nil, fmt.Errorf("save the output: %w", err)
	}
	outputs, err := scan(root)
	if err != nil {
		return Output{}, nil, fmt.Errorf("save the output: %w", err)
	}
	o := Output{ID: 1, Time: now}
	if len(outputs) > 0 {
		o.ID = outputs[len(outputs)-1].ID + 1
	}
	for ; ; o.ID++ {
		o.Path = pathOf(root, o.ID, ".log")
		f, err := os.OpenFile(o.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) { // a parallel run was first
			continue
		}
		if err != nil {
			return Output{}, nil, fmt.Errorf("save the output: %w", err)
		}
		prune(root, outputs, now)
		return o, f, nil
	}
}

// WriteMetadata stores the metadata of a finished output.
func (o Output) WriteMetadata() error {
	data := []byte(`{"format":1,"exit_code":` + strconv.Itoa(o.ExitCode) + `,"lines":` + strconv.Itoa(o.Lines))
	data = gjson.AppendJSONString(append(data, `,"command":`...), o.Command.String())
	data = gjson.AppendJSONString(append(data, `,"summary":`...), o.Summary.String())
	path := strings.TrimSuffix(o.Path, ".log") + ".json"
	_ = os.Remove(path) // left over, or a link
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(data, "}\n"...))
	return errors.Join(err, f.Close())
}

// scan returns the outputs, oldest first, with only what the folder's listing tells.
func scan(root string) ([]Output, error) {
	entries, err := os.ReadDir(disk.Abs(root, Dir))
	var outputs []Output
	for _, entry := range entries {
		name, isLog := strings.CutSuffix(entry.Name(), ".log")
		id, err := strconv.ParseUint(name, 10, 30)
		if err != nil || !isLog || !entry.Type().IsRegular() {
			continue
		}
		if info, err := entry.Info(); err == nil {
			path := pathOf(root, int(id), ".log")
			outputs = append(outputs, Output{ID: int(id), Path: path, Time: info.ModTime(), Bytes: info.Size(), ExitCode: -1})
		}
	}
	slices.SortFunc(outputs, func(a, b Output) int { return a.ID - b.ID })
	return outputs, err
}

func prune(root string, outputs []Output, now time.Time) {
	var bytes int64
	for i, o := range slices.Backward(outputs) {
		bytes += o.Bytes
		if bytes <= MaxBytes && len(outputs)-i < MaxCount && now.Sub(o.Time) <= MaxAge {
			continue
		}
		metadata := pathOf(root, o.ID, ".json")
		running := !disk.Exists(disk.OS{}, metadata) && now.Sub(o.Time) < time.Hour && len(outputs)-i < MaxUnfinished
		if !running {
			_ = os.Remove(o.Path) // what stays is tried again next time
			_ = os.Remove(metadata)
		}
	}
}

// List returns a project's saved outputs, oldest first. What has become a secret since they were saved is masked in their metadata.
func List(root string, scrubber *privacy.Scrubber) ([]Output, error) {
	if err := checkFolders(root, Dir, false); err != nil {
		if disk.Missing(err) {
			return nil, nil
		}
		return nil, err
	}
	outputs, err := scan(root)
	for i := range outputs {
		o := &outputs[i]
		if data, err := disk.Read(disk.OS{}, pathOf(root, o.ID, ".json"), 1<<20); err == nil {
			metadata := gjson.ParseBytes(data)
			o.Command = scrubber.Scrub(metadata.Get("command").Str)
			o.Summary = scrubber.ScrubOutput(metadata.Get("summary").Str)
			o.ExitCode = int(metadata.Get("exit_code").Int())
			o.Lines = int(metadata.Get("lines").Int())
		}
	}
	return outputs, err
}

// PathFrom returns the output's path as someone in dir would write it.
func (o Output) PathFrom(dir string) string {
	if rel, ok := disk.Rel(dir, o.Path); ok {
		return rel
	}
	return o.Path
}
