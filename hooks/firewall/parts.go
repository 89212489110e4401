package firewall

import (
	"path"
	"strings"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/policy"
	"enforce/policy/shell"
)

// outputParts returns what a call would show, in the terms of the shell analysis.
func outputParts(e *event.Event, env *event.Env) []shell.OutputPart {
	c := &e.Call
	if c.CommandLine() != "" {
		return env.Script(e).ShownFiles
	}
	switch c.Action {
	case tool.Read:
		return []shell.OutputPart{{Path: c.Path, Skip: c.Skip, Count: c.Limit}}
	case tool.Search:
		if env.IsDir(c.Path) {
			return folderParts(c)
		}
		if !c.NamesOnly { // the tool leaves out long lines itself
			return []shell.OutputPart{{Path: c.Path, Count: c.Limit, LinesSelected: !shell.MatchesAll(c.Pattern) || c.Capped, Reformatted: true}}
		}
	case tool.List:
		return folderParts(c)
	default:
	}
	var served []shell.OutputPart
	if c.ServesFiles() { // how much a server shows is not known, so only the private rules hold
		for _, file := range c.Named(e.Dir) {
			served = append(served, shell.OutputPart{Path: file, Bytes: 1})
		}
	}
	return served
}

// folderParts returns a look for each glob of a search or listing, aimed at the folder that the glob names.
func folderParts(c *tool.Call) []shell.OutputPart {
	kind := shell.Search
	if c.Action == tool.List || c.NamesOnly {
		kind = shell.Listing
	}
	if len(c.Globs) == 0 {
		return []shell.OutputPart{{Kind: kind, Path: c.Path, Count: c.Limit}}
	}
	var found []shell.OutputPart
	for _, glob := range c.Globs {
		dir, name := path.Split(disk.Abs(c.Path, glob))
		look := shell.OutputPart{Kind: kind, NameGlob: name, Count: c.Limit}
		if c.Action == tool.List {
			// Listing one folder, or looking for a file by name, is a bounded look.
			look.LinesSelected = !strings.Contains(glob, "**") || !strings.HasPrefix(name, "*.") && strings.Trim(name, "*") != ""
		}
		base := c.Path
		if disk.IsAbs(glob) || !strings.HasPrefix(dir, base) {
			base = ""
		}
		look.Path = base
		wild := false
		for part := range strings.SplitAfterSeq(dir[len(base):], "/") {
			// After a wildcard the folder could be anywhere, so only a name that is noise anywhere counts.
			if strings.ContainsAny(part, "*?{") {
				wild = true
				continue
			}
			if wild && text.Listed(policy.AmbiguousFolders, strings.TrimSuffix(part, "/")) {
				break
			}
			look.Path += part
		}
		found = append(found, look)
	}
	return found
}
