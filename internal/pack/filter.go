package pack

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"enforce/installer"
	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/vcs"
	"enforce/policy"
)

// fileFilter knows which files to leave out.
type fileFilter struct {
	project *policy.Project
	noise   policy.Rules
}

// newFileFilter takes the tracked files, to tell a source folder named like output.
// Where git has not listed the files, it applies .gitignore itself.
func newFileFilter(project *policy.Project, tracked []string, listed bool) *fileFilter {
	noise := policy.DefaultNoise()
	if !listed {
		ignored, _ := disk.ReadText(disk.OS{}, disk.Abs(project.Root, ".gitignore"), policy.MaxFileSize) // there need be none
		noise += "\n" + ignored
	}
	defaults := policy.Rules{policy.NewRuleFile("", noise)}
	defaults = append(defaults, policy.NewRuleFile("", strings.Join(installer.Exceptions(project.Root, defaults, tracked), "\n")))
	return &fileFilter{project, append(defaults, project.WithUserNoise(project.Rules(project.Policy, policy.NoiseFile))...)}
}

func (s *fileFilter) hides(name string) bool {
	if text.HasAnyPrefix(name, policy.Dir+"/", ".git/") || strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
		return true
	}
	at := s.project.LocateWithoutDisk(disk.Abs(s.project.Root, name))
	_, noise := s.noise.Covers(policy.Query{Path: name, FoldCase: disk.FoldsCase(s.project.Root)})
	return noise || isDependency(name) || s.project.Noisy(at) || s.project.Sensitive(at)
}

// isDependency catches the manifests and type declarations of installed packages, which the rules let pass.
func isDependency(name string) bool {
	return text.ContainsAny("/"+name, "/node_modules/", "/site-packages/", "/.venv/", "/bower_components/")
}

// walk lists the files without git.
func (s *fileFilter) walk() ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(s.project.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case !entry.IsDir():
			names = append(names, name)
			return nil
		}
		_, noise := s.noise.Covers(policy.Query{Path: name, Dir: true})
		if noise || isDependency(name+"/") || text.Listed(vcs.Folders, path.Base(name)) {
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}
