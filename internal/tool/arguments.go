package tool

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
)

// Arguments is a call's input, whose paths are relative to Dir.
type Arguments struct {
	gjson.Result
	Dir string
}

// Text returns the first of the keys that is set.
func (a Arguments) Text(keys ...string) string {
	for _, key := range keys {
		if value := a.Get(key).Str; value != "" {
			return value
		}
	}
	return ""
}

// Path is like [Arguments.Text], and defaults to the folder.
func (a Arguments) Path(keys ...string) string { return disk.Abs(a.Dir, cmp.Or(a.Text(keys...), ".")) }

// Count returns a number of lines or results, within sane bounds.
func (a Arguments) Count(key string) int { return int(min(max(a.Get(key).Int(), 0), 1<<30)) }

// SetRead makes the call a read of "limit" lines from line "offset", which counts from 1.
func (c *Call) SetRead(path string, in Arguments) {
	c.Action = Read
	c.Path = path
	c.Ranged = in.Get("offset").Exists() || in.Get("limit").Exists()
	c.Skip = max(in.Count("offset")-1, 0)
	c.Limit = in.Count("limit")
}

// SetOverwrite makes the call a write of a whole file, whose text is in the input under the key content.
func (c *Call) SetOverwrite(path string, input gjson.Result, content string) {
	c.Action = Write
	c.Path = path
	c.Overwrites = true
	c.Edits = func() []Edit { return []Edit{{New: input.Get(content).Str, Whole: true}} }
}

// Replacement reads an edit from the given keys. With no old text it creates the file.
func Replacement(input gjson.Result, oldKey, newKey, allKey string) Edit {
	old := input.Get(oldKey).Str
	return Edit{Old: old, New: input.Get(newKey).Str, All: input.Get(allKey).Bool(), Whole: old == ""}
}

// SetPatch makes the call a write of the files of a patch.
func (c *Call) SetPatch(files []PatchedFile) {
	c.Action, c.Patch = Write, files
	if len(files) > 0 {
		c.Path = files[0].Path
		c.Edits = func() []Edit { return files[0].Edits }
	}
}

// SetPlan makes the call a replacement of the to-do list with items that have their text under key.
func (c *Call) SetPlan(items gjson.Result, key string) {
	c.Action = Plan
	c.Todos.Replace = true
	for i, item := range items.Array() {
		c.Todos.Items = append(c.Todos.Items, Todo{ID: strconv.Itoa(i), Text: item.Get(key).Str, Status: TodoStatus(item)})
	}
}

// GlobAtAnyDepth returns a glob for a tool that matches one without a slash in every subfolder.
func GlobAtAnyDepth(glob string) []string {
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return []string{glob}
}

// TodoStatus reads the "status" of a to-do, in the words that the clients share.
func TodoStatus(todo gjson.Result) Status {
	switch todo.Get("status").Str {
	case "pending":
		return Pending
	case "in_progress":
		return Started
	case "completed", "deleted", "cancelled":
		return Closed
	}
	return Unchanged
}

// SplitGlobs splits at spaces and at commas outside braces, and leaves out exclusions.
func SplitGlobs(s string) []string {
	var globs []string
	for field := range strings.FieldsSeq(s) {
		parts := []string{field}
		if !strings.Contains(field, "{") {
			parts = strings.Split(field, ",")
		}
		for _, glob := range parts {
			if glob != "" && glob[0] != '!' {
				globs = append(globs, glob)
			}
		}
	}
	return globs
}
