package policy_test

import (
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/policy"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("données/\r\n*.csv\r\n")
	for name, text := range map[string]string{
		"clean":  "données/\n*.csv\n",
		"CRLF":   "données/\r\n*.csv\r\n",
		"BOM":    "\ufeffdonnées/\n*.csv",
		"spaces": "données/  \n\n*.csv \r\n",
		"UTF-16": utf16,
		"CR":     "# note\rdonnées/\r*.csv\r",
	} {
		s := hooktest.New(t)
		s.Write(".enforce/noise.ignore", text)
		p := s.Project()
		for _, path := range []string{"données/a", "b.csv"} {
			if _, ok := p.Noise(p.Locate(s.Path(path))); !ok {
				t.Errorf("%s: %s is not noise", name, path)
			}
		}
	}
}

func TestConfig(t *testing.T) {
	s := hooktest.New(t)
	s.Write("~/.config/enforce/config", "mode audit\nloop-deny 9\nlook-lines 50\n")
	s.Write(".enforce/config", "\ufeff# ours\r\nloop-deny\t6 # tries\r\nmode off\r\nlook-lines = 9\r\n"+
		"loop-wait soon\r\ncolour red\r\nlook-bytes 32KB\r\nloop-advise 5")
	s.Env["ENFORCE_LOOP_ADVISE"] = "4"
	p := s.Project()
	want := policy.DefaultConfig()
	want.Mode, want.ModeFrom = policy.Audit, "~/.config/enforce/config"
	want.LoopDeny, want.LoopAdvise = 6, 4
	want.LookLines, want.LookBytes = 50, 32<<10
	if p.Config != want || want.LoopWait != time.Minute {
		t.Errorf("got %+v", p.Config)
	}
	causes := []string{
		`config:3: "mode off" is skipped: only the user`,
		`config:4: "look-lines = 9" is skipped: write "key value"`,
		"config:5:",
		"no such setting",
	}
	for i, cause := range causes {
		if len(p.Problems) != len(causes) || !strings.Contains(p.Problems[i].Error(), cause) {
			t.Fatalf("got %v", p.Problems)
		}
	}
	s.Must(p.SaveMode(policy.Off))
	if got := s.Project().Config.Mode; got != policy.Off {
		t.Errorf("after saving: %s", got)
	}
}

func TestBudgetsAsTheyAreTyped(t *testing.T) {
	for value, want := range map[string][2]int{
		"$5": {0, 500}, "5usd": {0, 500}, "7.50 USD": {0, 750}, "5$": {0, 500}, "600k": {600_000, 0}, "off": {},
		"5": {9000}, "$1,000": {9000}, "$1.000": {9000}, "$": {9000},
	} {
		s := hooktest.New(t)
		s.Write(".enforce/config", "budget 9k\nbudget "+value+"\n")
		if p := s.Project(); [2]int{p.Config.Budget, p.Config.BudgetCents} != want || (len(p.Problems) > 0) != (want[0] == 9000) {
			t.Errorf("%s: got %+v, %v", value, p.Config, p.Problems)
		}
	}
}

func TestAPolicyFileThatIsNotOneIsSkipped(t *testing.T) {
	s := hooktest.New(t)
	s.Link(".enforce/config", "/dev/zero")
	s.Write(".enforce/noise.ignore", strings.Repeat("*\n", policy.MaxFileSize))
	p := s.Project()
	if _, noise := p.Noise(p.Locate(s.Path("a"))); noise || len(p.Problems) != 2 {
		t.Errorf("noise is %v, with the problems %v", noise, p.Problems)
	}
}

func TestAHomeRepositoryIsNotTheProject(t *testing.T) {
	s := hooktest.New(t)
	s.Write("~/.git/HEAD", "")
	s.Write("~/notes/a.md", "")
	if got := policy.FindWorktree(disk.OS{}, s.Path("~/notes"), s.Home).Root; got != s.Path("~/notes") {
		t.Errorf("got %s", got)
	}
}

// windows is a file system with drive letters, in which case does not matter.
type windows struct{ files fstest.MapFS }

func (w windows) Stat(path string) (fs.FileInfo, error) { return w.files.Stat(strings.ToLower(path)) }

func (w windows) ReadDir(path string) ([]fs.DirEntry, error) {
	return w.files.ReadDir(strings.ToLower(path))
}

func (w windows) Resolve(path string) (string, error) {
	_, err := w.Stat(path)
	return path, err
}

func (w windows) Open(path string) (*io.SectionReader, io.Closer, error) {
	data, err := w.files.ReadFile(strings.ToLower(path))
	if err != nil {
		return nil, nil, syscall.ENOENT
	}
	return io.NewSectionReader(strings.NewReader(string(data)), 0, int64(len(data))), io.NopCloser(nil), nil
}

func TestWindowsPaths(t *testing.T) {
	files := windows{fstest.MapFS{"c:/users/dev/shop/.enforce/private.ignore": {Data: []byte("/Web/.env\r\n~/.ssh/\r\n")}}}
	p := policy.Open(files, `c:\Users\Dev\shop\web`, func(name string) string { return map[string]string{"HOME": `C:\Users\Dev`}[name] })
	for path, want := range map[string]bool{
		`C:\Users\Dev\shop\web\.env`: true, `c:/users/dev/SHOP/WEB/.ENV`: true, `/c/Users/Dev/shop/web/.env`: true,
		`web\.env`: true, `src\..\web\.env`: true,
		`\\?\C:\Users\Dev\shop\web\.env`: true, `C:\Users\Dev\.ssh\id_rsa`: true,
		`.env`: false, `D:\Users\Dev\shop\web\.env`: false, `..\shop2\web\.env`: false,
	} {
		if _, got := p.Private(p.Locate(disk.Abs(p.Root, path))); got != want {
			t.Errorf("%s in %s: private is %v", path, p.Root, got)
		}
	}
}
