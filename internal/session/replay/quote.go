package replay

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/hooks/firewall"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/privacy/privatelines"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/policy"
	"enforce/policy/shell"
)

// Quote returns logged text as it may be shown: without secrets or escapes.
func (s *Step) Quote(logged string) privacy.Text { return s.Env.Secrets.Scrub(logged).ValidUTF8() }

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
func (s *Step) QuoteCall() (input, output privacy.Text) {
	if file := s.privateTarget(); file != "" {
		return s.Label(), s.withheld(file)
	}
	input = s.Quote(Input(&s.Call))
	if file := firewall.ShowsPrivate(&s.Event, s.Env); file != "" {
		return input, s.withheld(file)
	}
	// Only the names in the output are asked about, so nothing is read on their account.
	script := shell.Script{Dir: s.Script().Dir, MainCommand: s.Script().MainCommand}
	for _, part := range s.Script().ShownPrograms {
		script.ShownPrograms = append(script.ShownPrograms, shell.OutputPart{Kind: part.Kind, Command: part.Command})
	}
	if s.Call.Action == tool.Search {
		script.ShownFiles = append(script.ShownFiles, shell.OutputPart{Kind: shell.Search, Dir: s.Dir})
	}
	for _, part := range s.Script().ShownFiles {
		script.ShownFiles = append(script.ShownFiles, shell.OutputPart{
			Kind: part.Kind, Dir: part.Dir, Path: part.Path, FromHistory: part.FromHistory,
		})
	}
	setting := privatelines.Sources{Project: s.Env.Project, Files: diskWithDeletedPrivateFiles{project: s.Env.Project}}
	return input, s.quoteOutput(privatelines.ForScript(setting, &script))
}

// quoteOutput also removes the lines that a search or a diff names as a private file's.
// It scrubs first, since a line that it removes may be the heading by which another key is known.
func (s *Step) quoteOutput(named *privatelines.Filter) privacy.Text {
	output := text.Plain(s.Result.Output)
	if named.Idle() {
		return s.Quote(output)
	}
	quoted := s.Quote(output).Split("\n")
	for i, line := range slices.Collect(strings.Lines(output)) {
		if named.Holds(line) {
			quoted[i] = privatelines.Removed
		}
	}
	return privacy.Join(quoted, "\n")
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

func (s *Step) withheld(file string) privacy.Text {
	if s.Outcome == transcript.Denied { // the result is the denial
		return s.Quote(s.Result.Output)
	}
	return "(not shown: " + s.Env.Name(file) + " is private)"
}

// diskWithDeletedPrivateFiles is today's disk, on which a private file that has gone since is still there.
type diskWithDeletedPrivateFiles struct {
	disk.OS
	project *policy.Project
}

func (d diskWithDeletedPrivateFiles) Stat(path string) (fs.FileInfo, error) {
	found, err := d.OS.Stat(path)
	if err != nil && d.project.NamedPrivate(path) {
		return fileInfo{}, nil
	}
	return found, err
}
