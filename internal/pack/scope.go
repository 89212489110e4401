package pack

import (
	"fmt"
	"strings"

	"enforce/internal/disk"
)

// ParseScope takes an operand for a folder if there is one, in workDir or in the root, and otherwise for words.
func ParseScope(root, workDir, operand string) (Scope, error) {
	if operand == "" {
		return Scope{}, nil
	}
	for _, from := range [...]string{workDir, root} {
		if dir := disk.Abs(from, operand); disk.IsDir(disk.OS{}, dir) {
			rel, inside := disk.Rel(root, disk.Real(disk.OS{}, dir))
			if !inside {
				return Scope{}, fmt.Errorf("%s is outside the project, %s", operand, root)
			}
			return Scope{Folder: strings.TrimPrefix(rel+"/", "/")}, nil
		}
	}
	if strings.Contains(operand, "/") {
		if disk.Exists(disk.OS{}, disk.Abs(workDir, operand)) {
			return Scope{}, fmt.Errorf("%s is a file; name a folder or a word", operand)
		}
		return Scope{}, fmt.Errorf("there is no folder %s", operand)
	}
	return Scope{Words: operand}, nil
}
