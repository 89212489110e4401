//go:build e2e && unix

// Package dist_test gets enforce in each of the ways that a user can, for this machine's platform.
package dist_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"enforce/internal/disk"
	"enforce/internal/hooktest"
	"enforce/internal/text"
	"enforce/policy"
)

// scratchUser has a project, a scratch home, and in ~/origin a repository of the source as it is now.
type scratchUser struct{ *hooktest.ScratchProject }

func newScratchUser(t *testing.T) scratchUser {
	u := scratchUser{hooktest.Bare(t)}
	u.Git("init", "-q")
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := hooktest.Go(t.Context(), "env", name)
		u.Must(err)
		u.Env[name] = value
	}
	u.Env["GOPROXY"], u.Env["CGO_ENABLED"] = "off", "0"
	u.run(".", "go", "telemetry", "off") // whose child would still write to the home folder as it is removed
	entries, err := os.ReadDir(hooktest.Source("."))
	u.Must(err)
	u.Must(os.Mkdir(u.Path("~/origin"), 0o755))
	for _, entry := range entries {
		if !text.Listed(".git .cache bin dist", entry.Name()) {
			u.run("~/origin", "cp", "-R", hooktest.Source(entry.Name()), ".")
		}
	}
	for _, args := range []string{"init -q", "add .", "commit -qm source"} {
		u.run("~/origin", "git", strings.Fields(args)...)
	}
	return u
}

// run also takes a program in the home folder.
func (u scratchUser) run(dir, program string, args ...string) string {
	u.T.Helper()
	if strings.HasPrefix(program, "~/") {
		program = u.Path(program)
	}
	return u.RunIn(dir, program, args...)
}

func (u scratchUser) expect(got, pattern string) {
	u.T.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		u.T.Errorf("want %s, got:\n%s", pattern, got)
	}
}

func (u scratchUser) clone(dir string) {
	u.Git("clone", "-q", "file://"+u.Path("~/origin"), u.Path(dir))
}

const installed = "~/" + policy.BinDir + "/enforce"

// worksWithout deletes what enforce came from. status then runs each hook as the client would.
func (u scratchUser) worksWithout(version string, sources ...string) {
	u.T.Helper()
	for _, dir := range append(sources, "~/origin") {
		u.Must(os.RemoveAll(u.Path(dir)))
	}
	u.expect(u.run(".", installed, "version"), `^enforce `+version+` \(`+runtime.GOOS+"/"+runtime.GOARCH)
	u.expect(u.run(".", installed, "status", "--json"), `(?s)"ok": true,.*"warnings": \[\]`)
	u.expect(u.run(".", installed, "install", "--agent", "codex"), "^Created .codex/hooks.json")
}

func programs(u scratchUser, dir string) []string {
	entries, err := os.ReadDir(u.Path(dir))
	u.Must(err)
	var names []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "enforce") || dir == "~/go/bin" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestFromAnUntaggedClone(t *testing.T) {
	u := newScratchUser(t)
	u.Env["GOFLAGS"] = "-buildvcs=false" // as some machines have it
	u.clone("~/clone")
	commit := u.run("~/clone", "git", "rev-parse", "HEAD")[:12]
	u.Must(os.MkdirAll(u.Path("~/code"), 0o755))
	u.Must(os.Rename(u.Root, u.Path("~/code/shop")))
	u.Root = u.Path("~/code/shop")
	u.run("~/clone", "sh", "-c", regexp.MustCompile(`(?m)^make install .*`).FindString(u.Read("~/clone/README.md")))
	u.worksWithout(`v0\.0\.0-\d{14}-`+commit, "~/clone")
	u.expect(u.run(".", "~/.local/bin/enforce", "--version"), commit)
}

func TestFromTheArchiveOfATag(t *testing.T) {
	u := newScratchUser(t)
	u.Git("-C", u.Path("~/origin"), "tag", "v1.2.3")
	u.Env["GOFLAGS"] = "-buildvcs=false"
	u.clone("~/clone")
	name := "enforce_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	for _, dir := range []string{"~/origin", "~/clone"} {
		u.run(dir, "make", "dist", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	}
	sum := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(u.Read("~/origin/dist/"+name+".tar.gz"))), name)
	if listed := u.Read("~/clone/dist/enforce_1.2.3_checksums.txt"); listed != sum {
		t.Errorf("one build has the checksum %s and another lists %s", sum, listed)
	}
	u.run("~/.", "tar", "xzf", "clone/dist/"+name+".tar.gz")
	dir := "~/" + name
	files := strings.Fields("LICENSE README.md CHANGELOG.md docs/install.md completions/enforce.zsh licenses/go/LICENSE")
	for _, dep := range regexp.MustCompile(`\tdep\t(\S+)`).FindAllStringSubmatch(u.run(dir, "go", "version", "-m", "."), -1) {
		files = append(files, "licenses/"+dep[1])
	}
	for _, file := range append(files, "licenses/go.etcd.io/bbolt/LICENSE") {
		if !disk.Exists(disk.OS{}, u.Path(dir+"/"+file)) {
			t.Errorf("the archive lacks %s", file)
		}
	}
	u.expect(u.run(".", dir+"/enforce", "install"), `Copied \d+ executables`)
	if want, got := programs(u, "~/clone/cmd"), programs(u, "~/"+policy.BinDir); !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	u.worksWithout(`v1\.2\.3`, "~/clone", dir)
}

func TestFromGoInstallInAChangedTree(t *testing.T) {
	u := newScratchUser(t)
	u.Git("-C", u.Path("~/origin"), "tag", "v1.2.3")
	u.run("~/origin", "go", "install", "./cmd/...")
	if want, got := programs(u, "~/origin/cmd"), programs(u, "~/go/bin"); !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	u.run(".", "~/go/bin/enforce", "install")

	// enforce is upgraded and the hooks are not: at first it lies alone, with only versions to compare.
	u.Write("~/origin/README.md", "Changed.\n")
	u.run("~/origin", "go", "build", "-o", u.Path("~/alone/enforce"), "./cmd/enforce")
	u.expect(u.run(".", "~/alone/enforce", "status"), `another build \(v1\.2\.3\) than this enforce \(v1\.2\.3\+dirty\)`)
	u.run("~/origin", "go", "install", "./cmd/...")
	u.run(".", "~/go/bin/enforce", "install")
	u.worksWithout(`v1\.2\.3\+dirty`, "~/go/bin")
}

func TestVersionsWithoutGit(t *testing.T) {
	u := newScratchUser(t)
	u.Git("-C", u.Path("~/origin"), "tag", "v1.2.3")
	u.run("~/origin", "git", "archive", "--prefix=exported/", "-o", u.Path("~/source.tar"), "v1.2.3")
	u.run("~/.", "tar", "xf", "source.tar")
	u.Must(os.RemoveAll(u.Path("~/origin/.git")))
	// The home folder's own repository says nothing of the source in it.
	for _, args := range []string{"init -q", "commit -qm dotfiles --allow-empty", "tag v0.9.9"} {
		u.run("~/.", "git", strings.Fields(args)...)
	}
	for dir, version := range map[string]string{"~/exported": `v1\.2\.3`, "~/origin": "devel"} {
		u.run(dir, "go", "build", "-trimpath", "./cmd/enforce")
		u.expect(u.run(".", dir+"/enforce", "version"), "^enforce "+version+" ")
	}
}
