// Package privacy keeps secrets out of what a model, a store or a page is given.
//
// A project's [Scrubber] knows a secret by its value, which it learns from the private files, the environment
// and the commands that store secrets, or else by its form. It keeps fingerprints, never a value.
package privacy

import (
	"cmp"
	"slices"
	"strings"

	"enforce/internal/privacy/secret"
	"enforce/internal/text"
)

// Redacted stands where a secret was, in scrubbed text.
const Redacted = "[redacted]"

// MaskStart begins a mask, which goes on with the secret's name and a bracket. No program
// would print it by chance, so one that an agent writes into a file is known to be a copy.
const MaskStart = "[enforce-masked:"

// Scrubber knows one project's secrets. It is safe for concurrent use.
type Scrubber struct {
	known knownSecrets
	// privateFiles is nil unless the project's files were looked at.
	privateFiles func() []string
	// Problem is why some of what it has learnt could not be kept for later; nil if all was.
	Problem error
}

// WithoutProject returns a scrubber for text that belongs to no project. It knows secrets only by their form.
func WithoutProject() *Scrubber { return &Scrubber{} }

// Scrub replaces each secret, and whatever may be one, with [Redacted], and removes terminal escapes. It keeps the number of lines.
func (s *Scrubber) Scrub(raw string) Text {
	plain := text.Plain(raw)
	return Text(replace(plain, s.possible(plain), func(string) string { return Redacted }))
}

// Line is [Scrubber.Scrub] for text that is shown as one line of at most n bytes.
// Scrubbing comes first, because a secret that is cut loses its form.
func (s *Scrubber) Line(raw string, n int) Text {
	return Text(text.Line(string(s.Scrub(text.Clip(raw, 8*n+4096))), n))
}

// ScrubOutput is [Scrubber.Scrub] for output that is kept for an agent to read. It names each secret as [Scrubber.Mask] does.
func (s *Scrubber) ScrubOutput(raw string) Text {
	plain := withoutColour(raw)
	return Text(replace(plain, s.possible(plain), mask))
}

// Mask replaces what is surely a secret with a mask that names it, and changes nothing else. It is for a tool's result.
func (s *Scrubber) Mask(raw string) string {
	return masked(raw, func(text string) []secret.Match {
		return inOrder(s.known.find(text, false), secret.Certain(text, s.known.defines))
	})
}

// MaskKnown is [Scrubber.Mask] for text whose keys are made up, as those of tests are. It masks only the project's own values.
func (s *Scrubber) MaskKnown(raw string) string {
	return masked(raw, func(text string) []secret.Match { return inOrder(s.known.find(text, false), nil) })
}

// Stamp changes when the scrubber learns a secret.
func (s *Scrubber) Stamp() uint64 { return s.known.stamp() }

// PrivateFiles lists those in all the project's checkouts, outside the folders of dependencies and build output.
func (s *Scrubber) PrivateFiles() []string {
	if s.privateFiles == nil {
		return nil
	}
	return s.privateFiles()
}

// withoutColour removes escape sequences, since a search colours its match in the middle of a secret too.
func withoutColour(raw string) string {
	if strings.IndexByte(raw, '\x1b') < 0 {
		return raw
	}
	return text.Plain(raw)
}

// masked keeps the colours of a text that has no secret. One may also stand within an escape sequence, as in a hyperlink.
func masked(raw string, find func(string) []secret.Match) string {
	plain := withoutColour(raw)
	found := find(plain)
	if len(found) > 0 || len(plain) == len(raw) {
		return replace(plain, found, mask)
	}
	return replace(raw, find(raw), mask)
}

func mask(name string) string { return MaskStart + name + "]" }

func (s *Scrubber) possible(plain string) []secret.Match {
	return inOrder(s.known.find(plain, true), secret.Possible(plain, s.known.defines))
}

// inOrder sorts matches and joins those that overlap. Of two in one place, a known value's is kept, as it has the variable's name.
func inOrder(known, byForm []secret.Match) []secret.Match {
	found := slices.Concat(known, byForm)
	slices.SortStableFunc(found, func(a, b secret.Match) int { return cmp.Compare(a.From, b.From) })
	joined := found[:0]
	for _, m := range found {
		if last := len(joined) - 1; last >= 0 && m.From < joined[last].To {
			joined[last].To = max(joined[last].To, m.To)
		} else {
			joined = append(joined, m)
		}
	}
	return joined
}

// replace puts a mark in place of each match, and keeps the line feeds that were in it.
func replace(s string, found []secret.Match, mark func(name string) string) string {
	if len(found) == 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s) + 64)
	done := 0
	for _, m := range found {
		out.WriteString(s[done:m.From])
		out.WriteString(mark(m.Name))
		out.WriteString(strings.Repeat("\n", strings.Count(s[m.From:m.To], "\n")))
		done = m.To
	}
	out.WriteString(s[done:])
	return out.String()
}

// Masks returns the masks in a text, each once.
func Masks(s string) (masks []string) {
	for {
		_, rest, found := strings.Cut(s, MaskStart)
		if !found {
			return masks
		}
		name, _, closed := strings.Cut(rest[:min(len(rest), maxLabel+1)], "]")
		if closed && name != "" && name == label(name) && !slices.Contains(masks, mask(name)) {
			masks = append(masks, mask(name))
		}
		s = rest
	}
}
