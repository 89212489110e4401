package keyformat

import (
	"strings"

	"enforce/internal/text"
)

// A shape describes a key as literal text and runs of characters:
//
//	{hex:32}       32 hexadecimal digits
//	{alnum:20-40}  20 to 40 letters and digits
//	{url:20+}      20 or more characters of URL-safe base64
//	{url=.:32}     the same alphabet, and also = and .
//	{uuid}         a UUID
//	^              the secret starts here; what comes before only tells what it is
//
// A run takes as many characters as it can and gives none back.

const uuidShape = "{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"

// alphabet is a set of ASCII characters, one bit each.
type alphabet [2]uint64

const (
	digitBits = (1<<10 - 1) << '0'
	upperBits = (1<<26 - 1) << ('A' - 64)
	lowerBits = (1<<26 - 1) << ('a' - 64)
	hexBits   = (1<<6-1)<<('A'-64) | (1<<6-1)<<('a'-64)

	letterBits = upperBits | lowerBits
	wordBits   = letterBits | 1<<('_'-64)
)

var (
	hexAlphabet    = alphabet{digitBits | 1<<'-', hexBits}
	urlAlphabet    = alphabet{digitBits | 1<<'-', wordBits}
	base64Alphabet = alphabet{digitBits | 1<<'+' | 1<<'/' | 1<<'=', letterBits}
)

func alphabetNamed(name string) alphabet {
	switch name {
	case "digit":
		return alphabet{digitBits, 0}
	case "hex":
		return alphabet{digitBits, hexBits}
	case "upper":
		return alphabet{digitBits, upperBits}
	case "alnum":
		return alphabet{digitBits, letterBits}
	case "word":
		return alphabet{digitBits, wordBits}
	case "url":
		return urlAlphabet
	case "base64":
		return base64Alphabet
	}
	// Any other name is one of those and more characters, as in "url=".
	last := name[len(name)-1]
	set := alphabetNamed(name[:len(name)-1])
	set[last/64] |= 1 << (last % 64)
	return set
}

func (a *alphabet) has(c byte) bool { return c < 128 && a[c/64]>>(c%64)&1 != 0 }

// span counts the characters of the alphabet that s starts with, up to limit.
func (a *alphabet) span(s string, limit int) int {
	limit = min(limit, len(s))
	n := 0
	for n < limit && a.has(s[n]) {
		n++
	}
	return n
}

// spanBack counts the characters of the alphabet that s ends with, up to limit.
func (a *alphabet) spanBack(s string, limit int) int {
	limit = min(limit, len(s))
	n := 0
	for n < limit && a.has(s[len(s)-1-n]) {
		n++
	}
	return n
}

func (a *alphabet) hasAll(s string) bool { return a.span(s, len(s)) == len(s) }

// characterRun is the part of a shape that stands in braces.
type characterRun struct {
	alphabet
	min, max int
}

// cutRun parses the run that shape starts with.
func cutRun(shape string) (r characterRun, rest string) {
	name, rest, _ := strings.Cut(shape[1:], ":")
	r.alphabet = alphabetNamed(name)
	r.min, rest = cutNumber(rest)
	switch rest[0] {
	case '+':
		r.max, rest = MaxKeyLength, rest[1:]
	case '-':
		r.max, rest = cutNumber(rest[1:])
	default:
		r.max = r.min
	}
	return r, rest[len("}"):]
}

func cutNumber(s string) (n int, rest string) {
	for ; text.IsDigit(s[0]); s = s[1:] {
		n = n*10 + int(s[0]-'0')
	}
	return n, s
}

// matchShape returns the span of the secret if the shape stands at text[at]. A space ends the shape.
func matchShape(shape, text string, at int) (from, to int, ok bool) {
	from = at
	for shape != "" && shape[0] != ' ' {
		switch {
		case shape[0] == '^':
			from, shape = at, shape[1:]
		case strings.HasPrefix(shape, "{uuid}"):
			_, at, ok = matchShape(uuidShape, text, at)
			if !ok {
				return 0, 0, false
			}
			shape = shape[len("{uuid}"):]
		case shape[0] == '{':
			var r characterRun
			r, shape = cutRun(shape)
			length := r.span(text[at:], r.max)
			if length < r.min {
				return 0, 0, false
			}
			at += length
		case at < len(text) && text[at] == shape[0]:
			at, shape = at+1, shape[1:]
		default:
			return 0, 0, false
		}
	}
	return from, at, true
}

// markerOf returns the first literal text of a row of the tables.
func markerOf(row string) (offset int, marker string) {
	if row[0] == '{' {
		offset = strings.IndexByte(row, '}') + 1
	}
	end := offset
	for row[end] != '{' && row[end] != ' ' && row[end] != '^' {
		end++
	}
	return offset, row[offset:end]
}

// nameOf returns the last column of a row.
func nameOf(row string) string { return row[strings.LastIndexByte(row, ' ')+1:] }
