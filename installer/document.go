package installer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const bom = "\ufeff"

// document is a JSON file that is edited in place, so that every byte outside
// an edit stays as its owner wrote it. Paths are gjson's; "" is the root.
type document struct {
	bom, text string
	newline   string
	indent    string // one level; "" in a file on one line
}

// parseDocument reads a JSON object. A missing or blank file is an empty one.
func parseDocument(name string, data []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  "}
	var hasBOM bool
	if d.text, hasBOM = strings.CutPrefix(string(data), bom); hasBOM {
		d.bom = bom
	}
	if strings.Contains(d.text, "\r\n") {
		d.newline = "\r\n"
	}
	if strings.TrimSpace(d.text) == "" {
		d.text = "{}" + d.newline
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(d.text), new(json.RawMessage))); ok {
		at := max(int(syntax.Offset)-1, 0)
		return nil, d.errorAt(name, at, d.cause(at, syntax))
	}
	if root := d.get(""); !root.IsObject() {
		return nil, d.errorAt(name, root.Index, "the settings must be a JSON object")
	}
	if members := d.members(""); len(members) > 0 {
		d.indent = ""
		if gap := d.gapBefore(members[0].start); strings.Contains(gap, "\n") {
			d.indent = lastLine(gap)
		}
	}
	return d, nil
}

func (d *document) cause(at int, syntax error) string {
	switch c := d.text[at]; {
	case strings.Contains(d.text, "\x00"):
		return "it is saved as UTF-16, or is not text; save it as UTF-8"
	case c == '/' || c == '#':
		return "JSON has no comments"
	case (c == '}' || c == ']') && strings.HasSuffix(strings.TrimSpace(d.text[:at]), ","):
		return "JSON allows no trailing comma before " + string(c)
	case strings.HasPrefix(d.text[at:], "<<<<<<<"):
		return "it holds a merge conflict"
	}
	return syntax.Error()
}

func (d *document) errorAt(name string, offset int, cause string) error {
	return fmt.Errorf("%s:%d: %s", name, 1+strings.Count(d.text[:offset], "\n"), cause)
}

func (d *document) bytes() []byte { return []byte(d.bom + d.text) }

func (d *document) get(path string) gjson.Result {
	if path != "" {
		return gjson.Get(d.text, path)
	}
	root := gjson.Parse(d.text)
	root.Raw = strings.TrimSpace(root.Raw)
	return root
}

// member is one element of an array, or one key and value of an object.
type member struct {
	key        string
	start, end int
}

func (d *document) members(path string) []member {
	var members []member
	parent := d.get(path)
	parent.ForEach(func(key, value gjson.Result) bool {
		m := member{strconv.Itoa(len(members)), value.Index, value.Index + len(value.Raw)}
		if parent.IsObject() {
			m.key, m.start = key.Str, key.Index
		}
		members = append(members, m)
		return true
	})
	return members
}

func (d *document) gapBefore(offset int) string {
	return d.text[len(strings.TrimRight(d.text[:offset], " \t\r\n")):offset]
}

func lastLine(s string) string { return s[strings.LastIndexByte(s, '\n')+1:] }

// add appends a value to the array at path, or under key to the object there, laid out like its neighbours.
func (d *document) add(path, key, value string) {
	parent, members := d.get(path), d.members(path)
	from, to := parent.Index+1, parent.Index+len(parent.Raw)-1
	var comma, gap, closing string
	if len(members) > 0 {
		last := members[len(members)-1]
		from, to, comma, gap = last.end, last.end, ",", d.gapBefore(last.start)
	} else if d.indent != "" {
		line := lastLine(d.text[:parent.Index])
		closing = d.newline + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		gap = closing + d.indent
	}
	colon := ":"
	if strings.Contains(gap, "\n") {
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(value), lastLine(gap), d.indent) // the value is ours, and valid
		value, colon = strings.ReplaceAll(indented.String(), "\n", d.newline), ": "
	}
	if key != "" {
		value = quote(key) + colon + value
	}
	d.text = d.text[:from] + comma + gap + value + closing + d.text[to:]
}

// remove deletes a member of the array or object at path, undoing what add would have written.
func (d *document) remove(path, key string) {
	parent, members := d.get(path), d.members(path)
	for i, m := range members {
		switch {
		case m.key != key:
			continue
		case i > 0:
			m.start = members[i-1].end
		case len(members) > 1:
			m.end = members[1].start
		default:
			m.start, m.end = parent.Index+1, parent.Index+len(parent.Raw)-1
		}
		d.text = d.text[:m.start] + d.text[m.end:]
		return
	}
}

// set replaces the value at path, or adds it.
func (d *document) set(path, value string) (err error) {
	if d.get(path).Raw != value {
		d.text, err = sjson.SetRaw(d.text, path, value)
	}
	return err
}

// quote returns a JSON string in which shell operators stay readable.
func quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
