package dashboard

import (
	"html/template"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/report/blame"
)

const (
	filesPerPage = 1500
	// maxOpen is how many files a folder or a page may hold for all that is in it to start unfolded.
	maxOpen = 40
)

type filesPage struct {
	Total int
	Split bool
	Roots []*node
}

// node is a folder, or with an Href a file.
type node struct {
	Name privacy.Text
	Href template.URL
	// File has, for a folder, the sum of its files' writes and the latest of their times.
	File     blame.WrittenFile
	Files    int
	Open     bool
	Children []*node
	folders  map[privacy.Text]*node
}

func (s *site) files() view {
	w := s.written()
	return view{title: "Files", template: "files", section: "files", pages: pageCount(len(w.Files), filesPerPage), footer: w.Footer, data: func(page int) any {
		var top node
		for _, f := range onPage(w.Files, page, filesPerPage) {
			top.add(f)
		}
		for i, root := range top.Children {
			root.tidy(top.Files <= maxOpen)
			root.Open = root.Open || i == 0
		}
		return filesPage{len(w.Files), len(w.Files) > filesPerPage, top.Children}
	}}
}

func (n *node) add(f blame.WrittenFile) {
	names := append([]privacy.Text{f.Project}, f.Path.TrimPrefix("/").Split("/")...)
	if f.Project == "" {
		names[0] = "Outside any project"
	}
	if f.Path.HasPrefix("/") {
		names[1] = "/" + names[1]
	}
	n.Files++
	for _, name := range names[:len(names)-1] {
		if n.folders == nil {
			n.folders = map[privacy.Text]*node{}
		}
		if n.folders[name] == nil {
			n.folders[name] = &node{Name: name}
			n.Children = append(n.Children, n.folders[name])
		}
		n = n.folders[name]
		n.Files++
		n.File.Writes += f.Writes
		if f.Last.After(n.File.Last) {
			n.File.Last = f.Last
		}
	}
	n.Children = append(n.Children, &node{Name: names[len(names)-1], Href: pageLink("file-"+fileKey(f), 1), File: f})
}

// tidy puts folders first, and joins one that holds nothing but another to that.
func (n *node) tidy(open bool) {
	n.Open = open
	for _, child := range n.folders {
		for len(child.Children) == 1 && len(child.folders) == 1 {
			only := child.Children[0]
			child.Name = child.Name + "/" + only.Name
			child.Children = only.Children
			child.folders = only.folders
		}
		child.tidy(open || n.Files <= maxOpen)
	}
	slices.SortStableFunc(n.Children, func(a, b *node) int { return min(b.Files, 1) - min(a.Files, 1) })
}
