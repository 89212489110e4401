package cli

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

// shelf is a project's saved outputs, oldest first, under today's policy: a value may have become a secret since one was saved.
type shelf struct {
	outputs  []saved.Output
	project  *policy.Project
	scrubber *privacy.Scrubber
}

// pick returns the output with an id, or for "last" the newest.
func (s shelf) pick(id string) (saved.Output, error) {
	if len(s.outputs) == 0 {
		return saved.Output{}, errors.New("this project has no saved output")
	}
	for _, o := range slices.Backward(s.outputs) {
		if id == "last" || id == strconv.Itoa(o.ID) {
			return o, s.permit(o)
		}
	}
	return saved.Output{}, fmt.Errorf("there is no saved output %q; `enforce shield list` shows what is kept", id)
}

// permit refuses an output that a private rule covers, since an agent can run these verbs too.
func (s shelf) permit(o saved.Output) error {
	if rule, ok := s.project.Private(s.project.LocateWithoutDisk(o.Path)); ok {
		return fmt.Errorf("the saved output is private (rule %q at %s); it is in %s", rule.Text, rule.Place(), s.project.Short(o.Path))
	}
	return nil
}

// permitted returns the outputs that may be shown, and why the newest of the others may not.
func (s shelf) permitted() (outputs []saved.Output, refusal error) {
	for _, o := range s.outputs {
		if err := s.permit(o); err != nil {
			refusal = err
		} else {
			outputs = append(outputs, o)
		}
	}
	return outputs, refusal
}

// summary returns an output's. It may have cut a line that it quotes, so each is judged by the saved line of that number.
func (s shelf) summary(o saved.Output) (privacy.Text, error) {
	lines, quoting := strings.SplitAfter(o.Summary.String(), "\n"), map[int]int{}
	for i, line := range lines {
		number, _, quotes := strings.Cut(line, "| ")
		if n, err := strconv.Atoi(number); quotes && err == nil {
			quoting[n] = i
		}
	}
	err := eachLine(o, func(n int, part []byte) bool {
		if i, ok := quoting[n]; ok {
			if public := s.clean(part); public != string(part) {
				lines[i] = strconv.Itoa(n) + "| " + text.Line(public, 300) + "\n"
			}
			delete(quoting, n)
		}
		return len(quoting) > 0
	})
	return s.scrubber.ScrubOutput(strings.Join(lines, "")), err
}

// clean masks what has become a secret in a saved line.
func (s shelf) clean(line []byte) string { return s.scrubber.ScrubOutput(string(line)).String() }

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
