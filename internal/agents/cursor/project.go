package cursor

import (
	"path"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
)

// projectOf returns the workspace whose transcripts are in a folder. That
// is named after it, with a dash for every separator and other sign.
func projectOf(folder string) string {
	trusted, _ := disk.ReadText(disk.OS{}, folder+"/.workspace-trusted", 64<<10)
	if dir := gjson.Get(trusted, "workspacePath").Str; disk.IsAbs(dir) {
		return disk.Clean(dir)
	}
	slug := slugOf(path.Base(folder))
	if drive, rest, ok := strings.Cut(slug, "-"); ok && len(drive) == 1 && disk.IsDir(disk.OS{}, drive+":/") {
		return disk.Clean(folderOfSlug(drive+":", rest))
	}
	return folderOfSlug("", slug)
}

func slugOf(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !isASCIILetterOrDigit(r) }), "-")
}

func isASCIILetterOrDigit(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// folderOfSlug follows a slug down from dir as far as there are such folders, and takes the rest for the name of one that is gone.
func folderOfSlug(dir, slug string) string {
	best := dir + "/" + slug
	entries, _ := disk.OS{}.ReadDir(dir + "/")
	for _, entry := range entries {
		name := slugOf(entry.Name())
		rest, ok := strings.CutPrefix(slug+"-", name+"-")
		if !ok || name == "" || !disk.IsDir(disk.OS{}, dir+"/"+entry.Name()) {
			continue
		}
		found := dir + "/" + entry.Name()
		if rest != "" {
			found = folderOfSlug(found, strings.TrimSuffix(rest, "-"))
		}
		if disk.IsDir(disk.OS{}, found) {
			return found
		}
		best = found
	}
	return best
}
