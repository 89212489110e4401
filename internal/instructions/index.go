package instructions

import (
	"path"
	"slices"
	"strings"
)

// pathIndex has paths, in lower case and with a slash in front, under the stem of their last part.
type pathIndex map[string][]string

func stemOf(name string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
	return stem
}

func newPathIndex(files []string) pathIndex {
	ix := pathIndex{}
	seen := map[string]bool{}
	for _, name := range files {
		for name = "/" + strings.ToLower(strings.Trim(name, "/\n")); name != "/" && !seen[name]; name = path.Dir(name) {
			seen[name] = true
			ix[stemOf(name)] = append(ix[stemOf(name)], name)
		}
	}
	return ix
}

// has reports whether some path ends in name, with or without an extension.
func (ix pathIndex) has(name string) bool {
	name = "/" + strings.ToLower(name)
	return slices.ContainsFunc(ix[stemOf(name)], func(p string) bool {
		return strings.HasSuffix(p, name) || strings.HasSuffix(strings.TrimSuffix(p, path.Ext(p)), name)
	})
}
