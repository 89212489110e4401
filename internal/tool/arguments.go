package tool

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
)

// arguments is a call's input, whose paths are relative to dir.
type arguments struct {
	gjson.Result
	dir string
}

// text returns the first of the keys that is set.
func (a arguments) text(keys ...string) string {
	for _, key := range keys {
		if value := a.Get(key).Str; value != "" {
			return value
		}
	}
	return ""
}

// path is like text, and defaults to the folder.
func (a arguments) path(keys ...string) string { return disk.Abs(a.dir, cmp.Or(a.text(keys...), ".")) }

func (a arguments) count(key string) int { return int(min(max(a.Get(key).Int(), 0), 1<<30)) }

// read makes the call a read of "limit" lines from line "offset", which counts from 1.
func (c *Call) read(path string, in arguments) {
	c.Action, c.Path, c.Ranged = Read, path, in.Get("offset").Exists() || in.Get("limit").Exists()
	c.Skip, c.Limit = max(in.count("offset")-1, 0), in.count("limit")
}

func (c *Call) overwrite(path string, input gjson.Result, content string) {
	c.Action, c.Path, c.Overwrites = Write, path, true
	c.Edits = func() []Edit { return []Edit{{New: input.Get(content).Str, Whole: true}} }
}

// replacement reads an edit from the given keys. With no old text it creates the file.
func replacement(input gjson.Result, oldKey, newKey, allKey string) Edit {
	old := input.Get(oldKey).Str
	return Edit{Old: old, New: input.Get(newKey).Str, All: input.Get(allKey).Bool(), Whole: old == ""}
}

func (c *Call) patch(files []Patched) {
	c.Action, c.Patch = Write, files
	if len(files) > 0 {
		c.Path, c.Edits = files[0].Path, func() []Edit { return files[0].Edits }
	}
}

// plan makes the call a replacement of the to-do list with items that have their text under key.
func (c *Call) plan(items gjson.Result, key string) {
	c.Action, c.Todos.Replace = Plan, true
	for i, item := range items.Array() {
		c.Todos.Items = append(c.Todos.Items, Todo{ID: strconv.Itoa(i), Text: item.Get(key).Str, Status: status(item)})
	}
}

// anyDepth returns a glob for a tool that matches one without a slash in every subfolder.
func anyDepth(glob string) []string {
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return []string{glob}
}

func status(todo gjson.Result) Status {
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

// splitGlobs splits at spaces and at commas outside braces, and leaves out exclusions.
func splitGlobs(s string) []string {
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
