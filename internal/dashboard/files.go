package dashboard

import (
	"html/template"
	"slices"

	"enforce/internal/collect"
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
	Roots []*fileTreeNode
}

// fileTreeNode is a folder, or with an Href a file.
type fileTreeNode struct {
	Name privacy.Text
	Href template.URL
	// File has, for a folder, the sum of its files' writes and the latest of their times.
	File     blame.WrittenFile
	Files    int
	Open     bool
	Children []*fileTreeNode
	folders  map[privacy.Text]*fileTreeNode
}

func (s *site) files() pagedView {
	w := s.written()
	data := func(page int) any {
		var top fileTreeNode
		for _, f := range onPage(w.Files, page, filesPerPage) {
			top.add(f)
		}
		for i, root := range top.Children {
			root.arrange(top.Files <= maxOpen)
			root.Open = root.Open || i == 0
		}
		return filesPage{len(w.Files), len(w.Files) > filesPerPage, top.Children}
	}
	pages := pageCount(len(w.Files), filesPerPage)
	return pagedView{title: "Files", template: "files", section: "files", pages: pages, footer: w.Footer, data: data}
}

func (n *fileTreeNode) add(f blame.WrittenFile) {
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
			n.folders = map[privacy.Text]*fileTreeNode{}
		}
		if n.folders[name] == nil {
			n.folders[name] = &fileTreeNode{Name: name}
			n.Children = append(n.Children, n.folders[name])
		}
		n = n.folders[name]
		n.Files++
		n.File.Writes += f.Writes
		if f.Last.After(n.File.Last) {
			n.File.Last = f.Last
		}
	}
	n.Children = append(n.Children, &fileTreeNode{Name: names[len(names)-1], Href: pageLink("file-"+fileKey(f), 1), File: f})
}

// arrange puts folders first, and joins one that holds nothing but another to that.
func (n *fileTreeNode) arrange(open bool) {
	n.Open = open
	for _, child := range n.folders {
		for len(child.Children) == 1 && len(child.folders) == 1 {
			only := child.Children[0]
			child.Name = child.Name + "/" + only.Name
			child.Children = only.Children
			child.folders = only.folders
		}
		child.arrange(open || n.Files <= maxOpen)
	}
	slices.SortStableFunc(n.Children, func(a, b *fileTreeNode) int { return collect.TrueFirst(a.Files > 0, b.Files > 0) })
}
