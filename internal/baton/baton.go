// Package baton keeps the notes that are left for the next session.
//
// They are the user's data, so they are synced files in the project's state
// folder, apart from its database. Each checkout has one file for its standing
// note, and every note is first copied to a name of its own. So writers need no
// lock, and replacing or clearing a note loses nothing.
package baton

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/policy"
)

const (
	// MaxBytes is the limit on a note, which every request of a session pays for.
	MaxBytes = 3000

	format       = 1
	formatPrefix = "enforce baton, format "
	maxFileBytes = 1 << 20
)

var errNewer = errors.New("it is from a newer enforce; upgrade this one")

// Note is one hand-off note. Without a Text it stands for none.
type Note struct {
	Time time.Time `json:"time"`
	// Root is the checkout in which it was set.
	Root string       `json:"root"`
	Text privacy.Text `json:"text"`
}

// Dir returns the folder that holds a project's notes.
func Dir(p *policy.Project) string { return p.StateDir + "/baton" }

func standingFile(p *policy.Project, root string) string {
	return Dir(p) + "/" + policy.Key(root) + ".txt"
}

// Current returns the note for a session in dir. A worktree that has none of its
// own gets the main checkout's, unless it has been cleared there since.
// The scrubber is asked for only if there may be a note.
func Current(files disk.FS, p *policy.Project, dir string, scrubber func() *privacy.Scrubber) (Note, error) {
	if p.StateDir == "" || !disk.Exists(files, Dir(p)) {
		return Note{}, nil
	}
	root := p.Root
	if tree := policy.FindWorktree(files, disk.Real(files, dir), p.User.Home); tree.Main == p.Main {
		root = tree.Root // a client may name the main checkout as the project of a session in a worktree
	}
	n, err := read(files, standingFile(p, root), scrubber())
	if err == nil && n.Text == "" && root != p.Main {
		cleared := n.Time
		n, err = read(files, standingFile(p, p.Main), scrubber())
		if n.Time.Before(cleared) {
			return Note{}, nil
		}
	}
	return n, err
}

// Age says how long before now the note was set, as "3 hours ago".
func (n Note) Age(now time.Time) string {
	if age := now.Sub(n.Time); age >= time.Minute {
		return text.Duration(age) + " ago"
	}
	return "just now"
}

func (n Note) encode() []byte {
	version := formatPrefix + strconv.Itoa(format)
	origin := n.Time.UTC().Format(time.RFC3339Nano) + " " + strconv.Quote(n.Root)
	return []byte(version + "\n" + origin + "\n" + n.Text.String() + "\n")
}

// read returns no note for a file that is missing.
func read(files disk.FS, file string, scrubber *privacy.Scrubber) (n Note, err error) {
	saved, err := disk.Read(files, file, maxFileBytes)
	if disk.Missing(err) {
		return n, nil
	}
	if err == nil {
		n, err = decode(saved, scrubber)
	}
	if err != nil {
		return Note{}, fmt.Errorf("read the baton %s: %w", file, err)
	}
	return n, nil
}

// decode cleans the text again, since the file may have been edited, and a value may have become a secret.
func decode(saved []byte, scrubber *privacy.Scrubber) (n Note, err error) {
	content, err := disk.Decode(string(saved))
	if err != nil {
		return n, err
	}
	first, rest, _ := strings.Cut(content, "\n")
	second, body, _ := strings.Cut(rest, "\n")
	number, marked := strings.CutPrefix(strings.TrimSpace(first), formatPrefix)
	version, _ := strconv.Atoi(number)
	if marked && version > format {
		return n, errNewer
	}
	when, where, _ := strings.Cut(strings.TrimSpace(second), " ")
	n.Time, err = time.Parse(time.RFC3339, when)
	if err == nil {
		n.Root, err = strconv.Unquote(where)
	}
	if !marked || version != format || err != nil {
		return n, errors.New("its first two lines are damaged; `enforce baton set` or `clear` moves it aside")
	}
	n.Text = clean(body, scrubber).Clip(MaxBytes)
	return n, nil
}

func clean(s string, scrubber *privacy.Scrubber) privacy.Text {
	return scrubber.Scrub(strings.ReplaceAll(s, "\r\n", "\n")).ValidUTF8().TrimSpace()
}
