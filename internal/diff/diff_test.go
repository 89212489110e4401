package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"enforce/internal/privacy"
	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// patch applies a diff as strictly as can be: every position, count and line of context must be right.
func patch(t rapid.TB, content, body string) string {
	lines := split(content)
	for _, hunk := range strings.Split(body, "@@ -")[1:] {
		var oldAt, oldCount, newAt, newCount int
		if _, err := fmt.Sscanf(hunk, "%d,%d +%d,%d @@", &oldAt, &oldCount, &newAt, &newCount); err != nil {
			t.Fatalf("%v in\n%s", err, body)
		}
		e := tool.Hunks("@@ -" + hunk)[0]
		at := newAt - min(newCount, 1)
		if len(split(e.Old)) != oldCount || len(split(e.New)) != newCount || at+oldCount > len(lines) ||
			!slices.Equal(lines[at:at+oldCount], split(e.Old)) {
			t.Fatalf("a hunk does not fit %q:\n%s", lines, body)
		}
		lines = slices.Replace(lines, at, at+oldCount, split(e.New)...)
	}
	return strings.Join(lines, "")
}

func TestEditsAddUpToTheDiffBetweenFirstAndLast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "}\n", "\n", "d\n"}), 0, 30)
		first := text.Draw(t, "first")
		whole := rapid.Bool().Draw(t, "the log has the whole file")
		var f File
		now := first
		for range rapid.IntRange(1, 8).Draw(t, "edits") {
			from := rapid.IntRange(0, len(now)).Draw(t, "from")
			to := rapid.IntRange(from, len(now)).Draw(t, "to")
			with := text.Draw(t, "with")
			before := strings.Join(now, "")
			change := transcript.Change{Hunks: []tool.Edit{{Old: strings.Join(now[from:to], ""), New: strings.Join(with, ""), Line: from + 1}}}
			if whole {
				change.Before = func() (string, bool) { return before, true }
			}
			f.Apply(change)
			now = slices.Concat(now[:from], with, now[to:])
		}
		if got := patch(t, strings.Join(first, ""), f.Unified(privacy.WithoutProject()).Body.String()); got != strings.Join(now, "") {
			t.Fatalf("got %q, want %q", got, now)
		}
	})
}

func edit(before, old, replacement string) transcript.Change {
	return transcript.Change{Edits: []tool.Edit{{Old: old, New: replacement}}, Before: func() (string, bool) { return before, before != "" }}
}

func hunk(line int, old, replacement string) transcript.Change {
	return transcript.Change{Hunks: []tool.Edit{{Old: old, New: replacement, Line: line}}}
}

func TestAnEditIsMadeAsAReplacementInTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "cart", "total", "}", "\n", "\n"}), 1, 40), func(words []string) string {
			return strings.Join(words, "")
		})
		now := text.Draw(t, "first")
		var f File
		f.Apply(transcript.Change{Created: true, Edits: []tool.Edit{{New: now, Whole: true}}})
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			from := rapid.IntRange(0, len(now)-1).Draw(t, "from")
			e := tool.Edit{
				Old: now[from:rapid.IntRange(from+1, len(now)).Draw(t, "to")], New: text.Draw(t, "with"),
				All: len(now) < 500 && rapid.Bool().Draw(t, "all"),
			}
			f.Apply(transcript.Change{Edits: []tool.Edit{e}})
			if e.All {
				now = strings.ReplaceAll(now, e.Old, e.New)
			} else {
				now = strings.Replace(now, e.Old, e.New, 1)
			}
		}
		if got := join(f.current().ranges[0].lines); got != now {
			t.Fatalf("got %q, want %q", got, now)
		}
	})
}

func TestDiffs(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	for name, c := range map[string]struct {
		changes []transcript.Change
		want    string
	}{
		"another's change is left out": {
			[]transcript.Change{edit("a\nb\n", "a", "A"), edit("A\nb\ntheirs\n", "b", "B")}, "@@ -1,3 +1,3 @@\n-a\n-b\n+A\n+B\n theirs\n",
		},
		"a formatter's change to ours is kept": {
			[]transcript.Change{edit("a\nb\n", "a", "x=1"), edit("x = 1\nb\n", "b", "B")}, "@@ -1,2 +1,2 @@\n-a\n-b\n+x = 1\n+B\n",
		},
		"a file that has shrunk loses no line twice": {
			[]transcript.Change{
				hunk(4, "d\n", "D\n"), {Edits: []tool.Edit{{New: "z\n", Whole: true}}, Before: func() (string, bool) { return "a\n", true }},
			},
			"@@ -4,1 +4,1 @@\n-d\n+D\n@@ -1,1 +1,1 @@\n-a\n+z\n",
		},
		"a hunk with no old lines is added at the end": {
			[]transcript.Change{edit("a\n", "a", "b"), hunk(0, "", "c\n")}, "@@ -1,1 +1,2 @@\n-a\n+b\n+c\n",
		},
		"and so where the end is not known": {[]transcript.Change{edit("", "", "c\n")}, Unplaced + "\n+c\n"},
		"edits that undo each other":        {[]transcript.Change{edit("a\n", "a", "b"), edit("b\n", "b", "a")}, ""},
		"an edit with no place":             {[]transcript.Change{edit("", "a", "b"), edit("", "b", "c")}, Unplaced + "\n-a\n+c\n"},
		"no final newline": {
			[]transcript.Change{edit("a", "a", "b\n")}, "@@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+b\n",
		},
		"secrets and escapes": {[]transcript.Change{edit(token+"\n", token, "\x1b[2Jgone")}, "@@ -1,1 +1,1 @@\n-[redacted]\n+gone\n"},
	} {
		var f File
		for _, change := range c.changes {
			f.Apply(change)
		}
		if got := f.Unified(privacy.WithoutProject()).Body.String(); got != c.want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestAReadPlacesALaterEdit(t *testing.T) {
	var f File
	f.AddRead("ten\neleven\n", 9, false)
	f.Apply(edit("", "lev", "LEV"))
	if f.Unified(privacy.WithoutProject()).Body.String() != "@@ -10,2 +10,2 @@\n ten\n-eleven\n+eLEVen\n" {
		t.Error(f.Unified(privacy.WithoutProject()).Body.String())
	}
}

func TestHundredsOfChangesAreCountedExactly(t *testing.T) {
	var before, after strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&before, "line %d\n}\n", i)
		fmt.Fprintf(&after, "line %d%s\n}\n", i, strings.Repeat(" changed", min(i%5, 1)^1))
	}
	var f File
	f.Apply(edit(before.String(), before.String(), after.String()))
	if got := f.Unified(privacy.WithoutProject()); got.Added != 600 || got.Removed != 600 {
		t.Errorf("+%d -%d", got.Added, got.Removed)
	}
}

func TestALineCannotPrintOverItself(t *testing.T) {
	var f File
	f.Apply(transcript.Change{Created: true, Edits: []tool.Edit{{New: "wipe()\r # a note\r\n", Whole: true}}})
	if got := f.Unified(privacy.WithoutProject()).Body.String(); got != "@@ -0,0 +1,1 @@\n+wipe()␍ # a note\r\n" {
		t.Errorf("%q", got)
	}
}
