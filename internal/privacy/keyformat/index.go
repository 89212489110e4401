package keyformat

import (
	"math/bits"
	"strings"
	"sync"

	"enforce/internal/text"
)

// A clue is the piece of a marker that the search looks for, in either case.
// A marker may be one byte shorter than this, and is then its own clue.
const clueLength = 4

// clueOffset picks a piece that is rare in text: one that spans two words, as k_te does in sk_test_, or else the marker's end.
func clueOffset(marker string) int {
	last := max(len(marker)-clueLength, 0)
	for at := range last {
		if text.IsAlphanumeric(marker[at]) && !text.IsAlphanumeric(marker[at+1]) {
			return at
		}
	}
	return last
}

const (
	tables     = markedFormats + labelledFormats
	maxFormats = 330
	slotBits   = 12
	chainBits  = 9
)

// formatsByLiteral leads from a place in a text to the formats that may have their clue there.
//
// Its sieve differs from text.TrigramFilter in looking at a fourth byte: three letters
// from each of some hundred vendors would stop the search in every line.
type formatsByLiteral struct {
	// The hash of a clue's first three bytes picks a slot, and the fourth byte one of its bits.
	sieve [1 << slotBits]uint32
	// The same hash picks a chain of formats. Format 0 is unused, and ends a chain.
	chains  [1 << chainBits]uint16
	formats [maxFormats]formatRow
}

// formatRow locates a row of the tables.
type formatRow struct {
	clueHash     uint32
	rowAt        uint16
	next         uint16
	markerOffset uint8
	markerLength uint8
	clueOffset   uint8
}

func (f *formatRow) isLabel() bool { return int(f.rowAt) >= len(markedFormats) }

func (f *formatRow) marker() string {
	return tables[int(f.rowAt)+int(f.markerOffset):][:f.markerLength]
}

func (f *formatRow) row() string {
	row, _, _ := strings.Cut(tables[f.rowAt:], "\n")
	return row
}

var shared struct {
	once  sync.Once
	index formatsByLiteral
}

func loadIndex() *formatsByLiteral {
	shared.once.Do(shared.index.build)
	return &shared.index
}

func (x *formatsByLiteral) build() {
	count := 0
	for at := 0; at < len(tables); {
		length := strings.IndexByte(tables[at:], '\n')
		if length > 0 && tables[at] != '#' {
			offset, marker := markerOf(tables[at : at+length])
			count++
			x.formats[count] = formatRow{rowAt: uint16(at), markerOffset: uint8(offset), markerLength: uint8(len(marker))}
		}
		at += length + 1
	}
	// Backwards, so that each chain is in the order of the tables.
	for ; count > 0; count-- {
		x.add(uint16(count))
	}
}

func (x *formatsByLiteral) add(number uint16) {
	format := &x.formats[number]
	marker := format.marker()
	offset := clueOffset(marker)
	clue := marker[offset:]
	hash := hashAt(clue, 0)
	format.clueHash, format.clueOffset = hash, uint8(offset)
	fourthBytes := ^uint32(0)
	if len(clue) >= clueLength {
		fourthBytes = 1 << (clue[3] % 32)
	}
	x.sieve[hash>>(32-slotBits)] |= fourthBytes
	chain := &x.chains[hash>>(32-chainBits)]
	format.next = *chain
	*chain = number
}

// first returns the first format whose clue starts like text[at:], or nil.
func (x *formatsByLiteral) first(text string, at int) *formatRow {
	hash := hashAt(text, at)
	return x.search(x.chains[hash>>(32-chainBits)], hash)
}

// after returns the next format whose clue starts like that of f, or nil.
func (x *formatsByLiteral) after(f *formatRow) *formatRow { return x.search(f.next, f.clueHash) }

func (x *formatsByLiteral) search(number uint16, hash uint32) *formatRow {
	for ; number != 0; number = x.formats[number].next {
		if x.formats[number].clueHash == hash {
			return &x.formats[number]
		}
	}
	return nil
}

// hashOf hashes the three low bytes.
func hashOf(bytes uint32) uint32 { return bytes * (0x9e3779 << 8) }

func hashAt(s string, at int) uint32 {
	return hashOf(uint32(s[at]) | uint32(s[at+1])<<8 | uint32(s[at+2])<<16 | 0x202020)
}

// probe has its lowest bit set if the four low bytes, in lower case, may be a clue.
func (x *formatsByLiteral) probe(bytes uint64) uint32 {
	return x.sieve[hashOf(uint32(bytes))>>(32-slotBits)] >> (bytes >> 24 % 32)
}

func lowerEight(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56 | 0x2020202020202020
}

// next returns the first place from at on where a clue may be, or -1.
func (x *formatsByLiteral) next(text string, at int) int {
	// Eight places at a time, with one branch.
	for ; at+12 <= len(text); at += 8 {
		block := text[at : at+12]
		a, b := lowerEight(block), lowerEight(block[4:])
		p0, p1, p2, p3 := x.probe(a), x.probe(a>>8), x.probe(a>>16), x.probe(a>>24)
		p4, p5, p6, p7 := x.probe(b), x.probe(b>>8), x.probe(b>>16), x.probe(b>>24)
		if (p0|p1|p2|p3|p4|p5|p6|p7)&1 != 0 {
			return at + bits.TrailingZeros32(p0&1|p1&1<<1|p2&1<<2|p3&1<<3|p4&1<<4|p5&1<<5|p6&1<<6|p7<<7)
		}
	}
	for ; at+clueLength <= len(text); at++ {
		if x.sieve[hashAt(text, at)>>(32-slotBits)]>>(text[at+3]%32)&1 != 0 {
			return at
		}
	}
	return -1
}
