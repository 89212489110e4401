package keyformat

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func rowsOf(table string) []string {
	return slices.DeleteFunc(strings.Split(table, "\n"), func(row string) bool { return row == "" || row[0] == '#' })
}

// fill makes up a text of the shape, with the secret between ‹ and ›. Its runs hold letters and digits only.
func (n noise) fill(shape string) string {
	if !strings.Contains(shape, "^") {
		shape = "^" + shape
	}
	shape = strings.NewReplacer("{uuid}", uuidShape, "^", "‹").Replace(shape)
	return regexp.MustCompile(`\{.*?}`).ReplaceAllStringFunc(shape, func(braces string) string {
		r, _ := cutRun(braces)
		characters := slices.DeleteFunc([]byte(alnums), func(c byte) bool { return !r.has(c) })
		return n.of(string(characters), min(r.max, r.min+40))
	}) + "›"
}

// examples has a text with a secret for each shape in the tables.
func (n noise) examples() []string {
	var texts []string
	for _, row := range rowsOf(markedFormats) {
		shape, _, _ := strings.Cut(row, " ")
		if shape == privateKeyMarker {
			texts = append(texts, pem("", "‹\n"+n.keyLines(3, 64)+"\n›"))
			continue
		}
		texts = append(texts, n.fill(shape))
	}
	for _, row := range rowsOf(labelledFormats) {
		columns := strings.Fields(row)
		for _, shape := range columns[1 : len(columns)-1] {
			texts = append(texts, strings.ToUpper(columns[0])+"_TOKEN="+n.fill(shape))
		}
	}
	return texts
}

func TestRowsAreWellFormed(t *testing.T) {
	name := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	for _, row := range rowsOf(tables) {
		if _, marker := markerOf(row); len(marker) < clueLength-1 || !name.MatchString(nameOf(row)) {
			t.Errorf("bad marker or name in %q", row)
		}
	}
}

func TestEveryShapeIsFoundAtEveryOffset(t *testing.T) {
	for _, example := range newNoise(9).examples() {
		for offset := range 9 {
			check(t, strings.Repeat(" ", offset)+example)
		}
	}
}

func TestKeysAreFoundAmongOtherText(t *testing.T) {
	examples := newNoise(10).examples()
	filler := rapid.SampledFrom(strings.Split(ordinaryText, "\n"))
	separator := rapid.SampledFrom([]string{" ", "\n", "\t", `"`, "'", `\n`, ";", ", ", "\x1b[0m"})
	rapid.Check(t, func(r *rapid.T) {
		var text strings.Builder
		for _, example := range rapid.SliceOfN(rapid.SampledFrom(examples), 1, 6).Draw(r, "keys") {
			text.WriteString(filler.Draw(r, "filler") + separator.Draw(r, "before") + example + separator.Draw(r, "after"))
		}
		if got := marked(unmark.Replace(text.String())); got != text.String() {
			r.Errorf("got  %q\nwant %q", got, text.String())
		}
	})
}

// A search that read a run again from each marker in it would be a hundred times slower on these.
func TestTimeIsLinear(t *testing.T) {
	const size, limit = 64 << 10, 60 * time.Millisecond
	pieces := []string{beginLine(""), beginLine("") + "\n" + strings.Repeat("Qx7", 22), "-", "[1;"}
	for _, row := range rowsOf(tables) {
		_, marker := markerOf(row)
		pieces = append(pieces, marker)
	}
	for _, piece := range pieces {
		for _, joint := range []string{"", "-", "/", ".", "=", " "} {
			text := strings.Repeat(piece+joint, size/len(piece+joint))
			took := time.Hour
			for try := 0; try < 3 && took > limit; try++ { // the machine may be busy
				start := time.Now()
				Find(text)
				took = time.Since(start)
			}
			if took > limit {
				t.Errorf("%v for many of %q", took, piece+joint)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, example := range newNoise(11).examples() {
		f.Add(unmark.Replace(example))
	}
	f.Add(ordinaryText)
	f.Add(beginLine("") + `\n\/\`)
	f.Fuzz(func(t *testing.T, text string) {
		matches := Find(text)
		end := 0
		for _, m := range matches {
			if m.From < end || m.To <= m.From || m.To > len(text) || m.To-m.From > MaxKeyLength || m.Name == "" {
				t.Fatalf("bad match %v among %v", m, matches)
			}
			end = m.To
		}
		// Where the text starts must not matter to a search that takes several bytes at a time.
		for i := range matches {
			matches[i].From += 3
			matches[i].To += 3
		}
		if shifted := Find("\n\n\n" + text); !slices.Equal(shifted, matches) {
			t.Errorf("got %v, but want %v", shifted, matches)
		}
	})
}
