package pack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"enforce/internal/pattern"
	"enforce/internal/privacy"
)

// Folder is one line of the layout.
type Folder struct {
	Path string `json:"path"`
	// Files counts those in its subfolders too.
	Files int    `json:"files"`
	About string `json:"about,omitempty"`

	weight float64
}

var goPreamble = pattern.Lazy(`^(Package|Command) [a-z][\w-]* (is )?`)

// aboutFolder leaves out the words with which a Go package's comment must begin.
func (r *Repo) aboutFolder(name string) string {
	if r.byPath[name+"__init__.py"] != nil {
		return r.descriptions[name]
	}
	return goPreamble().ReplaceAllString(r.descriptions[name], "")
}

// layout returns the folders under top that hold the files, the most important first.
func (r *Repo) layout(secrets *privacy.Scrubber, files []*repoFile, top string) []Folder {
	folders := map[string]*Folder{}
	for _, f := range files {
		for name := folderOf(f.path); len(name) > len(top); name = folderOf(name) {
			if folders[name] == nil {
				folders[name] = &Folder{Path: name, About: secrets.Line(r.aboutFolder(name), 90).String()}
			}
			folders[name].Files++
			if f.kind == code && !f.generated {
				folders[name].weight += 1 + float64(f.users)/4
			} else {
				folders[name].weight += 0.1
			}
		}
	}
	// A folder that holds nothing but one other is shown as part of that one.
	holdsOneFolder := map[string]bool{}
	for name, folder := range folders {
		if parent := folders[folderOf(name)]; parent != nil && parent.Files == folder.Files {
			holdsOneFolder[parent.Path] = true
		}
	}
	var list []Folder
	for name, folder := range folders {
		if holdsOneFolder[name] || kindOf(folderOf(name)+"x") == sample && kindOf(top+"x") != sample {
			continue
		}
		folder.weight /= float64(strings.Count(name[len(top):], "/"))
		if folderOf(name) == top && name[len(top)] != '.' {
			folder.weight += 5
		}
		list = append(list, *folder)
	}
	slices.SortFunc(list, func(a, b Folder) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Path, b.Path)) })
	return list
}

// foldersOnTopic keeps the folders of which half or more of the files were counted, and one is among the best.
func (r *Repo) foldersOnTopic(layout []Folder, best []RankedFile) []Folder {
	all := map[string]int{}
	for _, f := range r.files {
		for name := folderOf(f.path); name != ""; name = folderOf(name) {
			all[name]++
		}
	}
	return slices.DeleteFunc(layout, func(f Folder) bool {
		return f.Files*2 < all[f.Path] || !slices.ContainsFunc(best, func(e RankedFile) bool { return strings.HasPrefix(e.Path, f.Path) })
	})
}

// mainLanguages names those that make up a tenth or more of the source files, or the commonest.
func mainLanguages(files []*repoFile) []string {
	counts := map[string]int{}
	total := 0
	for _, f := range files {
		if f.kind == code || f.kind == test {
			counts[language(f.path)]++
			total++
		}
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return counts[name]*10 < total && name != names[0] })
}
