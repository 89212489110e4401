package pack

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"unicode"

	"enforce/internal/privacy"
	"enforce/policy"
)

// Budgets, in tokens.
const (
	DefaultBudget = 2000
	MinBudget     = 100
)

// bytesPerToken is less than for prose, since paths and names break into more tokens.
const bytesPerToken = 3

// Scope is what a pack covers: a folder that ends in a slash, or some words, or with neither the whole repository.
type Scope struct {
	Folder string `json:"folder,omitempty"`
	Words  string `json:"words,omitempty"`
}

// Pack is what an agent should know before it explores.
type Pack struct {
	Name string `json:"name"`
	Scope
	About  string `json:"about,omitempty"`
	Budget int    `json:"budget"`
	// Tokens estimates the size of its Markdown.
	Tokens int `json:"tokens"`
	// InScope counts the files that it was chosen from, and Unscanned those that were too many to read.
	InScope   int              `json:"files_in_scope"`
	Unscanned int              `json:"files_unscanned,omitempty"`
	Languages []string         `json:"languages"`
	Guides    []string         `json:"guides"`
	Commands  []FolderCommands `json:"commands"`
	Layout    []Folder         `json:"layout"`
	Files     []RankedFile     `json:"files"`
}

// Pack returns as much about a scope as fits in a budget of at least [MinBudget].
// It scrubs what it cuts short or escapes. Whoever shows the pack scrubs the rest.
func (r *Repo) Pack(ctx context.Context, secrets *privacy.Scrubber, scope Scope, budget int) (*Pack, error) {
	entries, files, err := r.filesIn(ctx, scope)
	if err != nil {
		return nil, err
	}
	p := &Pack{
		Name:   secrets.Scrub(path.Base(r.Root)).String(),
		Scope:  Scope{secrets.Scrub(scope.Folder).String(), secrets.Scrub(scope.Words).String()},
		Budget: budget, InScope: len(files), Unscanned: r.unscanned, Languages: mainLanguages(files),
		Guides: []string{}, Commands: []FolderCommands{}, Layout: []Folder{}, Files: []RankedFile{},
	}
	room := budget * bytesPerToken
	if about := secrets.Line(r.descriptions[scope.Folder], 200).String(); len(about) < room/8 && scope.Words == "" {
		p.About = about
	}
	// Each part gets a share of what is left, and what the files leave goes back to the others.
	commands := r.commands(entries)
	layout := r.layout(secrets, files, scope.Folder)
	if scope.Words != "" {
		layout = r.foldersOnTopic(layout, entries[:min(len(entries), 20)])
	}
	share := func(part int) int {
		used := len(p.Markdown())
		return used + (room-used)/part
	}
	fill(p, &p.Commands, commands, max(share(6), min(share(2), 700)))
	fill(p, &p.Guides, r.guides(scope.Folder), share(8))
	fill(p, &p.Layout, layout[:min(len(layout), 8+budget/100)], share(3))
	fill(p, &p.Files, entries, room)
	fill(p, &p.Commands, commands, room)
	fill(p, &p.Layout, layout, room)
	p.Tokens = (len(p.Markdown()) + bytesPerToken - 1) / bytesPerToken
	return p, nil
}

// filesIn returns the files that are worth naming in a scope, ranked, and all the files in it.
func (r *Repo) filesIn(ctx context.Context, scope Scope) (ranked []RankedFile, all []*repoFile, err error) {
	if scope.Words == "" {
		ranked = r.rankFolder(ctx, scope.Folder)
		all = r.filesWhere(func(f *repoFile) bool { return strings.HasPrefix(f.path, scope.Folder) })
		if len(all) == 0 && scope.Folder != "" {
			return nil, nil, fmt.Errorf("%s has no files but those that are private, noise or ignored", scope.Folder)
		}
		return ranked, all, nil
	}
	ranked = r.Rank(ctx, scope.Words)
	if len(ranked) == 0 {
		return nil, nil, fmt.Errorf("there is no folder %q, and no file matches it as a word", scope.Words)
	}
	// A passing mention does not make a file part of the subject.
	best := ranked[0].score
	ranked = slices.DeleteFunc(ranked, func(e RankedFile) bool { return e.score < best/8 })
	for _, e := range ranked {
		all = append(all, r.byPath[e.Path])
	}
	return ranked, all, nil
}

// fill lengthens one of the pack's lists for as long as the whole stays within room bytes.
func fill[T any](p *Pack, list *[]T, all []T, room int) {
	have := len(*list)
	more := sort.Search(min(len(all), room/8+have)-have, func(n int) bool {
		*list = all[:have+n+1]
		return len(p.Markdown()) > room
	})
	*list = append([]T{}, all[:have+more]...)
}

const guideNames = "README.md README.rst readme.md Readme.md README AGENTS.md CLAUDE.md ARCHITECTURE.md CONTRIBUTING.md " +
	"docs/architecture.md docs/development.md"

// guides lists the documents that say how to work in a folder.
func (r *Repo) guides(folder string) []string {
	var found []string
	for _, at := range slices.Compact([]string{folder, ""}) {
		for name := range strings.FieldsSeq(guideNames) {
			if r.byPath[at+name] != nil {
				found = append(found, at+name)
			}
		}
	}
	return found
}

// FileName is what the pack is saved as, in the project's local folder.
func (s Scope) FileName() string {
	parts := strings.FieldsFunc(s.Folder+s.Words, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	if s == (Scope{}) {
		return policy.PackFile
	}
	name := strings.Join(parts, "-")
	return "context-" + strings.ToValidUTF8(name[:min(len(name), 100)], "") + ".md"
}
