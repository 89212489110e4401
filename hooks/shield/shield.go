// Package shield replaces a long log with a summary, and saves the rest where the agent can get it.
package shield

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/privacy/privatelines"
	"enforce/internal/saved"
	"enforce/internal/summary"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy/shell"
)

// maxOutput is the most that a hook can save well within its deadline. The client's own preview stands for more.
const maxOutput = 128 << 20

// Check summarises the output of a command if that is long and known to be a log, or on request cuts any other.
func Check(e *event.Event, env *event.Env) event.Decision {
	over := func(limit int) bool { return limit > 0 && (len(e.Result.Output) > limit || e.Result.File != "") }
	c := &env.Project.Config
	switch {
	case e.Call.Action != tool.Shell || e.Result.Unfinished:
	case !over(c.Shield) && !over(c.CutOutput):
	case !env.Client.Can(event.ReplacesResults, e):
	case over(c.Shield) && isLog(env.Script(e), e.Result.Output):
		return replaceWithSummary(e, env, "shield", c.Shield, true)
	case over(c.CutOutput) && !showsText(env.Script(e)):
		return replaceWithSummary(e, env, "output", c.CutOutput, false)
	}
	return event.Decision{}
}

// showsText reports a command that shows a file, a diff or saved output, of which every line was asked for.
func showsText(script *shell.Script) bool {
	return ShowsDiff(script) ||
		slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool { return l.Command.Name == "enforce" }) ||
		slices.ContainsFunc(script.ShownFiles, func(l shell.OutputPart) bool {
			return l.IsPlainRead() || strings.Contains(l.Path, saved.Dir)
		})
}

// ShowsDiff reports a command that prints a diff, which is read as a file is.
func ShowsDiff(script *shell.Script) bool {
	return slices.ContainsFunc(script.ShownPrograms, func(l shell.OutputPart) bool {
		return text.Listed("git gh", l.Command.Name) &&
			slices.ContainsFunc(l.Command.Args, func(arg string) bool { return arg == "diff" || arg == "show" })
	})
}

func replaceWithSummary(e *event.Event, env *event.Env, check string, limit int, isLog bool) event.Decision {
	var log summary.Builder
	output, err := save(e, env, limit, nil, log.Add, func(path string) (string, int) {
		return log.Render(e.Result.ExitCode, path, isLog), log.Lines
	})
	if err != nil {
		env.Faults = append(env.Faults, err)
	}
	if output.Summary == "" {
		return event.Decision{}
	}
	e.Result.Cut = env.Live
	return event.Decision{
		Output: output.Summary.String(), Check: check, Subject: output.Command,
		Spared: cmp.Or(e.Shown, env.Client.BytesSent(tool.Shell, max(int(log.Bytes), len(e.Result.Output)))), Source: output.Path,
		Summary: strconv.FormatInt(log.Bytes, 10) + " bytes by " + strconv.Itoa(len(output.Summary)) + ", saved as " + strconv.Itoa(output.ID),
	}
}

// renderer returns the text that stands for an output saved at a path, and the number of lines in that output.
type renderer func(path string) (text string, lines int)

// save stores the call's whole output, unless that is at most limit bytes, and
// returns it with the text that render gives for the place where it is.
func save(
	e *event.Event, env *event.Env, limit int, filter *privatelines.Filter, onLine func(string), render renderer,
) (saved.Output, error) {
	whole := io.NewSectionReader(strings.NewReader(e.Result.Output), 0, int64(len(e.Result.Output)))
	if e.Result.File != "" {
		file, closer, err := env.Files.Open(e.Result.File)
		if err != nil {
			return saved.Output{}, err
		}
		defer closer.Close()
		whole = file
	}
	if whole.Size() <= int64(limit) || whole.Size() > maxOutput {
		return saved.Output{}, nil
	}
	output := saved.Output{Path: disk.Abs(env.Project.Root, saved.Dir+"/0.log")}
	if env.Live {
		created, file, err := saved.Create(env.Project.Root, e.Time)
		if err != nil {
			return saved.Output{}, err
		}
		if err := errors.Join(saved.Copy(file, whole, filter, env.Scrubber(), onLine), file.Close()); err != nil {
			return saved.Output{}, errors.Join(err, os.Remove(created.Path)) // nothing is cut that was not kept
		}
		output = created
	} else if err := saved.Copy(io.Discard, whole, filter, env.Scrubber(), onLine); err != nil {
		return saved.Output{}, err
	}
	output.Command = env.Label(e)
	rendered, lines := render(output.PathFrom(e.Dir))
	output.Summary = env.Scrubber().ScrubOutput(rendered)
	output.Lines = lines
	if !env.Live {
		return output, nil
	}
	return output, output.WriteMetadata()
}
