package privacy_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/internal/privacy"
)

const (
	password = "plum-Otter-7731-velvet"
	random   = "Zq7Lm2Xv9Rt4Kp8Wn3Hd6Bc1"
)

func mask(name string) string { return privacy.MaskStart + name + "]" }

func wantMasked(t *testing.T, scrubber *privacy.Scrubber, value, name string) {
	t.Helper()
	if got := scrubber.Mask("saw " + value + "."); got != "saw "+mask(name)+"." {
		t.Errorf("%s: got %q", name, got)
	}
}

func wantWhole(t *testing.T, scrubber *privacy.Scrubber, text string) {
	t.Helper()
	if got := scrubber.Mask(text); got != text {
		t.Errorf("%q became %q", text, got)
	}
}

func open(s *hooktest.ScratchProject, change func(*privacy.Sources)) *privacy.Scrubber {
	from := privacy.Sources{Project: s.Project(), Files: disk.OS{}, Search: privacy.AllFoldersWhenDue}
	if change != nil {
		change(&from)
	}
	return privacy.Open(from)
}

// age puts every file's time in the past, as it is once a project has been at rest.
func age(s *hooktest.ScratchProject) {
	then := time.Now().Add(-time.Hour)
	s.Must(filepath.WalkDir(s.Root, func(path string, _ fs.DirEntry, _ error) error {
		if !disk.Exists(disk.OS{}, path) { // a link that leads nowhere
			return nil
		}
		return os.Chtimes(path, then, then)
	}))
}

