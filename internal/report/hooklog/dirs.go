package hooklog

import (
	"os"

	"enforce/internal/disk"
	"enforce/policy"
)

// StateDirs returns the project's state folder, or those of all projects.
func StateDirs(project *policy.Project, all bool) (dirs []string, err error) {
	if project.StateDir == "" {
		return nil, policy.ErrNoHome
	}
	if !all {
		return []string{project.StateDir}, nil
	}
	folders, err := os.ReadDir(project.User.State)
	if err != nil && !disk.Missing(err) {
		return nil, err
	}
	for _, folder := range folders {
		dirs = append(dirs, project.User.State+"/"+folder.Name())
	}
	return dirs, nil
}
