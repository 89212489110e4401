// Package policy owns what a project and its user have asked for: where the
// project is, which paths are noise or private, and the configuration.
package policy

import (
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/disk"
	"enforce/internal/privacy/secret"
)

// MaxFileSize is the limit on one policy file. A larger one is skipped and reported.
const MaxFileSize = 1 << 20

// Project is the policy in force for one user in one project. Files are read
// when first needed, so a Project is not safe for concurrent use.
type Project struct {
	Worktree
	User   UserFolders
	Config Config
	// StateDir is shared by all of the project's worktrees. It is "" without a home folder.
	StateDir string
	// TaskExpires is when this checkout's [Task] ends or ended; zero if it has none.
	TaskExpires time.Time
	// Problems lists the files and config lines that were skipped so far.
	Problems []error

	files               disk.FS
	rootAlias           string // Root as the caller spelled it, through symlinks
	realHome            string
	ruleFiles           []loadedRules
	privateWithDefaults Rules  // the default private rules, and then the project's
	lastDir             string // and its worktree, since a glob names many files in one folder
	lastWorktree        Worktree
	examined            map[string]secret.FileSecrets // by real path
	gitIndexRoot        string                        // the repository whose index is in gitIndex
	gitIndex            []byte
	skipped             string // marks the config lines that are not read
}

// loadedRules is a rule file that has been read.
type loadedRules struct {
	folder, name string
	rules        Rules
}

// Open finds the project that holds dir and reads its configuration.
func Open(files disk.FS, dir string, getenv func(string) string) *Project {
	p := &Project{files: files, User: FindUser(getenv)}
	dir = disk.Clean(dir)
	resolved := disk.Real(files, dir)
	p.realHome = p.User.Home
	if p.realHome != "" {
		p.realHome = disk.Real(files, p.realHome)
	}
	p.Worktree = FindWorktree(files, resolved, p.realHome)
	if alias, ok := strings.CutSuffix(dir, resolved[len(p.Root):]); ok && alias != p.Root {
		p.rootAlias = alias
	}
	if p.User.State != "" {
		p.StateDir = p.User.State + "/" + Key(p.Main)
	}
	p.Config = DefaultConfig()
	p.readSettings(getenv)
	return p
}

// Checkout returns the same user's policy in one of the project's checkouts.
func (p *Project) Checkout(root string) *Project {
	if root == p.Root {
		return p
	}
	return &Project{
		Worktree: FindWorktree(p.files, root, p.realHome),
		User:     p.User,
		Config:   p.Config,
		StateDir: p.StateDir,
		files:    p.files,
		realHome: p.realHome,
	}
}

// Key names a folder after a path: readable, and distinct for distinct paths.
func Key(p string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, path.Base(p))
	if disk.FoldsCase(p) {
		p, name = strings.ToLower(p), strings.ToLower(name)
	}
	return strings.TrimLeft(name[:min(len(name), 40)]+"-", "-") + strconv.FormatUint(xxhash.Sum64String(p), 16)
}

// Short writes a path relative to the project's root, or with "~", where it can.
func (p *Project) Short(file string) string {
	for _, root := range [...]string{p.Root, p.rootAlias} {
		if rel, ok := disk.Rel(root, file); ok && rel != "" {
			return rel
		}
	}
	return p.User.Short(file)
}

// Rules returns the rules of one file in a policy folder; none if either is missing.
func (p *Project) Rules(folder, name string) Rules {
	if folder == "" {
		return nil
	}
	for _, file := range p.ruleFiles {
		if file.folder == folder && file.name == name {
			return file.rules
		}
	}
	var rules Rules
	file := folder + "/" + name
	if text := p.read(file); text != "" {
		rules = Rules{NewRuleFile(p.Short(file), text)}
	}
	p.ruleFiles = append(p.ruleFiles, loadedRules{folder, name, rules})
	return rules
}

func (p *Project) read(file string) string {
	text, err := disk.ReadText(p.files, file, MaxFileSize)
	if err != nil && !disk.Missing(err) {
		p.Problems = append(p.Problems, err)
	}
	return text
}

// IsCheckout reports whether dir is the root of one of the project's checkouts.
func (p *Project) IsCheckout(dir string) bool {
	dir = disk.Real(p.files, dir)
	tree := FindWorktree(p.files, dir, p.realHome)
	return tree.Root == dir && tree.Main == p.Main
}
