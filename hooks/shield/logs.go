package shield

import (
	"path"
	"strings"

	"enforce/internal/failure"
	"enforce/internal/saved"
	"enforce/internal/text"
	"enforce/policy/shell"
)

func isLog(script *shell.Script, output string) bool {
	need, ok := evidenceNeeded(script)
	if !ok || isData(output) {
		return false
	}
	if logLike, dataLike := lineShares(output); logLike >= need && dataLike <= max(logLike, 0.4) {
		return true
	}
	// A failed run's output is mostly traces and quoted source, and a log all the same.
	detector := failure.Detector{Strict: true}
	return len(script.ShownPrograms) > 0 && detector.Read(output)
}

// evidenceNeeded returns the share of lines that must read like a log's. It
// fails if any part of the output is a file, a selection, or from an unknown program.
func evidenceNeeded(script *shell.Script) (share float64, ok bool) {
	for _, look := range script.ShownPrograms {
		role := failure.KindOfCommand(look.Command.Name, look.Command.Args)
		switch {
		case look.LinesSelected || look.Reformatted:
			return 0, false
		case role == failure.ProjectScript:
			share = max(share, 0.4)
		case role == failure.Other:
			return 0, false
		}
	}
	for _, look := range script.ShownFiles {
		switch {
		case !look.IsPlainRead() || look.Reformatted || strings.Contains(look.Path, saved.Dir):
			return 0, false
		case look.JustWritten: // make > out.log; cat out.log
			share = max(share, 0.4)
		case look.Ranged() || !text.Listed(".log .txt .out .output", path.Ext(look.Path)):
			return 0, false
		default:
			share = max(share, 0.6)
		}
	}
	return share, len(script.ShownPrograms)+len(script.ShownFiles) > 0
}

// isData reports JSON, XML or a diff, which some runners print on request.
func isData(output string) bool {
	output = strings.TrimSpace(output[:min(len(output), 2000)])
	for strings.HasPrefix(output, "> ") || strings.HasPrefix(output, "$ ") { // npm and bun echo the script first
		_, output, _ = strings.Cut(output, "\n")
		output = strings.TrimSpace(output)
	}
	isUnifiedDiff := strings.HasPrefix(output, "--- ") && strings.Contains(output, "\n+++ ")
	return isUnifiedDiff || text.HasAnyPrefix(output, "{", "[{", "[\n", "[\r", `["`, "<?xml", "diff ", "Diff in ")
}

// lineShares samples lines from all over the output, since a log may well open with a banner.
func lineShares(output string) (logLike, dataLike float64) {
	var lines float64
	n := 0
	stride := 1 + strings.Count(output, "\n")/50
	for line := range strings.Lines(output) {
		n++
		if n%stride != 0 || strings.TrimSpace(line) == "" {
			continue
		}
		lines++
		if failure.LogLike(line) {
			logLike++
		} else if failure.DataLike(line) {
			dataLike++
		}
	}
	return logLike / max(lines, 1), dataLike / max(lines, 1)
}
