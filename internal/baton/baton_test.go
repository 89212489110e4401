package baton_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"enforce/internal/baton"
	"enforce/internal/disk"
	"enforce/internal/hooktest"
)

func set(s *hooktest.ScratchProject, note string) {
	if _, err := baton.Set(s.Project(), note, time.Now(), s.Scrubber()); err != nil {
		s.T.Error(err)
	}
}

func standingFile(s *hooktest.ScratchProject) string {
	files, err := filepath.Glob(baton.Dir(s.Project()) + "/*.txt")
	s.Must(err)
	return files[0]
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	s := hooktest.New(t)
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() { set(s, "note "+strconv.Itoa(i)) })
	}
	wg.Wait()
	if standing, earlier, err := baton.List(s.Project(), s.Scrubber()); err != nil || len(standing) != 1 || len(earlier) != 19 {
		t.Errorf("got %v, %v, %v", standing, earlier, err)
	}
}

func TestAnEditedNoteIsReadRedactedAndKept(t *testing.T) {
	s := hooktest.New(t)
	set(s, "first")
	file := standingFile(s)
	s.Write(file, "\ufeff"+strings.ReplaceAll(s.Read(file)+"password=hunter2hunter2\n", "\n", "\r\n"))
	const want = "first\npassword=[redacted]"
	if n, err := baton.Current(disk.OS{}, s.Project(), s.Root, s.Scrubber); err != nil || n.Text != want {
		t.Errorf("got %q, %v", n.Text, err)
	}
	set(s, "second")
	_, earlier, err := baton.List(s.Project(), s.Scrubber())
	if err != nil || len(earlier) != 2 || earlier[0].Text != want && earlier[1].Text != want {
		t.Errorf("got %v, %v", earlier, err)
	}
}

func TestADamagedNoteIsMovedAsideAndANewerOneLeftAlone(t *testing.T) {
	s := hooktest.New(t)
	set(s, "first")
	file := standingFile(s)
	s.Write(file, "only my words")
	if _, err := baton.Current(disk.OS{}, s.Project(), s.Root, s.Scrubber); err == nil {
		t.Error("no error for a damaged note")
	}
	set(s, "second")
	if kept, _ := filepath.Glob(baton.Dir(s.Project()) + "/kept/*.damaged"); len(kept) != 1 || s.Read(kept[0]) != "only my words" {
		t.Errorf("kept %v", kept)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}

	const newer = "enforce baton, format 2\n{}"
	s.Write(file, newer)
	if err := baton.Clear(s.Project(), time.Now()); err == nil || !strings.Contains(err.Error(), "newer enforce") || s.Read(file) != newer {
		t.Errorf("got %v", err)
	}
}

func TestAge(t *testing.T) {
	now := time.Now()
	for age, want := range map[time.Duration]string{
		-time.Hour: "just now", time.Minute: "1 minute ago", 5 * time.Hour: "5 hours ago", 100 * time.Hour: "4 days ago",
	} {
		if got := (baton.Note{Time: now.Add(-age)}).Age(now); got != want {
			t.Errorf("%v: got %q", age, got)
		}
	}
}
