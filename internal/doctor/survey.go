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

// uncoveredPath is a file or folder that should have a rule.
type uncoveredPath struct {
	kind Kind
	path string
	// description says in a word or two what it is.
	description string
	folder      bool
	bytes       int
	// rule is the default one that covers it, if any.
	rule policy.Rule
	// excepted means that the policy lets it through on purpose.
	excepted bool
	// maybeSource has files that may be source, if the folder is noise only by its name: one from each subfolder.
	maybeSource []string
}

// scanResult is what a walk through the project turned up.
type scanResult struct {
	uncovered []*uncoveredPath
	// source has files that git does not track and that seem to be source, in folders named like output.
	source []string
	// instructions has the files that may be instructions.
	instructions      []string
	privateCandidates []privateCandidate
	readErrors        []error
}

// fileScanner compares the policy in force with the default one, folder by folder.
type fileScanner struct {
	root              string
	fold              bool
	inForce, defaults compiledPolicy
	tracked           gitIndex
	content           *secretDetector

	mutex sync.Mutex
	scanResult
}

// pendingFolder is a folder to read, and the noisy folder that it is part of, if any.
type pendingFolder struct {
	dir         string
	noisyFolder *uncoveredPath
}

// openEntry is an entry with its open folder, through which it is quicker to reach than by its path.
type openEntry struct {
	fs.DirEntry
	dir *os.Root
}

// size is 0 for anything but a regular file.
func (l openEntry) size() int {
	if info, err := l.dir.Lstat(l.Name()); err == nil && info.Mode().IsRegular() {
		return int(info.Size())
	}
	return 0
}

// survey walks the project. It follows no link, and enters no folder that a rule covers.
func survey(ctx context.Context, root string, inForce compiledPolicy, tracked gitIndex) scanResult {
	w := &fileScanner{root: root, fold: disk.FoldsCase(root), inForce: inForce, tracked: tracked, content: newSecretDetector(root)}
	w.defaults = compiledPolicy{
		noise:   policy.Rules{{Text: policy.DefaultNoise()}}.Compiled(w.fold),
		private: policy.Rules{{Text: policy.DefaultPrivate()}}.Compiled(w.fold),
	}
	w.exemptSource(tracked.files)
	w.walk([]pendingFolder{{}})

	var maybeSource []string
	for _, u := range w.uncovered {
		maybeSource = append(maybeSource, u.maybeSource...)
	}
	slices.Sort(maybeSource)
	ignored := vcs.Ignored(ctx, root, maybeSource, "--no-index")
	w.source = slices.DeleteFunc(maybeSource, func(file string) bool { return ignored[file] })
	w.exemptSource(w.source)
	var again []pendingFolder
	w.uncovered = slices.DeleteFunc(w.uncovered, func(u *uncoveredPath) bool {
		if len(u.maybeSource) == 0 {
			return false
		}
		_, noisy := w.defaults.noise.Covers(w.anyFileIn(u.path))
		if !noisy {
			again = append(again, pendingFolder{dir: u.path})
		}
		return !noisy
	})
	w.walk(again)

	w.uncovered = slices.DeleteFunc(w.uncovered, func(u *uncoveredPath) bool { return u.bytes == 0 && !u.excepted })
	slices.SortFunc(w.uncovered, func(a, b *uncoveredPath) int { return strings.Compare(a.path, b.path) })
	slices.Sort(w.instructions)
	return w.scanResult
}

// exemptSource takes the folders that hold these source files out of the default rules.
func (w *fileScanner) exemptSource(source []string) {
	exceptions := installer.Exceptions(w.root, w.defaults.noise, source)
	w.defaults.noise = append(w.defaults.noise, policy.Rules{{Text: strings.Join(exceptions, "\n")}}.Compiled(w.fold)...)
}

func (w *fileScanner) query(file string) policy.Query {
	return policy.Query{Path: file, FoldCase: w.fold}
}

// anyFileIn returns the query for a made-up file in the folder, which only a rule for the whole folder matches.
func (w *fileScanner) anyFileIn(dir string) policy.Query { return w.query(dir + "/\x01") }

func (w *fileScanner) walk(level []pendingFolder) {
	for len(level) > 0 {
		next := make([][]pendingFolder, len(level))
		parallel.For(len(level), func(i int) { next[i] = w.read(level[i]) })
		level = slices.Concat(next...)
	}
}

