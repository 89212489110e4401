package installer

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/vcs"
	"enforce/policy"
)

// RuleFile is a planned change to a policy file.
type RuleFile struct {
	*Change
	text string
}

func (t Target) openRules(name, defaults string) (*RuleFile, error) {
	c, err := t.open(t.PolicyDir() + "/" + name)
	if err != nil {
		return nil, err
	}
	if c.Before == nil {
		c.After = []byte(defaults)
		c.Notes = append(c.Notes, "the default rules")
	}
	f := &RuleFile{Change: c}
	f.text, err = disk.Decode(string(c.After))
	return f, err
}

// Rules returns those that the file will hold.
func (f *RuleFile) Rules() policy.Rules { return policy.Rules{{File: f.Name, Text: f.text}} }

// Add appends rules under a comment, with the file's own line ends and encoding.
func (f *RuleFile) Add(comment string, rules []string) error {
	if len(rules) == 0 {
		return nil
	}
	block := "# " + comment + "\n" + strings.Join(rules, "\n") + "\n"
	if f.text != "" {
		block = "\n" + block
	}
	return f.append(block)
}

func (f *RuleFile) append(block string) error {
	if f.text != "" && !strings.HasSuffix(f.text, "\n") {
		block = "\n" + block
	}
	block = strings.ReplaceAll(block, "\n", lineEnd(f.text))
	f.text += block
	if err := f.checkSize(f.text); err != nil {
		return err
	}
	encoded, err := f.encode(block)
	f.After = append(bytes.Clone(f.After), encoded...)
	return err
}

func (f *RuleFile) checkSize(content string) error {
	if len(content) > policy.MaxFileSize {
		return fmt.Errorf("%s would be over the limit of %d KB", f.Name, policy.MaxFileSize>>10)
	}
	return nil
}

// encode returns text as the file would hold it.
func (f *RuleFile) encode(s string) (string, error) {
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(f.After, []byte(mark)) {
			return unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(s)
		}
	}
	return s, nil
}

// upgrade brings the file's default rules up to date, in its own encoding.
func (f *RuleFile) upgrade(e releasedDefaults) error {
	upgraded, ok := e.upgrade(f.text)
	if !ok {
		return nil
	}
	if err := f.checkSize(upgraded); err != nil {
		return err
	}
	saved := upgraded
	if !bytes.Contains(f.After, []byte("\n")) { // its lines end in a carriage return alone
		saved = strings.ReplaceAll(saved, "\n", "\r")
	}
	if text.HasAnyPrefix(string(f.After), bom, "\xff\xfe", "\xfe\xff") {
		saved = bom + saved
	}
	encoded, err := f.encode(saved)
	f.text, f.After = upgraded, []byte(encoded)
	f.Notes = append(f.Notes, "newer default rules, with your own lines kept")
	return err
}

// OutdatedDefaults returns those of the private rule files whose defaults an install would bring up to date.
func OutdatedDefaults(private policy.Rules) policy.Rules {
	return slices.DeleteFunc(slices.Clone(private), func(file policy.RuleFile) bool {
		_, outdated := privateEditions().outdated(splitAtMarks(file.Text))
		return !outdated
	})
}

// PlanPolicy plans the default policy files where there are none, newer defaults in those that
// have them, the import of getprismo's rules, and the exceptions for tracked source.
func (t Target) PlanPolicy(ctx context.Context) (noise, private *RuleFile, err error) {
	noise, tracked, err := t.openNoise(ctx)
	if err != nil {
		return nil, nil, err
	}
	if t.Scope != User && disk.Exists(disk.OS{}, t.Root+"/"+prismoFile) && !strings.Contains(noise.text, importComment(prismoFile)) {
		if err := t.importInto(noise, t.Root+"/"+prismoFile); err != nil {
			return nil, nil, err
		}
	}
	if err := noise.except(t.Root, tracked); err != nil {
		return nil, nil, err
	}
	private, err = t.openRules(policy.PrivateFile, policy.DefaultPrivate())
	if err != nil {
		return nil, nil, err
	}
	return noise, private, private.upgrade(privateEditions())
}

// openNoise also returns the project's tracked files. Where git cannot say what
// is source, a new file gets only the rules that hold in any project.
func (t Target) openNoise(ctx context.Context) (*RuleFile, []string, error) {
	defaults := policy.DefaultUserNoise()
	var tracked []string
	if t.Scope != User {
		var err error
		tracked, err = vcs.Tracked(ctx, t.Root)
		if err == nil {
			defaults = policy.DefaultNoise()
		}
	}
	f, err := t.openRules(policy.NoiseFile, defaults)
	return f, tracked, err
}

func (f *RuleFile) except(root string, tracked []string) error {
	exceptions := Exceptions(root, f.Rules(), tracked)
	if len(exceptions) > 0 {
		f.Notes = append(f.Notes, text.Count(len(exceptions), "exception")+" for tracked source")
	}
	return f.Add("Git tracks source here.", exceptions)
}
