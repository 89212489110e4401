package policy

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// maxIndex is the size of the largest index of git's that is read: about a million files.
const maxIndex = 128 << 20

// IsTestFixture reports a file that git tracks as a part of the tests, where keys and passwords are made up.
func (p *Project) IsTestFixture(l Location) bool {
	const testFolders = "test tests testdata test-data test_data __tests__ fixture fixtures __fixtures__ __mocks__ spec e2e"
	name, _ := disk.Rel(p.repositoryOf(l), l.Real)
	folders, base := path.Split(strings.ToLower(name))
	inTests := slices.ContainsFunc(strings.Split(folders, "/"), func(folder string) bool { return text.Listed(testFolders, folder) })
	hasTestName := text.ContainsAny(base, "_test.", ".test.", ".spec.", "_spec.") || strings.HasPrefix(base, "test_")
	isTest := hasTestName && !strings.HasPrefix(base, ".")
	return (inTests || isTest) && p.IsTracked(l)
}

// repositoryOf returns the root of the git repository that holds a file, or "".
func (p *Project) repositoryOf(l Location) string {
	for dir := disk.ParentWithinLimit(l.Real); dir != "" && dir != p.realHome; dir = disk.Parent(dir) {
		if disk.Exists(p.files, disk.Abs(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// IsTracked looks for a file in git's index. Running git would take a hook longer than all else, and a
// repository's config can make it run a program. In an index that shortens its names, as version 4 does, it finds none.
func (p *Project) IsTracked(l Location) bool {
	root := p.repositoryOf(l)
	name, ok := disk.Rel(root, l.Real)
	if !ok {
		return false
	}
	if p.gitIndexRoot != root {
		p.gitIndex, _ = disk.Read(p.files, gitDir(p.files, root)+"/index", maxIndex) // without one, nothing is tracked
		p.gitIndexRoot = root
	}
	// An entry's name follows 16 bits of flags, which are its length for a file that is merged and has no extra flags.
	entry := binary.BigEndian.AppendUint16(nil, uint16(len(name)))
	return bytes.Contains(p.gitIndex, append(entry, normalizeAccents(name)+"\x00"...))
}
