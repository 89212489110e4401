package agent

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
	"enforce/policy"
)

// maxAttached is how many of a prompt's attachments are looked at.
const maxAttached = 500

// absolute returns the paths of attachments, which are named from dir or the home folder.
func (h Host) absolute(dir string, names []string) []string {
	var paths []string
	for _, name := range names[:min(len(names), maxAttached)] {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			paths = append(paths, disk.Abs(policy.FindUser(h.Getenv).Home, rest))
		} else if name != "" && len(name) <= disk.MaxPath {
			paths = append(paths, disk.Abs(dir, name))
		}
	}
	return paths
}

// claudeMentions returns the files that a prompt names with @, read as the client reads them.
// The @ starts a word. The name is in quotes, or runs to the word's last letter or digit, and may have "#L1-3" after it.
func claudeMentions(prompt string) (names []string) {
	for len(names) < maxAttached {
		before, rest, found := strings.Cut(prompt, "@")
		if !found {
			break
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		startsWord := before == "" || unicode.IsSpace(last) || strings.ContainsRune("。、？！", last)
		prompt = rest
		if startsWord {
			name, _, _ := strings.Cut(mentionAt(rest[:min(len(rest), disk.MaxPath)]), "#")
			names = append(names, name)
		}
	}
	return names
}

func mentionAt(s string) string {
	if quoted, ok := strings.CutPrefix(s, `"`); ok {
		name, _, _ := strings.Cut(quoted, `"`)
		return name
	}
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		s = s[:end]
	}
	return strings.TrimRightFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// headings returns the name in each line that has this form, for a client that puts the files into the prompt before a hook gets it.
func headings(prompt, start, end string) (names []string) {
	for line := range strings.Lines(prompt) {
		rest, starts := strings.CutPrefix(strings.TrimSpace(line), start)
		if name, ends := strings.CutSuffix(rest, end); starts && ends {
			names = append(names, name)
		}
	}
	return names
}

func cursorAttachments(attachments gjson.Result) (names []string) {
	for _, attachment := range attachments.Array() {
		names = append(names, cursorPath(attachment.Get("file_path").Str))
	}
	return names
}

// fileURLPath returns the path in a file:// URL, or "". The package net/url would slow the start of every hook.
func fileURLPath(url string) string {
	rest, ok := strings.CutPrefix(url, "file://")
	if !ok {
		return ""
	}
	rest, _, _ = strings.Cut(rest, "?")
	parts := strings.Split(rest, "%")
	for i, part := range parts[1:] {
		code, err := strconv.ParseUint(part[:min(len(part), 2)], 16, 8)
		if err != nil || len(part) < 2 {
			return ""
		}
		parts[i+1] = string([]byte{byte(code)}) + part[2:]
	}
	return cursorPath(strings.Join(parts, ""))
}
