// Package privacy keeps secrets out of what a model, a store or a page is given.
package privacy

import (
	"enforce/internal/disk"
	"enforce/internal/redact"
	"enforce/internal/text"
	"enforce/policy"
	"enforce/policy/private"
)

// Redacted stands where a secret was, in scrubbed text.
const Redacted = "[redacted]"

// Sources is where a [Scrubber] learns its secrets.
type Sources struct {
	Project *policy.Project
	Files   disk.FS
	// Environ is the environment, as [os.Environ] gives it.
	Environ []string
	// ReadOnly keeps what is learnt out of the project's state folder.
	ReadOnly bool
}

// Scrubber knows one project's secrets. It is safe for concurrent use.
type Scrubber struct{ filter *private.Filter }

// Open returns the scrubber of a project, which knows the values of all its checkouts.
// It looks at every folder of the project, so a caller opens it once, and only when there is text to scrub.
func Open(from Sources) *Scrubber {
	return &Scrubber{private.ForLog(from.Project, from.Files, nil)}
}

// WithoutProject returns a scrubber for text that belongs to no project. It knows secrets only by their form.
func WithoutProject() *Scrubber { return &Scrubber{&private.Filter{}} }

// Scrub replaces each secret, and whatever may be one, with [Redacted], and removes terminal escapes. It keeps the number of lines.
func (s *Scrubber) Scrub(raw string) Text {
	return Text(redact.String(s.filter.Mask(text.Plain(raw))))
}

// Line is [Scrubber.Scrub] for text that is shown as one line of at most n bytes.
func (s *Scrubber) Line(raw string, n int) Text {
	return Text(text.Line(string(s.Scrub(text.Clip(raw, 8*n+4096))), n))
}

// Mask replaces what is surely a secret with a mask that names it, and changes nothing else. It is for a tool's result.
func (s *Scrubber) Mask(raw string) string { return redact.String(s.filter.Mask(raw)) }

// Stamp changes when the scrubber learns a secret.
func (s *Scrubber) Stamp() uint64 { return s.filter.Stamp() }
