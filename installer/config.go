package installer

import (
	"bytes"
	"strings"

	"enforce/policy"
)

// Configure plans a config that ends with these "key value" lines, in place of
// those that were set under the same tag. The user's own lines are left as they
// are, and a file whose last line has no end stays so.
func (t Target) Configure(tag string, settings []string) (*Change, error) {
	f, err := t.openRules(policy.ConfigFile, policy.ConfigHeader)
	if err != nil {
		return nil, err
	}
	f.Notes = settings
	comment := " # " + tag
	unended := f.text != "" && !strings.HasSuffix(f.text, "\n")
	if err := f.append(""); err != nil {
		return nil, err
	}
	for line := range strings.Lines(f.text) {
		if strings.HasSuffix(strings.TrimSpace(line), comment) {
			if err := f.remove(line); err != nil {
				return nil, err
			}
		}
	}
	if len(settings) > 0 {
		if err := f.append(strings.Join(settings, comment+"\n") + comment + "\n"); err != nil {
			return nil, err
		}
	}
	switch {
	case f.text == policy.ConfigHeader && !unended:
		f.After = nil
	case f.After == nil:
		f.After = []byte{}
	case unended:
		err = f.remove(lineEnd(f.text))
	}
	return f.Change, err
}

// remove takes out the last place that has some text.
func (f *RuleFile) remove(s string) error {
	encoded, err := f.encode(s)
	i := strings.LastIndex(f.text, s)
	at := bytes.LastIndex(f.After, []byte(encoded))
	if err == nil && i >= 0 && at >= 0 {
		f.text = f.text[:i] + f.text[i+len(s):]
		f.After = append(f.After[:at:at], f.After[at+len(encoded):]...)
	}
	return err
}
