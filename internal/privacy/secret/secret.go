// Package secret tells a secret from other text: by the name that it is given, by how it looks,
// and by where it stands in a URL, a command or a private file. It keeps nothing.
//
// It uses no regular expressions, which a hook has no time to compile.
package secret

import "enforce/internal/privacy/keyformat"

// MinLength is the length of the shortest value that is looked for wherever it stands.
const MinLength = 8

// Match is where a secret stands in a text. Name is its variable or its kind.
type Match = keyformat.Match

// Value is a secret that is to be known from now on.
type Value struct {
	Name, Text string
	// Plain means that it is only words or only digits, so other text may have it by chance.
	Plain bool
	// Unnamed means that only its looks tell. In a file that git tracks, it is more likely an id.
	Unnamed bool
	// Doubtful means that neither its name nor its looks tell. It is kept out of what is stored, and left in what the agent sees.
	Doubtful bool
}

// Certain finds what is surely a secret, in no order. defined reports whether a private file gives a secret to a name.
func Certain(text string, defined func(name string) bool) []Match {
	found := append(keyformat.Find(text), definedWithoutSign(text, defined)...)
	for a := range assignments(text, defined) {
		if a.certain(text) {
			found = append(found, a.Match)
		}
	}
	for u := range urls(text) {
		if login, ok := u.login(text); ok && looksSecret(text[login.From:login.To]) && !u.isExample(text) {
			found = append(found, login)
		}
	}
	return found
}

// Possible is [Certain], and also finds any value that its surroundings present as a secret, however weak.
func Possible(text string, defined func(name string) bool) []Match {
	found := append(keyformat.Find(text), definedWithoutSign(text, defined)...)
	for a := range assignments(text, defined) {
		if a.possible(text) {
			found = append(found, a.Match)
		}
	}
	for u := range urls(text) {
		if login, ok := u.login(text); ok && couldBeSecret(text[login.From:login.To], surely) {
			found = append(found, login)
		}
	}
	return append(found, labelled(text)...)
}

// IsRandom reports a value that a program made, and no person.
func (v Value) IsRandom() bool { return len(v.Text) >= 2*MinLength && isRandom(v.Text) }
