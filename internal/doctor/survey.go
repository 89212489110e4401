package doctor

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/parallel"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/vcs"
	"enforce/policy"
)

// item is a file or folder that should have a rule.
type item struct {
	kind Kind
	path string
	// what says in a word or two what it is.
	what   string
	folder bool
	bytes  int
	// rule is the default one that covers it, if any.
	rule policy.Rule
	// excepted means that the policy lets it through on purpose.
	excepted bool
	// doubts has files that may be source, if the folder is noise only by its name: one from each subfolder.
	doubts []string
}

// inventory is what a walk through the project turned up.
type inventory struct {
	items []*item
	// source has files that git does not track and that seem to be source, in folders named like output.
	source []string
	// instructions has the files that may be instructions.
	instructions []string
	suspects     []suspect
	unread       []error
}

// walker compares the policy in force with the default one, folder by folder.
type walker struct {
	root              string
	fold              bool
	inForce, defaults rules
	tracked           index
	content           *contentJudge

	mutex sync.Mutex
	inventory
}

// visit is a folder to read, and the noisy folder that it is part of, if any.
type visit struct {
	dir    string
	within *item
}

// listed is an entry with its open folder, through which it is quicker to reach than by its path.
type listed struct {
	fs.DirEntry
	dir *os.Root
}

// size is 0 for anything but a regular file.
func (l listed) size() int {
	if info, err := l.dir.Lstat(l.Name()); err == nil && info.Mode().IsRegular() {
		return int(info.Size())
	}
	return 0
}

// survey walks the project. It follows no link, and enters no folder that a rule covers.
func survey(ctx context.Context, root string, inForce rules, tracked index) inventory {
	w := &walker{root: root, fold: disk.FoldsCase(root), inForce: inForce, tracked: tracked, content: newContentJudge(root)}
	w.defaults = rules{noise: policy.Rules{{Text: policy.DefaultNoise()}}.Compiled(w.fold), private: policy.Rules{{Text: policy.DefaultPrivate()}}.Compiled(w.fold)}
	w.spare(tracked.files)
	w.walk([]visit{{}})

	var doubts []string
	for _, it := range w.items {
		doubts = append(doubts, it.doubts...)
	}
	slices.Sort(doubts)
	ignored := vcs.Ignored(ctx, root, doubts, "--no-index")
	w.source = slices.DeleteFunc(doubts, func(file string) bool { return ignored[file] })
	w.spare(w.source)
	var again []visit
	w.items = slices.DeleteFunc(w.items, func(it *item) bool {
		if len(it.doubts) == 0 {
			return false
		}
		_, noisy := w.defaults.noise.Covers(w.inside(it.path))
		if !noisy {
			again = append(again, visit{dir: it.path})
		}
		return !noisy
	})
	w.walk(again)

	w.items = slices.DeleteFunc(w.items, func(it *item) bool { return it.bytes == 0 && !it.excepted })
	slices.SortFunc(w.items, func(a, b *item) int { return strings.Compare(a.path, b.path) })
	slices.Sort(w.instructions)
	return w.inventory
}

// spare takes the folders that hold these source files out of the default rules.
func (w *walker) spare(source []string) {
	exceptions := installer.Exceptions(w.root, w.defaults.noise, source)
	w.defaults.noise = append(w.defaults.noise, policy.Rules{{Text: strings.Join(exceptions, "\n")}}.Compiled(w.fold)...)
}

func (w *walker) query(file string) policy.Query { return policy.Query{Path: file, FoldCase: w.fold} }

// inside stands for a file in the folder that no rule singles out.
func (w *walker) inside(dir string) policy.Query { return w.query(dir + "/\x01") }

func (w *walker) walk(level []visit) {
	for len(level) > 0 {
		next := make([][]visit, len(level))
		parallel.For(len(level), func(i int) { next[i] = w.read(level[i]) })
		level = slices.Concat(next...)
	}
}

