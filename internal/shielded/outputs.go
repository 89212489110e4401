package shielded

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/privacy"
	"enforce/internal/saved"
	"enforce/internal/text"
	"enforce/policy"
)

// SavedOutputs is a project's saved outputs, oldest first, under the present policy.
// What has become a secret since one was saved is masked as it is read.
type SavedOutputs struct {
	outputs  []saved.Output
	project  *policy.Project
	scrubber *privacy.Scrubber
}

// Open lists a project's saved outputs.
func Open(project *policy.Project, scrubber *privacy.Scrubber) (SavedOutputs, error) {
	outputs, err := saved.List(project.Root, scrubber)
	if err != nil {
		return SavedOutputs{}, fmt.Errorf("list the saved output: %w", err)
	}
	return SavedOutputs{outputs, project, scrubber}, nil
}

// List returns the outputs without their summaries.
func (s SavedOutputs) List() []saved.Output {
	list := append([]saved.Output{}, s.outputs...)
	for i := range list {
		list[i].Summary = ""
	}
	return list
}

// Last returns the newest output, with its summary.
func (s SavedOutputs) Last() (saved.Output, error) {
	o, err := s.find("last")
	if err != nil {
		return saved.Output{}, err
	}
	o.Summary, err = s.summary(o)
	return o, err
}

// Line is one line of a saved output, or one part of a very long line.
type Line struct {
	ID     int    `json:"id"`
	Number int    `json:"line"`
	Text   string `json:"text"`
}

// ReadLines gives visit the lines of an output from first to last, counted from 1, with their line ends.
func (s SavedOutputs) ReadLines(id string, first, last int, visit func(Line)) error {
	o, err := s.find(id)
	if err != nil {
		return err
	}
	reached := 0
	err = eachLine(o, func(n int, part []byte) bool {
		reached = n
		if first <= n && n <= last {
			visit(Line{o.ID, n, s.scrub(part)})
		}
		return n <= last
	})
	if err == nil && reached < first && first > 1 {
		return fmt.Errorf("output %d has only %s", o.ID, text.Count(reached, "line"))
	}
	return err
}

// find returns the output with an id, or for "last" the newest.
func (s SavedOutputs) find(id string) (saved.Output, error) {
	if len(s.outputs) == 0 {
		return saved.Output{}, errors.New("this project has no saved output")
	}
	for _, o := range slices.Backward(s.outputs) {
		if id == "last" || id == strconv.Itoa(o.ID) {
			return o, s.checkNotPrivate(o)
		}
	}
	return saved.Output{}, fmt.Errorf("there is no saved output %q; `enforce shield list` shows what is kept", id)
}

// checkNotPrivate refuses an output that a private rule covers, since an agent can run these verbs too.
func (s SavedOutputs) checkNotPrivate(o saved.Output) error {
	if rule, ok := s.project.Private(s.project.LocateWithoutDisk(o.Path)); ok {
		return fmt.Errorf("the saved output is private (rule %q at %s); it is in %s", rule.Text, rule.Place(), s.project.Short(o.Path))
	}
	return nil
}

// readable returns the outputs that may be shown, and why the newest of the others may not.
func (s SavedOutputs) readable() (outputs []saved.Output, refusal error) {
	for _, o := range s.outputs {
		if err := s.checkNotPrivate(o); err != nil {
			refusal = err
		} else {
			outputs = append(outputs, o)
		}
	}
	return outputs, refusal
}

// summary scrubs an output's summary again. That may quote a line cut in the middle of a secret, so the whole saved line is checked.
func (s SavedOutputs) summary(o saved.Output) (privacy.Text, error) {
	lines := strings.SplitAfter(o.Summary.String(), "\n")
	quoting := map[int]int{} // from the number of a saved line to the index of the line that quotes it
	for i, line := range lines {
		number, _, quotes := strings.Cut(line, "| ")
		if n, err := strconv.Atoi(number); quotes && err == nil {
			quoting[n] = i
		}
	}
	err := eachLine(o, func(n int, part []byte) bool {
		if i, ok := quoting[n]; ok {
			if public := s.scrub(part); public != string(part) {
				lines[i] = strconv.Itoa(n) + "| " + text.Line(public, 300) + "\n"
			}
			delete(quoting, n)
		}
		return len(quoting) > 0
	})
	return s.scrubber.ScrubOutput(strings.Join(lines, "")), err
}

// scrub masks what has become a secret in a saved line.
func (s SavedOutputs) scrub(line []byte) string { return s.scrubber.ScrubOutput(string(line)).String() }

// eachLine gives visit each line of an output, a very long one in parts, until it returns false.
func eachLine(o saved.Output, visit func(n int, part []byte) bool) error {
	f, err := os.Open(o.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	parts := text.Lines(f, 1<<20)
	for n := 1; parts.Scan() && visit(n, parts.Bytes()); {
		if text.EndsLine(parts.Bytes()) {
			n++
		}
	}
	return parts.Err()
}
