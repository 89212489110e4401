package privacy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
	"enforce/internal/text"
	"enforce/policy"
)

// Sources is where a [Scrubber] learns its secrets.
type Sources struct {
	Project *policy.Project
	Files   disk.FS
	// Environ is the environment, as [os.Environ] gives it.
	Environ []string
	// Named are files that may be private and lie anywhere, such as those that a command mentions.
	Named []string
	// Command may hand a literal to a secret store.
	Command string

	Search SearchExtent
	// Patience, unless 0, limits the search for private files. The next one goes on from where it stopped.
	Patience time.Duration
	// ReadOnly keeps what is learnt out of the project's state folder.
	ReadOnly bool
}

// SearchExtent is how many of a large project's folders are checked for new private files. A small one's always all are.
type SearchExtent int

// The searches, from the dearest.
const (
	AllFolders SearchExtent = iota
	// AllFoldersWhenDue is [KnownFolders] if all were checked a moment ago.
	AllFoldersWhenDue
	// KnownFolders are the root and those that have secrets already.
	KnownFolders
)

// Open returns the scrubber of a project, which knows the values of all its checkouts, past and present.
// The first time it lists every folder of the project, and afterwards only those that have changed.
func Open(from Sources) (s *Scrubber) {
	s, knownSize := remembered(from.Project)
	defer func() { // a file that trips its reader must not cost the caller what is known already, or a denial
		if cause := recover(); cause != nil {
			s.Problem = fmt.Errorf("look for secrets: panic: %v", cause)
		}
	}()
	l := secretCollector{Sources: from, known: &s.known}
	knownFile, listFile := from.Project.StateDir+"/"+KnownFile, from.Project.StateDir+"/"+watchFile
	var list watchList
	if from.Project.StateDir != "" {
		list = loadWatchList(listFile, knownSize)
		defer list.close()
	}

	// The private files come first, so that a value gets the name that it has there.
	surveyed := from.Search == AllFolders || from.Search == AllFoldersWhenDue && list.isDue() || !list.isCurrent(from.Project.Root, from.Files)
	if surveyed {
		list.survey(&l)
	}
	s.privateFiles = func() []string { return list.privateFiles(listFile, surveyed) }
	for _, file := range from.Named {
		if at := from.Project.LocateWithoutDisk(file); from.Project.Suspect(at) && !list.hasHot(at.Written) {
			l.learnFile(from.Project, at.Written)
		}
	}
	// The exit trap also sees what a command has exported, and a value that the agent spelled out there is its own invention.
	isSpelledOut := func(v secret.Value) bool { return strings.Contains(from.Command, v.Text) }
	l.learnValues(slices.DeleteFunc(secret.InEnvironment(from.Environ), isSpelledOut))
	l.learnValues(secret.Stored(from.Command))

	lines := l.finish()
	if from.ReadOnly || from.Project.StateDir == "" || s.Problem != nil {
		return s
	}
	var err error
	if lines != "" {
		var added int
		added, err = appendKnown(knownFile, lines)
		list.knownSize += added
	}
	// A file is listed as read only once its values are safe.
	if err == nil && surveyed {
		err = list.save(listFile)
	}
	if err != nil {
		s.Problem = fmt.Errorf("keep the fingerprints of secrets: %w", err)
	}
	return s
}

// Remembered returns the scrubber that a project had when it was last opened. It reads none of the project's files.
func Remembered(project *policy.Project) *Scrubber {
	s, _ := remembered(project)
	return s
}

// remembered also returns the size of the fingerprints' file.
func remembered(project *policy.Project) (s *Scrubber, size int) {
	s = &Scrubber{known: knownSecrets{salt: saltOf(policy.Key(project.Main))}}
	if project.StateDir != "" {
		size, s.Problem = s.known.load(project.StateDir + "/" + KnownFile)
		s.known.index()
	}
	return s, size
}

// secretCollector collects what is not known yet.
type secretCollector struct {
	Sources
	known  *knownSecrets
	values []fingerprint
	names  []string
}

func (l *secretCollector) learnValues(values []secret.Value) {
	for _, v := range values {
		if f := l.known.fingerprintOf(v); !l.known.has(f) {
			l.values = append(l.values, f)
		}
	}
}

// learnFile reads a file that a rule names, and returns what kind it is.
func (l *secretCollector) learnFile(checkout *policy.Project, file string) entryKind {
	at := checkout.Locate(file)
	content, err := checkout.Examine(at)
	if err != nil {
		return suspectFile
	}
	// A file that is harmless today may have held secrets under these names.
	for _, name := range content.Names {
		if !l.known.defines(name) {
			l.names = append(l.names, name)
		}
	}
	if !checkout.Sensitive(at) {
		return suspectFile
	}
	l.learnValues(l.withoutCommonValues(content.Values, checkout, file))
	if len(content.Values) == 0 {
		return privateFile
	}
	return secretsFile
}

// maxNeighbour is the size of the largest file beside a private one that is read for the words that it uses.
const maxNeighbour = 256 << 10

// withoutCommonValues drops the values that are no secret to the project itself: those that a template
// beside the file gives, and plain words that any file there uses, such as a database's name.
func (l *secretCollector) withoutCommonValues(values []secret.Value, checkout *policy.Project, file string) []secret.Value {
	values = slices.DeleteFunc(slices.Clone(values), func(v secret.Value) bool { return l.known.has(l.known.fingerprintOf(v)) })
	if len(values) == 0 {
		return nil
	}
	// A repository must not be able to hide words and commands from the agent by calling them secrets.
	tracked := checkout.IsTracked(checkout.Locate(file))
	values = slices.DeleteFunc(values, func(v secret.Value) bool {
		return v.Plain && strings.Contains(checkout.Root, v.Text) || tracked && (v.Plain || strings.Contains(v.Text, " "))
	})
	for _, dir := range slices.Compact([]string{disk.Parent(file), checkout.Root}) {
		entries, _ := l.Files.ReadDir(dir) // what cannot be listed says nothing
		for _, entry := range entries {
			neighbour, template := disk.Abs(dir, entry.Name()), isTemplate(entry.Name())
			couldShare := func(v secret.Value) bool { return v.Plain || template && !v.IsRandom() }
			if !slices.ContainsFunc(values, couldShare) || checkout.Suspect(checkout.LocateWithoutDisk(neighbour)) {
				continue
			}
			content, _ := disk.ReadText(l.Files, neighbour, maxNeighbour)
			values = slices.DeleteFunc(values, func(v secret.Value) bool { return couldShare(v) && strings.Contains(content, v.Text) })
		}
	}
	return values
}

func isTemplate(name string) bool {
	return text.ContainsAny(strings.ToLower(name), "example", "sample", "template", ".dist", ".defaults")
}

// finish adds what was learnt to the known secrets, and returns it as lines for their file.
func (l *secretCollector) finish() string {
	if len(l.values)+len(l.names) == 0 {
		return ""
	}
	fresh := knownSecrets{values: l.values, names: l.names}
	fresh.index()
	var lines strings.Builder
	for _, f := range fresh.values {
		lines.WriteString(f.line())
	}
	for _, name := range fresh.names {
		lines.WriteString("name " + name + "\n")
	}
	l.known.values, l.known.names = append(l.known.values, fresh.values...), append(l.known.names, fresh.names...)
	l.known.index()
	return lines.String()
}
