// Package reads cuts an oversized read to the file's start and an outline of
// the rest, and keeps the agent from overwriting what it was not shown.
package reads

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"enforce/hooks/event"
	"enforce/internal/disk"
	"enforce/internal/outline"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/state"
)

const (
	checkName = "reads"
	// maxFile is the size past which a read is left to the client, which refuses it.
	maxFile = 16 << 20
	// maxAdvice is the room for the note and the outline together.
	maxAdvice = 3000
	maxFiles  = 100
)

// Check cuts the first unranged read of a large text file, and denies the first overwrite of one that was cut.
func Check(e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	switch {
	case e.Thread.Session == "" || c.CutReads == 0 || !env.Client.Can(event.LimitsReads, e):
	case e.Call.Action == tool.Read && !e.Call.Ranged:
		return cutRead(e, env, c.CutReads)
	case e.Call.Overwrites && c.OverwriteGuard:
		return guardOverwrite(e, env)
	}
	return event.Decision{}
}

func cutRead(e *event.Event, env *event.Env, threshold int) event.Decision {
	info, err := env.Files.Stat(e.Call.Path)
	if err != nil || info.Size() <= int64(threshold) || mustBeReadWhole(e.Call.Path) || lookUp(e.Call.Path, e, env) != nil {
		return event.Decision{}
	}
	env.State.Unlock()
	data, err := disk.Read(env.Files, e.Call.Path, maxFile)
	content := text.View(data)
	if err != nil || len(content) <= threshold || strings.IndexByte(content[:min(len(content), 8<<10)], 0) >= 0 {
		return event.Decision{}
	}
	// 12 KB of the default 32.
	head := content[:strings.LastIndexByte(content[:min(threshold*3/8, 12<<10)], '\n')+1]
	shown := strings.Count(head, "\n")
	total := strings.Count(strings.TrimSuffix(content, "\n"), "\n") + 1
	if shown == 0 { // a limit in lines cannot cut the first line
		return event.Decision{}
	}
	file := env.Name(e.Call.Path)
	note := fmt.Sprintf("enforce: %s is %d KB, so this read was cut to lines 1-%d of %d. ", file, len(content)>>10, shown, total) +
		"Read the parts you need with offset and limit, or repeat this read for the whole file."
	const title = "\nOutline of the rest:\n"
	if rest := outline.Of(e.Call.Path, env.Scrubber().Mask(content), shown, maxAdvice-len(note)-len(title)); rest != "" {
		note += title + rest
	}

	id := pathHash(e.Call.Path, env)
	record := env.State.CutReads(e.Thread)
	if find(record, id) != nil { // a parallel read was first
		return event.Decision{}
	}
	cutFile := state.TruncatedFile{Path: id, Lines: total, Seen: []state.LineRange{{To: shown}}}
	record.Files = append(record.Files[max(len(record.Files)+1-maxFiles, 0):], cutFile)
	return event.Decision{
		Limit: shown, Advice: note, NeedsState: true, Check: checkName, Subject: file,
		Spared: max(env.Client.BytesSent(tool.Read, len(content))-len(head), 0), Source: disk.Clean(e.Call.Path),
		Summary: fmt.Sprintf("to %d of %d lines, %d of %s", shown, total, len(head), text.Count(len(content), "byte")),
	}
}

// mustBeReadWhole reports a file that is no use in part: instructions, skills, plans, and what is not plain text.
func mustBeReadWhole(file string) bool {
	dir, base := path.Split(strings.ToLower(file))
	ext := path.Ext(base)
	switch {
	case text.Listed(".png .jpg .jpeg .gif .webp .bmp .ico .svg .pdf .ipynb .mdc .cursorrules .windsurfrules .clinerules", ext):
		return true
	case !text.Listed(".md .mdx .markdown .txt", ext):
		return false
	}
	return text.ContainsAny(dir, "/skills/", "/plans/", "/.claude/rules/", "/.claude/commands/", "/.claude/agents/",
		"/.claude/output-styles/", "/.cursor/rules/") ||
		slices.ContainsFunc(strings.FieldsFunc(base, func(r rune) bool { return r < 'a' || r > 'z' }), func(word string) bool {
			return text.Listed("claude agents gemini skill plan plans instructions prompt", word)
		})
}

func pathHash(file string, env *event.Env) uint64 {
	return xxhash.Sum64String(disk.Real(env.Files, file))
}

func find(record *state.CutReads, id uint64) *state.TruncatedFile {
	for i := range record.Files {
		if record.Files[i].Path == id {
			return &record.Files[i]
		}
	}
	return nil
}

// lookUp returns the record of a file that was cut, or nil.
func lookUp(file string, e *event.Event, env *event.Env) *state.TruncatedFile {
	if record := env.State.CutReads(e.Thread); len(record.Files) > 0 {
		return find(record, pathHash(file, env))
	}
	return nil
}
