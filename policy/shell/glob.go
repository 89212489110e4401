package shell

import (
	"io/fs"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"enforce/internal/disk"
)

// glob returns the paths that match, as the shell would spell them. Hidden names must be asked for.
func (a *analysis) glob(pattern string) []string {
	matches := []string{""}
	afterWildcard := false
	for segment := range strings.SplitAfterSeq(pattern, "/") {
		name, isDir := strings.CutSuffix(segment, "/")
		var next []string
		for _, dir := range matches {
			if len(dir) > disk.MaxPath {
				continue
			}
			// A plain name after a wildcard must be there too.
			isPlain := !afterWildcard && !strings.ContainsAny(name, `*?[\`)
			if isPlain || name == "" || name == "." || name == ".." {
				next = append(next, dir+segment)
				continue
			}
			afterWildcard = true
			if a.dir == "" && !disk.IsAbs(dir) {
				return nil
			}
			entries, _ := a.ctx.ReadDir(disk.Abs(a.dir, dir)) // as in the shell, an unreadable folder has no matches
			if !a.spend(10 + len(entries)*(1+len(name)/64)) {
				return nil
			}
			for _, entry := range entries {
				if entryMatches(entry, name, isDir) {
					next = append(next, dir+entry.Name()+segment[len(name):])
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

func entryMatches(entry fs.DirEntry, pattern string, mustBeDir bool) bool {
	isHidden := entry.Name()[0] == '.' && pattern[0] != '.'
	if isHidden || mustBeDir && entry.Type().IsRegular() {
		return false
	}
	ok, _ := doublestar.Match(pattern, entry.Name()) // a bad pattern matches nothing
	return ok
}

// noteGlob remembers the folder in which a pattern's first wildcard found the matches.
func (a *analysis) noteGlob(pattern string, matches []string) {
	if a.globDirs == nil {
		a.globDirs = map[string]string{}
	}
	beforeWildcard := pattern[:strings.IndexAny(pattern, "*?[")]
	folder := disk.Abs(a.dir, pattern[:strings.LastIndexByte(beforeWildcard, '/')+1])
	for _, match := range matches {
		a.globDirs[match] = folder
	}
}