// read judges a folder's files and returns the subfolders to go on with.
func (w *fileScanner) read(v pendingFolder) (next []pendingFolder) {
	var entries []fs.DirEntry
	dir, err := os.OpenRoot(disk.Abs(w.root, v.dir))
	if err == nil {
		defer dir.Close()
		entries, err = os.ReadDir(dir.Name())
	}
	if v.dir != "" && v.noisyFolder == nil && w.isOtherCheckout(v.dir, entries) {
		return nil
	}
	var found scanResult
	var part uncoveredPath // this folder's share of v.within
	for _, entry := range entries {
		file := strings.TrimPrefix(v.dir+"/"+entry.Name(), "/")
		entry := openEntry{entry, dir}
		switch {
		case entry.IsDir():
			if sub, ok := w.enter(file, v.noisyFolder); ok {
				next = append(next, sub)
				if sub.noisyFolder != v.noisyFolder {
					found.uncovered = append(found.uncovered, sub.noisyFolder)
				}
			}
		case v.noisyFolder != nil:
			w.addToFolder(file, entry, v.noisyFolder, &part)
		case strings.HasSuffix(file, ".md"):
			found.instructions = append(found.instructions, file)
		default:
			if rule, ok := w.inForce.private.Covers(w.query(file)); ok && rule.Suspicion() {
				found.privateCandidates = append(found.privateCandidates, privateCandidate{file, w.content.holdsSecret(file)})
			}
			if u := w.findUncovered(file, entry); u != nil {
				found.uncovered = append(found.uncovered, u)
			}
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.privateCandidates = append(w.privateCandidates, found.privateCandidates...)
	w.uncovered = append(w.uncovered, found.uncovered...)
	w.instructions = append(w.instructions, found.instructions...)
	if err != nil {
		w.readErrors = append(w.readErrors, err)
	}
	if v.noisyFolder != nil {
		v.noisyFolder.bytes += part.bytes
		v.noisyFolder.maybeSource = append(v.noisyFolder.maybeSource, part.maybeSource...)
	}
	return next
}

// isOtherCheckout reports whether a folder is a repository or worktree of its own. A submodule is part of the project.
func (w *fileScanner) isOtherCheckout(dir string, entries []fs.DirEntry) bool {
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".git" })
	if i < 0 {
		return false
	}
	dir = disk.Abs(w.root, dir)
	tree := policy.FindWorktree(disk.OS{}, dir, w.root)
	return entries[i].IsDir() || tree.Root == dir && tree.Main != dir
}

func (w *fileScanner) enter(dir string, noisyFolder *uncoveredPath) (pendingFolder, bool) {
	if text.Listed(vcs.Folders+" "+policy.Dir, path.Base(dir)) {
		return pendingFolder{}, false
	}
	if _, covered := w.inForce.noise.Covers(w.anyFileIn(dir)); covered || w.alwaysPrivate(w.anyFileIn(dir)) {
		return pendingFolder{}, false
	}
	if noisyFolder == nil {
		if rule, noisy := w.defaults.noise.Covers(w.anyFileIn(dir)); noisy {
			noisyFolder = &uncoveredPath{kind: Noise, path: dir, description: describeNoise(rule), folder: true, rule: rule}
			own, _ := w.inForce.noise.Match(policy.Query{Path: dir, Dir: true, FoldCase: w.fold})
			content, _ := w.inForce.noise.Match(w.anyFileIn(dir))
			noisyFolder.excepted = own.Exception() || content.Exception()
		}
	}
	return pendingFolder{dir, noisyFolder}, true
}

// alwaysPrivate reports whether a path is private whatever it holds.
func (w *fileScanner) alwaysPrivate(q policy.Query) bool {
	return slices.ContainsFunc([]policy.Rules{w.inForce.ownPrivate, w.inForce.private}, func(rules policy.Rules) bool {
		rule, ok := rules.Covers(q)
		return ok && !rule.Suspicion()
	})
}

func (w *fileScanner) isPrivate(q policy.Query) bool {
	_, own := w.inForce.ownPrivate.Covers(q)
	_, project := w.inForce.private.Covers(q)
	return own || project
}

// addToFolder adds a file in a noisy folder to part, unless the policy has a rule or an exception for it.
func (w *fileScanner) addToFolder(file string, entry openEntry, folder, part *uncoveredPath) {
	if part.maybeSource == nil && isAmbiguous(folder.rule) && mayBeSource(path.Base(folder.path), entry.Name()) {
		part.maybeSource = []string{file}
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

// findUncovered returns the file as an uncovered path if it should have a rule and no rule covers it.
func (w *fileScanner) findUncovered(file string, entry openEntry) *uncoveredPath {
	u := w.classify(file, entry)
	if u == nil || w.alwaysPrivate(w.query(file)) || u.kind == Private && w.isPrivate(w.query(file)) {
		return nil
	}
	decides := w.inForce.noise
	if u.kind == Private {
		decides = w.inForce.private
	}
	rule, decided := decides.Match(w.query(file))
	u.excepted = rule.Exception()
	if decided && !u.excepted {
		return nil
	}
	return u
}

// head returns up to n bytes from the start of a file; none if it cannot be read.
func (w *fileScanner) head(file string, n int) string {
	r, closer, err := disk.OS{}.Open(disk.Abs(w.root, file))
	if err != nil {
		return ""
	}
	defer closer.Close()
	start := make([]byte, min(int64(n), r.Size()))
	n, _ = r.ReadAt(start, 0)
	return string(start[:n])
}

func (f scanResult) notes(secrets *privacy.Scrubber) []privacy.Text {
	if len(f.readErrors) == 0 {
		return nil
	}
	count := privacy.Count(len(f.readErrors), "folder")
	example := secrets.Line(f.readErrors[0].Error(), 300)
	return []privacy.Text{"Left out, because they could not be read: " + count + ", such as: " + example + "."}
}