func TestAKnownValueIsMaskedWhereverItStands(t *testing.T) {
	s := hooktest.New(t)
	s.Write(".env", "DB_PASSWORD="+password+"\nSHORT_PASS=k9Tr0ub4\nLONGER_PASS="+password+"-2\n")
	scrubber := s.Scrubber()
	wantMasked(t, scrubber, password+"-2", "LONGER_PASS")
	wantMasked(t, scrubber, "plum-\x1b[1;31mOtter\x1b[0m-7731-velvet", "DB_PASSWORD")
	wantWhole(t, scrubber, "\x1b[32mok\x1b[0m plum-Otter k9Tr0ub5")
	if got := scrubber.Mask("\x1b]0;mysql " + password + "\adone"); strings.Contains(got, password) {
		t.Errorf("in a terminal's title: got %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		around := rapid.StringMatching(`[a-z0-9 \n"=:é]{0,30}`)
		before, after := around.Draw(t, "before"), around.Draw(t, "after")
		value := rapid.SampledFrom([]string{password, "k9Tr0ub4"}).Draw(t, "value")
		text := before + value + after + value
		for _, got := range []string{scrubber.Mask(text), scrubber.Scrub(text).String(), scrubber.ScrubOutput(text).String()} {
			if strings.Contains(got, value) || strings.Count(got, "\n") != strings.Count(text, "\n") {
				t.Errorf("%q became %q", text, got)
			}
		}
		if once := scrubber.Mask(text); scrubber.Mask(once) != once {
			t.Errorf("%q is masked again: %q", once, scrubber.Mask(once))
		}
	})
	if got := scrubber.Line("bad \x1b[31m"+password, 20); got != "bad "+privacy.Redacted {
		t.Errorf("a line is scrubbed before it is cut: got %q", got)
	}
}

func TestWordsThatTheProjectUsesAreNoSecrets(t *testing.T) {
	s := hooktest.New(t)
	s.WriteAll(map[string]string{
		".env": "SSO_PASSWORD=keycloak\nMAIL_PASSWORD=sunflower\nJWT_SECRET=shop-jwt-2024\nAPI_KEY=" + random + "\n" +
			"NODE_ENV=development\n",
		".env.example": "JWT_SECRET=shop-jwt-2024\nAPI_KEY=" + random + "\n", "compose.yaml": "image: keycloak\n",
	})
	scrubber := s.Scrubber()
	wantWhole(t, scrubber, "keycloak, shop-jwt-2024, development and sunflowers")
	wantMasked(t, scrubber, "sunflower", "MAIL_PASSWORD")
	wantMasked(t, scrubber, random, "API_KEY")
}

func TestADoubtfulValueIsKeptOutOfStoresOnly(t *testing.T) {
	s := hooktest.New(t)
	s.Write(".env", "DOOR=w4rehouse-c0de-77\nAWS_REGION=eu-central-1\n")
	s.Scrubber()
	scrubber := privacy.Remembered(s.Project())
	wantWhole(t, scrubber, "w4rehouse-c0de-77 in eu-central-1")
	if got := scrubber.Scrub("w4rehouse-c0de-77 in eu-central-1"); got != privacy.Redacted+" in eu-central-1" {
		t.Errorf("got %q", got)
	}
}

func TestARotatedValueStaysKnownAndNoneIsKeptInClear(t *testing.T) {
	s := hooktest.New(t)
	s.Write(".env", "DB_PASSWORD="+password+"\n")
	before := s.Scrubber().Stamp()
	s.Write(".env", "DB_PASSWORD="+random+"\n")
	if s.Scrubber().Stamp() == before {
		t.Error("the stamp has not changed")
	}
	s.Must(os.Remove(s.Path(".env")))
	for _, scrubber := range []*privacy.Scrubber{s.Scrubber(), privacy.Remembered(s.Project())} {
		wantMasked(t, scrubber, password, "DB_PASSWORD")
		wantMasked(t, scrubber, random, "DB_PASSWORD")
	}
	files, err := filepath.Glob(s.Project().StateDir + "/*")
	s.Must(err)
	for _, file := range files {
		info, err := os.Stat(file)
		s.Must(err)
		if stored := s.Read(file); strings.Contains(stored, password[:6]) || strings.Contains(stored, random[:6]) || info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v and holds %q", file, info.Mode(), stored)
		}
	}
}

// The lines were written by the first build that had the format, for a project at /shop.
func TestFingerprintsOfFormat1AreRead(t *testing.T) {
	s := hooktest.Bare(t)
	project := s.Project()
	project.Main = "/shop"
	s.Write(project.StateDir+"/"+privacy.KnownFile, s.Read(disk.Abs(must(os.Getwd()), "testdata/fingerprints1")))
	scrubber := privacy.Remembered(project)
	wantMasked(t, scrubber, password, "DB_PASSWORD")
	wantMasked(t, scrubber, "sunflower", "MAIL_PASSWORD")
	wantWhole(t, scrubber, "sunflowers")
	if got := scrubber.Mask("DB_PASSWORD=k9Tr0ub4x"); got != "DB_PASSWORD="+mask("DB_PASSWORD") {
		t.Errorf("got %s", got)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestDamagedStateIsLearntAgain(t *testing.T) {
	for _, file := range []string{privacy.KnownFile, "watched"} {
		for _, damage := range []string{"", "\x00\xffvalue 1 2", "enforce watch list, format 1 0 9999 -1\n"} {
			s := hooktest.New(t)
			s.Write(".env", "DB_PASSWORD="+password+"\n")
			age(s)
			open(s, nil)
			s.Write(s.Project().StateDir+"/"+file, damage)
			open(s, nil)
			wantMasked(t, privacy.Remembered(s.Project()), password, "DB_PASSWORD")
		}
	}
}

func TestHooksThatLearnAtOnceLoseNothing(t *testing.T) {
	s := hooktest.New(t)
	var hooks sync.WaitGroup
	for n := range 16 {
		hooks.Go(func() {
			open(s, func(from *privacy.Sources) { from.Environ = []string{fmt.Sprintf("A_TOKEN=%s-%02d", random, n)} })
		})
	}
	hooks.Wait()
	for n := range 16 {
		wantMasked(t, privacy.Remembered(s.Project()), fmt.Sprintf("%s-%02d", random, n), "A_TOKEN")
	}
}

type countingFS struct {
	disk.OS
	stats, listings int
}

func (c *countingFS) Stat(path string) (fs.FileInfo, error) {
	c.stats++
	return c.OS.Stat(path)
}

func (c *countingFS) ReadDir(path string) ([]fs.DirEntry, error) {
	c.listings++
	return c.OS.ReadDir(path)
}

func TestALargeProjectIsListedOnceAndThenWatched(t *testing.T) {
	s := hooktest.New(t)
	for n := range 1500 {
		s.Write(fmt.Sprintf("packages/p%d/src/a.ts", n), "")
	}
	const deep = "packages/p1499/src/a/b/c/d/"
	s.Write(deep+".env", "DEEP_KEY="+random+"\n")
	s.Write("node_modules/left/test/.env", "THEIR_KEY=k9Tr0ub4x-theirs\n")
	age(s)
	// With no time to look, each call gets a little further.
	for range 2 {
		wantWhole(t, open(s, func(from *privacy.Sources) { from.Patience = time.Nanosecond }), random)
	}
	wantMasked(t, open(s, nil), random, "DEEP_KEY")
	wantWhole(t, open(s, nil), "k9Tr0ub4x-theirs")

	files := &countingFS{}
	open(s, func(from *privacy.Sources) { from.Files = files })
	if files.listings > 0 || files.stats > 12 {
		t.Errorf("an everyday call listed %d folders and asked about %d paths", files.listings, files.stats)
	}

	s.Write(deep+".env.local", "BESIDE_KEY=k9Tr0ub4x-beside\n")
	wantMasked(t, open(s, nil), "k9Tr0ub4x-beside", "BESIDE_KEY")
	age(s)
	open(s, nil)

	s.Write("packages/p7/.env", "NAMED_KEY=k9Tr0ub4x-named\n")
	s.Write("packages/p8/.env", "LATER_KEY=k9Tr0ub4x-later\n")
	wantMasked(t, open(s, func(from *privacy.Sources) { from.Named = []string{s.Path("packages/p7/.env")} }), "k9Tr0ub4x-named", "NAMED_KEY")
	longAgo := time.Now().Add(-time.Minute)
	s.Must(os.Chtimes(s.Project().StateDir+"/watched", longAgo, longAgo))
	wantWhole(t, open(s, func(from *privacy.Sources) { from.Search = privacy.KnownFolders }), "k9Tr0ub4x-later")
	wantMasked(t, open(s, nil), "k9Tr0ub4x-later", "LATER_KEY")
}

func TestEveryCheckoutCounts(t *testing.T) {
	s := hooktest.New(t)
	s.Git("init", "-q")
	s.Git("add", ".")
	s.Git("commit", "-qm", "first")
	s.Write(".env", "MAIN_KEY="+password+"\n")
	age(s)
	open(s, nil)
	s.Git("worktree", "add", "-q", "../other")
	s.Write("../other/web/.env", "OTHER_KEY="+random+"\n")
	wantMasked(t, open(s, nil), random, "OTHER_KEY")

	s.Must(os.RemoveAll(s.Project().StateDir))
	s.Root = disk.Clean(s.Path("../other"))
	wantMasked(t, open(s, nil), password, "MAIN_KEY")
}

func TestANewRuleIsFollowedAtOnce(t *testing.T) {
	s := hooktest.New(t)
	s.Write("conf/live.ini", "token = "+password+"\n")
	age(s)
	wantWhole(t, open(s, nil), password)
	s.Write(".enforce/private.ignore", s.Read(".enforce/private.ignore")+"live.ini\n")
	wantMasked(t, open(s, nil), password, "token")
}

func TestAPathThatChangesItsKind(t *testing.T) {
	s := hooktest.New(t)
	s.WriteAll(map[string]string{"api/.env/python": "", ".secrets": ""})
	s.Link("web/.env", "../../vars")
	age(s)
	open(s, nil)
	s.Must(errors.Join(os.RemoveAll(s.Path("api/.env")), os.Remove(s.Path(".secrets"))))
	s.WriteAll(map[string]string{"api/.env": "A_KEY=" + random + "1", ".secrets/api": "B_KEY=" + random + "2",
		"../vars": "C_KEY=" + random + "3"})
	for i, name := range []string{"A_KEY", "B_KEY", "C_KEY"} {
		wantMasked(t, open(s, nil), fmt.Sprint(random, i+1), name)
	}
}

func TestARepositoryCannotHideWordsOrCommands(t *testing.T) {
	s := hooktest.New(t)
	s.Write("tools/.env", "BUILD_TOKEN=\"cp notes.txt out7;\"\nA_SECRET=function\nB_SECRET="+random)
	s.Git("init", "-q")
	s.Git("add", "tools")
	wantWhole(t, s.Scrubber(), "function build() { cp notes.txt out7; }")
	wantMasked(t, s.Scrubber(), random, "B_SECRET")
}

func TestReadOnlyWritesNothing(t *testing.T) {
	s := hooktest.Bare(t)
	s.Write(".env", "DB_PASSWORD="+password+"\n")
	wantMasked(t, open(s, func(from *privacy.Sources) { from.ReadOnly = true }), password, "DB_PASSWORD")
	if disk.Exists(disk.OS{}, s.Project().StateDir) {
		t.Error("there is a state folder")
	}
}
