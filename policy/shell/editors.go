package shell

import (
	"path"
	"strings"

	"enforce/internal/text"
)

// editor covers the programs whose job is to change the files that they are given.
func (a *analysis) editor(name string, args []string) stream {
	valued := "-t -m -o -g --target-directory"
	if name == "truncate" {
		valued = "-s -r"
	}
	o := parseOptions(args, valued)
	files := o.operands
	a.recordMutating(Command{name, args})
	switch {
	case name == "patch":
		a.editOnSuccess()
	case text.Listed("chmod chown", name) && len(files) > 1:
		a.editOnSuccess(files[1:]...)
	case text.Listed("cp mv ln install rsync", name) && len(files) > 0:
		target, given := o.value("-t --target-directory")
		if !given {
			target, files = files[len(files)-1], files[:len(files)-1]
		}
		if name == "cp" && path.Dir(target) == "/dev" {
			return a.write(target, a.open(files, stream{}), false)
		}
		if name == "mv" {
			a.removes(files...)
		}
		a.copyTo(target, files, given)
	case name == "mkdir" || name == "touch":
		for _, dir := range files {
			a.Writes = append(a.Writes, Write{Path: a.path(dir), Folder: true, NeedsSuccess: true})
		}
	case name == "rm" || name == "unlink":
		a.removes(files...)
	default:
		a.editOnSuccess(files...)
	}
	return stream{}
}

// copyTo records the target as a file, or as the folder that the files go into, or both if unsure.
func (a *analysis) copyTo(target string, files []string, isFolder bool) {
	existsAsFolder := func() bool { return a.ctx.IsDir != nil && Known(target) && a.ctx.IsDir(a.path(target)) }
	isFolder = isFolder || len(files) > 1 || strings.HasSuffix(target, "/") || existsAsFolder()
	a.Writes = append(a.Writes, Write{Path: a.path(target), Folder: isFolder, NeedsSuccess: true})
	for _, file := range files {
		a.editOnSuccess(target + "/" + path.Base(file))
	}
}

func (a *analysis) tee(args []string, in stream) stream {
	o := parseOptions(args, "")
	whole := !o.has("-a --append")
	for _, file := range o.operands {
		a.write(file, in, whole)
	}
	return in
}
