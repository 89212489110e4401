package saved

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"enforce/internal/privacy"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPruningAndPrivacy(t *testing.T) {
	root := t.TempDir()
	now := time.Now()
	add := func(size int64, age time.Duration) {
		o, f, err := Create(root, now)
		must(t, err)
		must(t, errors.Join(f.Truncate(size), f.Close(), o.WriteMetadata(), os.Chtimes(o.Path, now, now.Add(-age))))
		if info, err := os.Stat(o.Path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%v, %v", info.Mode(), err)
		}
	}
	kept := func() string {
		outputs, err := List(root, privacy.WithoutProject())
		must(t, err)
		return fmt.Sprint(len(outputs), " from ", outputs[0].ID)
	}
	add(1, MaxAge+time.Hour)
	add(1, 0)
	if kept() != "1 from 2" {
		t.Errorf("by age: %s", kept())
	}
	add(2*MaxBytes, 0) // sparse
	add(1, 0)
	if kept() != "1 from 4" {
		t.Errorf("by size: %s", kept())
	}
	for range MaxCount {
		add(1, 0)
	}
	if kept() != "200 from 5" {
		t.Errorf("by count: %s", kept())
	}
}

func TestCopyIsTheSameHoweverTheInputArrives(t *testing.T) {
	key := "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n", 30) + "-----END PRIVATE KEY-----\n"
	small := strings.Repeat("step\n", 50) + key + "password=hunter2\n"
	large := strings.Repeat(small, 900) + strings.Repeat("long token=a1b2c3d4e5f6g7 ", 30000) +
		"\n-----BEGIN CERTIFICATE-----\n" + strings.Repeat("x", 600_000) + "\nno line end"
	for _, c := range []struct {
		input string
		pace  func(io.Reader) io.Reader
	}{{small, iotest.OneByteReader}, {large, iotest.HalfReader}, {large, iotest.DataErrReader}} {
		var written, seen strings.Builder
		must(t, Copy(&written, c.pace(strings.NewReader(c.input)), nil, privacy.WithoutProject(), func(line string) { seen.WriteString(line) }))
		want := privacy.WithoutProject().ScrubOutput(c.input).String()
		if written.String() != want || seen.String() != want || strings.Contains(want, "MIIE") {
			t.Errorf("wrote %d bytes and saw %d, want %d", written.Len(), seen.Len(), len(want))
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space") }

func TestCopyReadsOnWhenTheDiskIsFull(t *testing.T) {
	lines := 0
	err := Copy(fullDisk{}, strings.NewReader(strings.Repeat("line\n", 500_000)), nil, privacy.WithoutProject(), func(string) { lines++ })
	if err == nil || lines != 500_000 {
		t.Errorf("saw %d lines: %v", lines, err)
	}
}
