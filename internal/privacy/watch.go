package privacy

import (
	"math"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/policy"
)

// watchList has the project's folders and suspect files as they were when last looked at. A folder's time changes when
// a file appears in it, so a new private file is found by asking for each folder's time, without listing any other.
type watchList struct {
	// hot entries are checked on every call: the rules, the files with secrets and their folders, and in a small project everything.
	// cold ones are the rest, and are read from the file only for a survey.
	hot, cold []watchEntry
	coldCount int
	// checked is when the cold entries were last checked.
	checked time.Time
	// knownSize is that of the fingerprints' file when the list was written.
	knownSize int
	changed   bool
	stored    unreadWatchEntries
}

// watchEntry is one path in the list.
type watchEntry struct {
	kind entryKind
	// stamp stands for its time and size.
	stamp uint64
	path  string
}

type entryKind byte

const (
	// rules is a policy file or git's list of worktrees. When one changes, the survey starts afresh.
	rules       entryKind = 'r'
	folder      entryKind = 'd'
	suspectFile entryKind = 's'
	privateFile entryKind = 'p'
	// secretsFile is a private file that has values to be masked.
	secretsFile entryKind = 'v'
)

// Stamps with a meaning of their own.
const (
	// unseen is that of a path that has to be looked at, whatever its time.
	unseen = 0
	absent = 1
)

const (
	// maxAllHot is the number of entries that can all be checked on every call without slowing it.
	maxAllHot = 64
	// restPerEntry spaces the checks of the cold entries. One takes about 3 microseconds, so they use 0.3% of the time at most.
	restPerEntry = time.Millisecond
	// clockTick is how far a file's time may lag. One that changed so lately may change again and keep its time.
	clockTick = 20 * time.Millisecond
)

// stampOf takes a file for absent if a folder is wanted, and the other way round.
func stampOf(files disk.FS, k entryKind, path string) uint64 {
	info, err := files.Stat(path)
	switch {
	case err != nil || k != rules && info.IsDir() != (k == folder):
		return absent
	case time.Since(info.ModTime()).Abs() < clockTick:
		return unseen
	}
	return uint64(info.ModTime().UnixNano())*31 + uint64(info.Size())<<2 | 2
}

func (w watchEntry) isUnchanged(files disk.FS) bool {
	return w.stamp != unseen && stampOf(files, w.kind, w.path) == w.stamp
}

func (l *watchList) isDue() bool {
	return l.coldCount > 0 && time.Since(l.checked).Abs() >= time.Duration(l.coldCount)*restPerEntry
}

// isCurrent reports whether no hot entry has changed that matters to a call in this checkout.
func (l *watchList) isCurrent(root string, files disk.FS) bool {
	for _, w := range l.hot {
		_, inCheckout := disk.Rel(root, w.path)
		if (inCheckout || w.kind == rules || l.coldCount == 0) && !w.isUnchanged(files) {
			return false
		}
	}
	return l.hasHot(root)
}

func (l *watchList) hasHot(path string) bool {
	return slices.ContainsFunc(l.hot, func(w watchEntry) bool { return w.path == path && w.stamp != absent })
}

// privateFiles lists those of all checkouts. Unless the list was just surveyed, its cold entries are still in the file.
func (l *watchList) privateFiles(file string, surveyed bool) (paths []string) {
	cold := l.cold
	if !surveyed && l.coldCount > 0 {
		stored := loadWatchList(file, math.MaxInt)
		defer stored.close()
		cold = stored.stored.readCold()
	}
	for _, w := range slices.Concat(l.hot, cold) {
		if w.kind == privateFile || w.kind == secretsFile {
			paths = append(paths, w.path)
		}
	}
	return paths
}

// survey brings the list up to date, and has the collector read the files that are new or changed.
func (l *watchList) survey(collector *secretCollector) {
	s := folderScan{secretCollector: collector, began: time.Now(), listed: map[listedPath]bool{}}
	s.queue = slices.Concat(l.hot, l.stored.readCold())
	for _, root := range collector.Project.Checkouts(collector.Files) {
		s.checkouts = append(s.checkouts, collector.Project.Checkout(root))
	}
	ruleFiles := s.ruleFiles()
	isStale := func(w watchEntry) bool { return w.stamp == unseen || !slices.Contains(l.hot, w) }
	if slices.ContainsFunc(ruleFiles, isStale) {
		s.queue, s.changed = nil, true
	}
	s.queue = slices.DeleteFunc(s.queue, func(w watchEntry) bool { return w.kind == rules })
	for _, checkout := range s.checkouts {
		s.add(folder, checkout.Root)
	}
	s.run()
	l.changed, l.checked = s.changed, time.Now()
	l.split(append(ruleFiles, s.done...), s.checkouts)
}

