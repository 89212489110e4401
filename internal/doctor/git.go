package doctor

import (
	"bufio"
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"enforce/internal/vcs"
)

// gitIndex is what git tracks. Outside git it is empty, and a folder is judged by what it holds.
type gitIndex struct {
	files []string
	// small says of each whether it was under minLarge when it was staged, which spares asking the file system.
	small []bool
}

func readIndex(ctx context.Context, root string) gitIndex {
	git := vcs.Command(ctx, root, "ls-files", "-z", "--recurse-submodules", "--debug")
	out, err := git.StdoutPipe()
	if err != nil || git.Start() != nil {
		return gitIndex{}
	}
	ix, understood := parseIndex(bufio.NewReaderSize(out, 64<<10))
	_ = out.Close() // so that git ends even if it was not read to the end
	if git.Wait() == nil && understood {
		return ix
	}
	files, _ := vcs.Tracked(ctx, root)
	return gitIndex{files: files}
}

// parseIndex reads each name, and the lines after it up to its size. Git does not promise this format.
func parseIndex(r *bufio.Reader) (ix gitIndex, understood bool) {
	for {
		file, err := r.ReadString(0)
		if err != nil {
			return ix, file == ""
		}
		var line []byte
		for isSize := false; !isSize; {
			line, err = r.ReadSlice('\n')
			if err != nil || !bytes.HasPrefix(line, []byte("  ")) {
				return ix, false
			}
			line, isSize = bytes.CutPrefix(line, []byte("  size: "))
		}
		line, _, _ = bytes.Cut(line, []byte("\t"))
		size, err := strconv.Atoi(string(line))
		if err != nil || strings.HasPrefix(file, "  ") {
			return ix, false
		}
		ix.files = append(ix.files, file[:len(file)-1])
		ix.small = append(ix.small, 0 < size && size < minLarge)
	}
}

// isSmall is false where git does not know.
func (ix gitIndex) isSmall(file string) bool {
	i, found := slices.BinarySearch(ix.files[:len(ix.small)], file)
	return found && ix.small[i]
}
