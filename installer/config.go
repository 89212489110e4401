package installer

import (
	"bytes"
	"strings"

	"enforce/policy"
)

const configHeader = "# enforce config, format 1\n"

// Configure plans a config that ends with these "key value" lines, in place of
// those that were set under the same tag. The user's own lines are left as they are.
func (t Target) Configure(tag string, settings []string) (*Change, error) {
	f, err := t.openRules(policy.ConfigFile, configHeader)
	if err != nil {
		return nil, err
	}
	f.Notes = settings
	comment := " # " + tag
	for line := range strings.Lines(f.text) {
		if strings.HasSuffix(strings.TrimSpace(line), comment) {
			encoded, err := f.encode(line)
			if err != nil {
				return nil, err
			}
			f.text, f.After = strings.Replace(f.text, line, "", 1), bytes.Replace(f.After, []byte(encoded), nil, 1)
		}
	}
	if len(settings) > 0 {
		return f.Change, f.append(strings.Join(settings, comment+"\n") + comment + "\n")
	}
	if f.text == configHeader {
		f.After = nil
	} else if f.After == nil {
		f.After = []byte{}
	}
	return f.Change, nil
}