// split sorts entries into hot and cold.
func (l *watchList) split(entries []watchEntry, checkouts []*policy.Project) {
	hotFolders := map[string]bool{}
	for _, checkout := range checkouts {
		hotFolders[checkout.Root] = true
	}
	for _, w := range entries {
		if w.kind == secretsFile {
			hotFolders[disk.Parent(w.path)] = true
		}
	}
	l.hot, l.cold = nil, nil
	unfinished := false
	for _, w := range entries {
		// One entry that is still to be seen is enough to have the next call survey again.
		isFirstUnseen := w.stamp == unseen && !unfinished
		unfinished = unfinished || isFirstUnseen
		if len(entries) <= maxAllHot || w.kind == rules || w.kind == secretsFile || hotFolders[w.path] || isFirstUnseen {
			l.hot = append(l.hot, w)
		} else {
			l.cold = append(l.cold, w)
		}
	}
	l.coldCount = len(l.cold)
}

type folderScan struct {
	*secretCollector
	began     time.Time
	checkouts []*policy.Project
	// queue has the entries that are still to be checked, and listed their paths and those of the done ones.
	queue, done []watchEntry
	listed      map[listedPath]bool
	changed     bool
}

type listedPath struct {
	path     string
	isFolder bool
}

// ruleFiles returns what decides which files are private, with today's stamps.
func (s *folderScan) ruleFiles() (entries []watchEntry) {
	paths := []string{s.Project.WorktreeList(s.Files)}
	folders := []string{s.Project.User.Config}
	for _, checkout := range s.checkouts {
		folders = append(folders, disk.Abs(checkout.Root, policy.Dir))
	}
	for _, dir := range folders {
		if dir != "" {
			paths = append(paths, dir+"/"+policy.PrivateFile, dir+"/"+policy.NoiseFile)
		}
	}
	for _, path := range paths {
		entries = append(entries, watchEntry{rules, stampOf(s.Files, rules, path), path})
	}
	return entries
}

func (s *folderScan) add(k entryKind, path string) {
	if len(s.listed) == 0 {
		for _, w := range slices.Concat(s.queue, s.done) {
			s.listed[listedPath{w.path, w.kind == folder}] = true
		}
	}
	if key := (listedPath{path, k == folder}); !s.listed[key] {
		s.listed[key] = true
		s.queue = append(s.queue, watchEntry{k, unseen, path})
	}
}

func (s *folderScan) run() {
	for len(s.queue) > 0 {
		w := s.queue[0]
		s.queue = s.queue[1:]
		stamp := stampOf(s.Files, w.kind, w.path)
		if stamp == w.stamp && stamp != unseen {
			s.done = append(s.done, w)
			continue
		}
		s.changed = true
		checkout := s.checkoutOf(w.path)
		switch {
		case checkout == nil || stamp == absent && w.kind == folder:
			continue
		case stamp == absent: // it may be a link, whose target can appear with no change to this folder
			w.kind = suspectFile
		case s.Patience > 0 && time.Since(s.began) > s.Patience:
			stamp = unseen
		case w.kind == folder:
			s.list(checkout, w.path)
		default:
			w.kind = s.learnFile(checkout, w.path)
		}
		s.done = append(s.done, watchEntry{w.kind, stamp, w.path})
	}
}

// checkoutOf returns the innermost checkout that holds a path, since a worktree may lie within another.
func (s *folderScan) checkoutOf(path string) (found *policy.Project) {
	for _, checkout := range s.checkouts {
		if _, inside := disk.Rel(checkout.Root, path); inside && (found == nil || len(checkout.Root) > len(found.Root)) {
			found = checkout
		}
	}
	return found
}

func (s *folderScan) list(checkout *policy.Project, dir string) {
	entries, _ := s.Files.ReadDir(dir) // what cannot be listed cannot be read by the agent either
	for _, entry := range entries {
		path := disk.Abs(dir, entry.Name())
		switch {
		case strings.Contains(path, "\n"):
		case entry.IsDir():
			if holdsOwnFiles(checkout, path) {
				s.add(folder, path)
			}
		case checkout.Suspect(checkout.LocateWithoutDisk(path)):
			s.add(suspectFile, path)
		}
	}
}

// holdsOwnFiles rules out the folders of dependencies and tools, whose keys are not the project's.
// The home folder and those above it are no project, though a client can be started there.
func holdsOwnFiles(checkout *policy.Project, dir string) bool {
	_, aboveHome := disk.Rel(checkout.Root, checkout.User.Home)
	return !aboveHome && checkout.Root != "/" && !text.HasAnySuffix(dir, "/.git", "/node_modules", "/site-packages", "/"+policy.LocalDir) &&
		!checkout.NoisyFolder(checkout.LocateWithoutDisk(dir))
}
