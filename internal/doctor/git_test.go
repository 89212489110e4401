package doctor

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"enforce/internal/hooktest"
)

func TestTheIndexKnowsWhichFilesAreSmall(t *testing.T) {
	s := hooktest.New(t)
	s.Write("src/big.go", strings.Repeat("x", minLarge))
	s.Write("src/small é.go", "package src\n")
	s.Write("src/untracked.go", "package src\n")
	s.Git("init", "-q")
	s.Git("add", "src/big.go", "src/small é.go")
	ix := readIndex(t.Context(), s.Root)
	if !slices.Equal(ix.files, []string{"src/big.go", "src/small é.go"}) ||
		ix.isSmall("src/big.go") || !ix.isSmall("src/small é.go") || ix.isSmall("src/untracked.go") {
		t.Errorf("got %+v", ix)
	}
}

func TestAnIndexInAnotherFormatIsNotGuessedAt(t *testing.T) {
	for _, listing := range []string{
		"a\x00", "a\x00  bytes: 3\nb\x00  bytes: 4\n", "a\x00  size: big\n", "a\x00  size: 3\tflags: 0\n  more: 1\n",
	} {
		if ix, understood := parseIndex(bufio.NewReader(strings.NewReader(listing))); understood {
			t.Errorf("%q was read as %+v", listing, ix)
		}
	}
}
