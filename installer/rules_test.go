package installer

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"enforce/policy"
)

func (s shop) writePolicy() (changed bool) {
	s.T.Helper()
	noise, private, err := s.PlanPolicy(s.T.Context())
	s.Must(err)
	for _, c := range []*Change{noise.Change, private.Change} {
		changed = changed || !c.Empty()
		s.do(c, nil)
	}
	return changed
}

func (s shop) expectNoise(want bool, paths ...string) {
	s.T.Helper()
	p := s.Project()
	for _, path := range paths {
		if rule, ok := p.Noise(p.Locate(s.Path(path))); (ok && !rule.Exception()) != want {
			s.T.Errorf("%s: noise is not %v (%v)", path, want, rule)
		}
	}
}

func (s shop) track(files ...string) {
	for _, file := range files {
		s.Write(file, "")
	}
	s.Git("init", "-q")
	s.Git("add", "-f", ".")
}

func TestTrackedSourceIsNeverNoise(t *testing.T) {
	s := newShop(t)
	source := []string{
		"build/release.sh", "build/logs/a.go", "app/[id]/logs/page.tsx", "src/vendor/list.ts", "tools/out/a.log.go",
		"pkg/dist/math.js", "a/target/b.rs",
	}
	generated := []string{
		"logs/.gitkeep", "logs/README.md", "vendor/modules.txt", "vendor/x/build/y.go", "node_modules/x/build/i.js", "a/target/a.log",
	}
	s.track(slices.Concat(source, generated)...)
	s.writePolicy()
	s.expectNoise(false, append(source, "build/new.sh")...)
	s.expectNoise(true, append(generated, "build/a.log", "web/build/a.js", "action/dist/a.css")...)
	if s.writePolicy() {
		t.Error("a second run changed the policy")
	}
	s.track("web/coverage/report.ts")
	s.writePolicy()
	s.expectNoise(false, "web/coverage/report.ts")
}

func TestADeliberateRuleGetsNoException(t *testing.T) {
	if got := Exceptions("/p", policy.Rules{{Text: "/build/\ngenerated/\n"}}, []string{"build/a.go", "generated/logs/a.go"}); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestWithoutGitNoFolderNameIsNoise(t *testing.T) {
	s := newShop(t)
	s.writePolicy()
	s.expectNoise(false, "internal/build/build.go")
	s.expectNoise(true, "yarn.lock")
}

func TestGetprismosRulesKeepTheirMeaning(t *testing.T) {
	s := newShop(t)
	s.Write(prismoFile, "# Blocked Context\r\n\r\nnode_modules/**\r\n  gen/api/**  \r\nevents/**\r\n*.csv\r\ndata/dump.sql\r\n[id].bin\r\n")
	s.track("src/events/handler.ts")
	s.writePolicy()
	s.expectNoise(true, "gen/api/a.ts", "web/gen/api/a.ts", "events/1.json", "a/b.csv", "x/data/dump.sql", "[id].bin")
	s.expectNoise(false, "gen/b.ts", "src/events/handler.ts", "node_modules/a/index.d.ts", "i.bin")
	if s.writePolicy() {
		t.Error("a second run changed the policy")
	}
}

func TestImport(t *testing.T) {
	s := newShop(t)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("*.csv\r\n*.tsv")
	s.Must(err)
	s.Write(".enforce/noise.ignore", utf16)
	s.Write("web/.cursorignore", "\ufeff*.snap\n/gen/\n!keep.snap\n")
	s.do(s.Import(t.Context(), s.Path("web/.cursorignore"), false))
	s.expectNoise(true, "a.tsv", "web/a/b.snap", "web/gen/a.ts")
	s.expectNoise(false, "b.snap", "web/a/gen/a.ts", "web/keep.snap")
	if again, err := s.Import(t.Context(), s.Path("web/.cursorignore"), false); err != nil || !again.Empty() {
		t.Errorf("a second import: %v", err)
	}
	s.Write("~/secret", "hunter2")
	s.Link(prismoFile, s.Path("~/secret"))
	if _, _, err := s.PlanPolicy(t.Context()); err == nil || !strings.Contains(err.Error(), "outside the project") {
		t.Errorf("importing through a link: %v", err)
	}
}
