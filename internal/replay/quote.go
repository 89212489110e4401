package replay

import (
	"io/fs"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/firewall"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy"
	"enforce/policy/private"
	"enforce/policy/shell"
)

// Quote returns logged text as it may be shown.
func (s *Step) Quote(logged string) string { return s.Policy.Quote(logged) }

// Quote is [Step.Quote] for the text of a file in the policy's checkout.
func (p *Policy) Quote(content string) string { return quote(p.privateText(), nil, content) }

// Mask replaces the project's secrets.
func (p *Policy) Mask(s string) string { return p.privateText().Scrub(s).String() }

// Line is [Step.Quote] for text that is shown as one line of at most n bytes.
func (p *Policy) Line(logged string, n int) string { return p.privateText().Line(logged, n).String() }

func (p *Policy) privateText() *privacy.Scrubber {
	p.learning.Do(func() {
		p.learnt = privacy.WithoutProject()
		if p.files != nil {
			p.learnt = privacy.Open(privacy.Sources{Project: policy.Open(disk.OS{}, p.root, p.getenv), Files: disk.OS{}, ReadOnly: true})
		}
	})
	return p.learnt
}

// Input returns all that a call asked for, as it was logged.
func Input(c *tool.Call) string {
	if c.Action == tool.Shell {
		return c.Command
	}
	var out strings.Builder
	out.WriteString(c.Tool)
	switch input := gjson.Parse(c.Input); {
	case c.Patch != nil:
		for _, f := range c.Patch {
			writeEdits(&out, "\n"+f.Path, f.Edits)
		}
	case c.Edits != nil:
		writeEdits(&out, " "+c.Path, c.Edits())
	case input.IsObject():
		input.ForEach(func(name, value gjson.Result) bool {
			out.WriteString("\n" + name.Str + ": " + value.String())
			return true
		})
	default:
		out.WriteString("\n" + strings.TrimSpace(c.Path+"\n"+c.Input))
	}
	return out.String()
}

func writeEdits(out *strings.Builder, heading string, edits []tool.Edit) {
	out.WriteString(heading)
	for _, edit := range edits {
		for i, lines := range [...]string{edit.Old, edit.New} {
			for line := range strings.Lines(lines) {
				out.WriteString([...]string{"\n- ", "\n+ "}[i])
				out.WriteString(strings.TrimSuffix(line, "\n"))
			}
		}
	}
}

// QuoteCall is [Step.Quote] for a call's [Input] and its result, less what went into a private file or came out of one.
func (s *Step) QuoteCall() (input, output string) {
	if file := s.privateTarget(); file != "" {
		return s.Label(), s.withheld(file)
	}
	input = s.Quote(Input(&s.Call))
	if file := firewall.ShowsPrivate(&s.Event, s.Env); file != "" {
		return input, s.withheld(file)
	}
	// Only the names in the output are asked about, so nothing is read on their account.
	script := shell.Script{Dir: s.Script().Dir, Core: s.Script().Core}
	for _, look := range s.Script().Printed {
		script.Printed = append(script.Printed, shell.Look{Kind: look.Kind, Command: look.Command})
	}
	if s.Call.Action == tool.Search {
		script.Shown = append(script.Shown, shell.Look{Kind: shell.Search, Dir: s.Dir})
	}
	for _, look := range s.Script().Shown {
		script.Shown = append(script.Shown, shell.Look{Kind: look.Kind, Dir: look.Dir, Path: look.Path, Revisions: look.Revisions})
	}
	return input, quote(s.Policy.privateText(), private.ForScript(private.Setting{Project: s.Env.Project, Files: oncePrivate{project: s.Env.Project}}, &script), s.Result.Output)
}

// quote also removes the lines that named, unless nil, says are private.
// It redacts first, since a line that it removes may be the heading by which another key is known.
func quote(scrubber *privacy.Scrubber, named *private.Filter, s string) string {
	s = text.Plain(s)
	redacted := strings.ToValidUTF8(scrubber.Scrub(s).String(), "\ufffd")
	if named.Idle() {
		return redacted
	}
	quoted, i := strings.SplitAfter(redacted, "\n"), 0
	for line := range strings.Lines(s) {
		if named.Holds(line) {
			quoted[i] = private.Removed + line[len(strings.TrimSuffix(line, "\n")):]
		}
		i++
	}
	return strings.Join(quoted, "")
}

// privateTarget returns a private file that the call writes, or that it names to a tool of which nothing more is known.
func (s *Step) privateTarget() string {
	var files []string
	switch s.Call.Action {
	case tool.Write:
		files = s.Call.Written()
	case tool.Unknown:
		files = s.Call.Named(s.Dir)
	default:
	}
	for _, file := range files {
		if s.Private(file) {
			return file
		}
	}
	return s.PrivateWrite()
}

func (s *Step) withheld(file string) string {
	if s.Outcome == transcript.Denied { // the result is the denial
		return s.Quote(s.Result.Output)
	}
	return "(not shown: " + s.Env.Name(file).String() + " is private)"
}

// oncePrivate is today's disk, on which a private file that has gone since is still there.
type oncePrivate struct {
	disk.OS
	project *policy.Project
}

func (d oncePrivate) Stat(path string) (fs.FileInfo, error) {
	found, err := d.OS.Stat(path)
	if err != nil && d.project.NamedPrivate(path) {
		return info{}, nil
	}
	return found, err
}
