package shell

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"enforce/internal/disk"
)

// glob returns the paths that match, as the shell would spell them. Hidden names must be asked for.
func (a *analysis) glob(pattern string) []string {
	matches, wild := []string{""}, false
	for segment := range strings.SplitAfterSeq(pattern, "/") {
		name, isDir := strings.CutSuffix(segment, "/")
		var next []string
		for _, dir := range matches {
			if len(dir) > disk.MaxPath {
				continue
			}
			// A plain name after a wildcard must be there too.
			if name == "" || name == "." || name == ".." || !wild && !strings.ContainsAny(name, `*?[\`) {
				next = append(next, dir+segment)
				continue
			}
			wild = true
			if a.dir == "" && !disk.IsAbs(dir) {
				return nil
			}
			entries, _ := a.ctx.ReadDir(disk.Abs(a.dir, dir)) // as in the shell, an unreadable folder has no matches
			if !a.spend(10 + len(entries)*(1+len(name)/64)) {
				return nil
			}
			for _, entry := range entries {
				if (entry.Name()[0] != '.' || name[0] == '.') && (!isDir || !entry.Type().IsRegular()) {
					if ok, _ := doublestar.Match(name, entry.Name()); ok {
						next = append(next, dir+entry.Name()+segment[len(name):])
					}
				}
			}
		}
		matches = next
		if !a.spend(len(next)) {
			return nil
		}
	}
	return matches
}

func (a *analysis) noteGlob(pattern string, matches []string) {
	if a.globbed == nil {
		a.globbed = map[string]string{}
	}
	folder := disk.Abs(a.dir, pattern[:strings.LastIndexByte(pattern[:strings.IndexAny(pattern, "*?[")], '/')+1])
	for _, match := range matches {
		a.globbed[match] = folder
	}
}