// read judges a folder's files and returns the subfolders to go on with.
func (w *walker) read(v visit) (next []visit) {
	var entries []fs.DirEntry
	dir, err := os.OpenRoot(disk.Abs(w.root, v.dir))
	if err == nil {
		defer dir.Close()
		entries, err = os.ReadDir(dir.Name())
	}
	if v.dir != "" && v.within == nil && w.isOtherCheckout(v.dir, entries) {
		return nil
	}
	var found inventory
	var part item // this folder's share of v.within
	for _, entry := range entries {
		file := strings.TrimPrefix(v.dir+"/"+entry.Name(), "/")
		switch entry := (listed{entry, dir}); {
		case entry.IsDir():
			if sub, ok := w.enter(file, v.within); ok {
				next = append(next, sub)
				if sub.within != v.within {
					found.items = append(found.items, sub.within)
				}
			}
		case v.within != nil:
			w.weigh(file, entry, v.within, &part)
		case strings.HasSuffix(file, ".md"):
			found.instructions = append(found.instructions, file)
		default:
			if rule, ok := w.inForce.private.Covers(w.query(file)); ok && rule.Suspicion() {
				found.suspects = append(found.suspects, suspect{file, w.content.holdsSecret(file)})
			}
			if it := w.judge(file, entry); it != nil {
				found.items = append(found.items, it)
			}
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.suspects = append(w.suspects, found.suspects...)
	w.items, w.instructions = append(w.items, found.items...), append(w.instructions, found.instructions...)
	if err != nil {
		w.unread = append(w.unread, err)
	}
	if v.within != nil {
		v.within.bytes, v.within.doubts = v.within.bytes+part.bytes, append(v.within.doubts, part.doubts...)
	}
	return next
}

// isOtherCheckout reports whether a folder is a repository or worktree of its own. A submodule is part of the project.
func (w *walker) isOtherCheckout(dir string, entries []fs.DirEntry) bool {
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" })
	if i < 0 {
		return false
	}
	dir = disk.Abs(w.root, dir)
	tree := policy.FindWorktree(disk.OS{}, dir, w.root)
	return entries[i].IsDir() || tree.Root == dir && tree.Main != dir
}

func (w *walker) enter(dir string, within *item) (visit, bool) {
	if text.Listed(vcs.Folders+" "+policy.Dir, path.Base(dir)) {
		return visit{}, false
	}
	if _, covered := w.inForce.noise.Covers(w.inside(dir)); covered || w.alwaysPrivate(w.inside(dir)) {
		return visit{}, false
	}
	if within == nil {
		if rule, noisy := w.defaults.noise.Covers(w.inside(dir)); noisy {
			within = &item{kind: Noise, path: dir, what: describe(rule), folder: true, rule: rule}
			own, _ := w.inForce.noise.Match(policy.Query{Path: dir, Dir: true, FoldCase: w.fold})
			content, _ := w.inForce.noise.Match(w.inside(dir))
			within.excepted = own.Exception() || content.Exception()
		}
	}
	return visit{dir, within}, true
}

// alwaysPrivate reports whether a path is private whatever it holds.
func (w *walker) alwaysPrivate(q policy.Query) bool {
	return slices.ContainsFunc([]policy.Rules{w.inForce.ownPrivate, w.inForce.private}, func(rules policy.Rules) bool {
		rule, ok := rules.Covers(q)
		return ok && !rule.Suspicion()
	})
}

func (w *walker) isPrivate(q policy.Query) bool {
	_, own := w.inForce.ownPrivate.Covers(q)
	_, project := w.inForce.private.Covers(q)
	return own || project
}

// weigh adds a file in a noisy folder to part, unless the policy has something to say of it.
func (w *walker) weigh(file string, entry listed, folder, part *item) {
	if part.doubts == nil && isAmbiguous(folder.rule) && mayBeSource(path.Base(folder.path), entry.Name()) {
		part.doubts = []string{file}
	}
	if folder.excepted || !entry.Type().IsRegular() || isBinary(entry.Name()) {
		return
	}
	if _, decided := w.inForce.noise.Match(w.query(file)); !decided {
		if size := entry.size(); size < minSniffed || !strings.Contains(w.head(file, 512), "\x00") {
			part.bytes += size
		}
	}
}

// judge returns the file as an item if it should have a rule and no rule covers it.
func (w *walker) judge(file string, entry listed) *item {
	it := w.classify(file, entry)
	if it == nil || w.alwaysPrivate(w.query(file)) || it.kind == Private && w.isPrivate(w.query(file)) {
		return nil
	}
	decides := w.inForce.noise
	if it.kind == Private {
		decides = w.inForce.private
	}
	rule, decided := decides.Match(w.query(file))
	it.excepted = rule.Exception()
	if decided && !it.excepted {
		return nil
	}
	return it
}

// head returns up to n bytes from the start of a file; none if it cannot be read.
func (w *walker) head(file string, n int) string {
	r, closer, err := disk.OS{}.Open(disk.Abs(w.root, file))
	if err != nil {
		return ""
	}
	defer closer.Close()
	start := make([]byte, min(int64(n), r.Size()))
	n, _ = r.ReadAt(start, 0)
	return string(start[:n])
}

func (f inventory) notes(secrets *privacy.Scrubber) []privacy.Text {
	if len(f.unread) == 0 {
		return nil
	}
	count, example := privacy.Count(len(f.unread), "folder"), secrets.Line(f.unread[0].Error(), 300)
	return []privacy.Text{"Left out, because they could not be read: " + count + ", such as: " + example + "."}
}
