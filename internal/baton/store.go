package baton

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/policy"
)

func archiveDir(p *policy.Project) string { return Dir(p) + "/kept" }

// Set makes the text the standing note of the project's checkout, and returns it as it was saved.
func Set(p *policy.Project, typed string, now time.Time, scrubber *privacy.Scrubber) (Note, error) {
	n := Note{now, p.Root, clean(typed, scrubber)}
	switch {
	case strings.Contains(typed, "\x00"):
		return n, errors.New("the note is not text")
	case n.Text == "":
		return n, errors.New("the note is empty; to end the baton, run `enforce baton clear`")
	case len(n.Text) > MaxBytes:
		return n, fmt.Errorf("the note has %d bytes and the limit is %d; put the details in a file, and name that", len(n.Text), MaxBytes)
	}
	return n, save(p, n)
}

// Clear leaves the project's checkout without a note.
func Clear(p *policy.Project, now time.Time) error { return save(p, Note{Time: now, Root: p.Root}) }

func save(p *policy.Project, n Note) error {
	if p.StateDir == "" {
		return policy.ErrNoHome
	}
	if err := os.MkdirAll(archiveDir(p), 0o700); err != nil {
		return err
	}
	file := standingFile(p, n.Root)
	err := archiveStanding(p, file)
	if err == nil && n.Text != "" {
		err = archive(p, n.encode(), ".txt")
	}
	if err == nil {
		err = disk.Replace(file, n.encode(), 0o600)
	}
	if err != nil {
		return err
	}
	return syncDirs(archiveDir(p), Dir(p), p.StateDir, p.User.State)
}

// archiveStanding copies the note that is about to be replaced. It has its copy already, unless it was edited or damaged.
func archiveStanding(p *policy.Project, file string) error {
	saved, err := disk.Read(disk.OS{}, file, maxFileBytes)
	if disk.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	n, err := decode(saved, privacy.WithoutProject())
	switch {
	case errors.Is(err, errNewer):
		return fmt.Errorf("read the baton %s: %w", file, err)
	case err != nil:
		return archive(p, saved, ".damaged")
	case n.Text != "":
		return archive(p, saved, ".txt")
	}
	return nil
}

func archive(p *policy.Project, content []byte, extension string) error {
	return disk.Replace(archiveDir(p)+"/"+strconv.FormatUint(xxhash.Sum64(content), 16)+extension, content, 0o600)
}

// syncDirs makes new names outlast a power cut. Windows cannot sync a folder.
func syncDirs(dirs ...string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	for _, dir := range dirs {
		f, err := os.Open(dir)
		if err != nil {
			return err
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

// List returns the standing notes of all the project's checkouts, and those that were replaced
// or cleared, newest first. A file that cannot be read is an error, and hides no other.
func List(p *policy.Project, scrubber *privacy.Scrubber) (standing, earlier []Note, err error) {
	if p.StateDir == "" {
		return nil, nil, policy.ErrNoHome
	}
	standing, err = readAll(Dir(p), scrubber)
	earlier, archiveErr := readAll(archiveDir(p), scrubber)
	earlier = slices.DeleteFunc(earlier, func(n Note) bool { return slices.Contains(standing, n) })
	return standing, earlier, errors.Join(err, archiveErr)
}

// Listing is a project's notes as seen from one checkout, each list newest first.
type Listing struct {
	// Current is what a new session in this checkout gets.
	Current   *Note  `json:"current"`
	Elsewhere []Note `json:"elsewhere"`
	Earlier   []Note `json:"earlier"`
}

// Overview is [List] with the note for a session in dir set apart.
func Overview(p *policy.Project, dir string, scrubber *privacy.Scrubber) (Listing, error) {
	standing, earlier, err := List(p, scrubber)
	listing := Listing{Elsewhere: standing, Earlier: earlier}
	note, _ := Current(disk.OS{}, p, dir, func() *privacy.Scrubber { return scrubber }) // List has reported the same files
	if note.Text != "" {
		listing.Current = &note
		listing.Elsewhere = slices.DeleteFunc(standing, func(n Note) bool { return n == note })
	}
	return listing, err
}

func readAll(dir string, scrubber *privacy.Scrubber) ([]Note, error) {
	notes := []Note{}
	entries, err := os.ReadDir(dir)
	if disk.Missing(err) {
		return notes, nil
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".txt") {
			continue
		}
		n, readErr := read(disk.OS{}, dir+"/"+entry.Name(), scrubber)
		err = errors.Join(err, readErr)
		if n.Text != "" {
			notes = append(notes, n)
		}
	}
	slices.SortFunc(notes, func(a, b Note) int { return b.Time.Compare(a.Time) })
	return notes, err
}
