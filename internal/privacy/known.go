package privacy

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/privacy/secret"
	"enforce/internal/text"
)

// fingerprint is enough to find a value in a text, and not enough to get it back.
type fingerprint struct {
	// start is 24 bits of a hash of the value's first bytes, by which nearly every place in a text is ruled out.
	start  uint32
	length int
	// sum is 64 bits of the value's salted SHA-256.
	sum   uint64
	reach secretScope
	name  string
}

// secretScope is where a value counts as a secret.
type secretScope string

// The reaches, as the stored list spells them.
const (
	anywhere secretScope = "anywhere"
	// asWord is only where no letter or digit touches it.
	asWord secretScope = "as-word"
	// inStores is as a word, and not in a tool's result.
	inStores secretScope = "in-stores"
)

func reachOf(v secret.Value) secretScope {
	switch {
	case v.Doubtful:
		return inStores
	case v.Plain:
		return asWord
	}
	return anywhere
}

const startBits = 24

func compareFingerprints(a, b fingerprint) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.length, a.length), cmp.Compare(a.sum, b.sum), cmp.Compare(a.reach, b.reach))
}

// knownSecrets has the fingerprints of a project's values, and the variables that it keeps for secrets.
type knownSecrets struct {
	// salt differs between projects, so that no table of common passwords serves for two.
	salt uint64
	// values are in order once they are indexed, and of those with one start the longest is first.
	values []fingerprint
	names  []string
	// starts has a slot for the last bits of each value's start, with a bit for its first three. Its length is a power of two.
	starts []uint8
	// nameLengths has a bit for the length of each name.
	nameLengths uint64
}

func saltOf(project string) uint64 { return xxhash.Sum64String(project) | 1 }

func firstBytes(s string) uint64 {
	s = s[:secret.MinLength]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func (k *knownSecrets) startOf(s string) uint32 {
	return uint32(firstBytes(s) * k.salt >> (64 - startBits))
}

func (k *knownSecrets) sumOf(value string) uint64 {
	var buffer [128]byte
	sum := sha256.Sum256(append(binary.BigEndian.AppendUint64(buffer[:0], k.salt), value...))
	return binary.BigEndian.Uint64(sum[:])
}

func (k *knownSecrets) fingerprintOf(v secret.Value) fingerprint {
	return fingerprint{k.startOf(v.Text), len(v.Text), k.sumOf(v.Text), reachOf(v), label(v.Name)}
}

const maxLabel = 80

// label makes a name fit to stand in a mask and in a line of the stored list.
func label(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (text.IsAlphanumeric(byte(r)) || strings.ContainsRune("_-.", r)) {
			return r
		}
		return '_'
	}, cmp.Or(name[:min(len(name), maxLabel)], "secret"))
}

// index makes the lists ready for searching. Of two names for one value, the first is kept.
func (k *knownSecrets) index() {
	slices.SortStableFunc(k.values, compareFingerprints)
	k.values = slices.CompactFunc(k.values, func(a, b fingerprint) bool { return compareFingerprints(a, b) == 0 })
	slices.Sort(k.names)
	k.names = slices.Compact(k.names)
	for _, name := range k.names {
		k.nameLengths |= 1 << (len(name) % 64)
	}
	if len(k.values) == 0 {
		return
	}
	// With a few hundred slots for each value, few places in a text are looked at more closely.
	k.starts = make([]uint8, 1<<min(bits.Len(uint(len(k.values)))+9, startBits-3))
	for _, f := range k.values {
		k.starts[int(f.start)&(len(k.starts)-1)] |= slotBit(f.start)
	}
}

func slotBit(start uint32) uint8 { return 1 << (start >> (startBits - 3)) }

func (k *knownSecrets) has(f fingerprint) bool {
	_, found := slices.BinarySearchFunc(k.values, f, compareFingerprints)
	return found
}

// defines reports whether a private file keeps a variable of this name for a secret.
func (k *knownSecrets) defines(name string) bool {
	if k.nameLengths&(1<<(len(name)%64)) == 0 {
		return false
	}
	_, found := slices.BinarySearch(k.names, name)
	return found
}

// find returns where the known values stand in s, in order. They may overlap. forStore adds the doubtful ones.
func (k *knownSecrets) find(s string, forStore bool) (found []secret.Match) {
	if len(k.values) == 0 {
		return nil
	}
	for at := k.nextStart(s, 0); at >= 0; at = k.nextStart(s, at+1) {
		if f, ok := k.valueAt(s, at, forStore); ok {
			found = append(found, secret.Match{From: at, To: at + f.length, Name: f.name})
		}
	}
	return found
}

// nextStart returns the first place from at on where a value may begin, or -1. Every byte of every result goes through this loop.
func (k *knownSecrets) nextStart(s string, at int) int {
	starts, salt, last := k.starts, k.salt, uint64(len(k.starts)-1)
	_ = starts[last] // spares the bounds checks below
	mayStart := func(first string) uint8 { return starts[firstBytes(first)*salt>>(64-startBits)&last] }
	for at+secret.MinLength <= len(s) {
		// Four places with one branch are twice as fast as one at a time.
		for ; at+3+secret.MinLength <= len(s); at += 4 {
			window := s[at : at+3+secret.MinLength]
			if mayStart(window)|mayStart(window[1:])|mayStart(window[2:])|mayStart(window[3:]) != 0 {
				break
			}
		}
		for end := min(at+4, len(s)-secret.MinLength+1); at < end; at++ {
			if mayStart(s[at:])&slotBit(k.startOf(s[at:])) != 0 {
				return at
			}
		}
	}
	return -1
}

// valueAt returns the longest value that begins at s[at].
func (k *knownSecrets) valueAt(s string, at int, forStore bool) (fingerprint, bool) {
	start := k.startOf(s[at:])
	// Keys of one vendor begin alike, so the search goes from length to length and not from key to key.
	for longest := len(s) - at; ; longest-- {
		i, _ := slices.BinarySearchFunc(k.values, fingerprint{start: start, length: longest}, compareFingerprints)
		if i == len(k.values) || k.values[i].start != start {
			return fingerprint{}, false
		}
		longest = k.values[i].length
		wanted := fingerprint{start: start, length: longest, sum: k.sumOf(s[at : at+longest])}
		// Of one value's reaches, the widest comes first.
		i, _ = slices.BinarySearchFunc(k.values, wanted, compareFingerprints)
		if i == len(k.values) || k.values[i].sum != wanted.sum {
			continue
		}
		if f := k.values[i]; f.reach == anywhere || !isInsideWord(s, at, at+longest) && (f.reach != inStores || forStore) {
			return f, true
		}
	}
}

func isInsideWord(s string, from, to int) bool {
	return from > 0 && text.IsAlphanumeric(s[from-1]) || to < len(s) && text.IsAlphanumeric(s[to])
}

func (k *knownSecrets) stamp() (sum uint64) {
	for _, f := range k.values {
		sum += f.sum
	}
	for _, name := range k.names {
		sum += xxhash.Sum64String(name)
	}
	return sum
}
