package shell

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// gitGrep follows "git grep PATTERN [REVISION...] [--] [PATH...]".
func (a *analysis) gitGrep(args []string) stream {
	before, paths := args, []string(nil)
	separator := slices.Index(args, "--")
	if separator >= 0 {
		before, paths = args[:separator], args[separator+1:]
	}
	o := parseOptions(before, grepValued+" --max-depth --threads")
	pattern, given := o.takeScript("-e -f")
	if !given && len(paths) > 0 {
		pattern, paths = paths[0], paths[1:]
	}
	o.flags = append(o.flags, flag{"-r", ""}, flag{"-e", pattern})
	if o.has("--name-only") {
		o.flags = append(o.flags, flag{"-l", ""})
	}

	revisions := false
	for _, operand := range o.operands {
		if separator < 0 && a.isPathspec(operand) {
			paths = append(paths, operand)
			continue
		}
		revisions = true
		if _, file, ok := strings.Cut(operand, ":"); ok {
			paths = append(paths, a.pathInRevision(file))
		}
	}
	out := a.searchPathspecs(o, paths)
	out = out.changeParts(func(p *OutputPart) { p.SkipsFiles = p.Kind == Search }) // it searches only what is tracked
	if revisions {
		return out.fromHistory()
	}
	return out
}

// isPathspec tells a path from a revision as git does where no "--" separates them: by its form, or because it is there.
func (a *analysis) isPathspec(word string) bool {
	if !Known(word) {
		return false
	}
	hasPathForm := strings.ContainsAny(word, "*?[") || text.HasAnyPrefix(word, ":", ".", "/") || strings.HasSuffix(word, "/")
	if hasPathForm || a.ctx.ReadDir == nil {
		return true
	}
	file := disk.Clean(a.path(word))
	entries, _ := a.ctx.ReadDir(disk.Parent(file)) // a folder that cannot be listed has no such file
	a.spend(len(entries) / 16)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == path.Base(file) })
}

// searchPathspecs searches each of git's pathspecs; with none, the current folder.
func (a *analysis) searchPathspecs(o options, pathspecs []string) stream {
	pathspecs = slices.DeleteFunc(slices.Clone(pathspecs), func(spec string) bool { return text.HasAnyPrefix(spec, ":!", ":^", ":(exclude") })
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	var out streamBuilder
	for _, spec := range pathspecs {
		one := options{flags: o.flags, operands: []string{spec}}
		folder, name := path.Split(spec)
		switch {
		case strings.HasPrefix(spec, ":/"):
			one.operands[0] = a.pathInRevision(spec[2:])
		case strings.HasPrefix(spec, ":("): // with rules of its own
			one.operands[0] = "."
		case strings.Contains(spec, "*"): // which matches at any depth
			fixed, _, _ := strings.Cut(folder, "*")
			one.operands[0] = path.Dir(fixed + "_")
			one.flags = append(slices.Clip(o.flags), flag{"--include", name})
		}
		a.join(&out, a.search("grep", one, stream{}))
	}
	return out.stream()
}
