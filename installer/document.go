package installer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"enforce/hooks/agent"
	"enforce/internal/text"
)

// jsonDocument is a JSON file that is edited in place, so that every byte outside
// an edit stays as its owner wrote it. Paths are gjson's; "" is the root.
type jsonDocument struct {
	bom, text string
	newline   string
	indent    string // one level; "" in a file on one line
	// plain is the text with spaces for its comments, if it may have any.
	plain    string
	comments bool
}

// parseDocument reads a JSON object. A missing or blank file is an empty one.
func parseDocument(name string, data []byte, comments bool) (*jsonDocument, error) {
	if err := wantUTF8(data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	d := &jsonDocument{indent: "  ", comments: comments}
	var hasBOM bool
	d.text, hasBOM = strings.CutPrefix(string(data), bom)
	if hasBOM {
		d.bom = bom
	}
	d.newline = lineEnd(d.text)
	if strings.TrimSpace(d.text) == "" {
		d.text = "{}" + d.newline
	}
	d.splice(0, 0, "")
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(d.plain), new(json.RawMessage))); ok {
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

func (d *jsonDocument) cause(at int, syntax error) string {
	c := d.plain[at]
	switch {
	case (c == '/' || c == '#') && !d.comments:
		return "JSON has no comments"
	case (c == '}' || c == ']') && strings.HasSuffix(strings.TrimSpace(d.plain[:at]), ","):
		return "JSON allows no trailing comma before " + string(c)
	case strings.HasPrefix(d.text[at:], "<<<<<<<"):
		return "it holds a merge conflict"
	}
	return syntax.Error()
}

func (d *jsonDocument) errorAt(name string, offset int, cause string) error {
	return fmt.Errorf("%s:%d: %s", name, 1+strings.Count(d.text[:offset], "\n"), cause)
}

func (d *jsonDocument) bytes() []byte { return []byte(d.bom + d.text) }

func (d *jsonDocument) splice(from, to int, with string) {
	d.text = d.text[:from] + with + d.text[to:]
	d.plain = d.text
	if d.comments {
		d.plain = text.BlankComments(d.text)
	}
}

func (d *jsonDocument) hasComment(from, to int) bool { return d.text[from:to] != d.plain[from:to] }

// isEmpty reports whether the array or object at path holds nothing, not even a comment.
func (d *jsonDocument) isEmpty(path string) bool {
	parent := d.get(path)
	return len(d.members(path)) == 0 && !d.hasComment(parent.Index, parent.Index+len(parent.Raw))
}

func (d *jsonDocument) get(path string) gjson.Result {
	if path != "" {
		return gjson.Get(d.plain, path)
	}
	root := gjson.Parse(d.plain)
	root.Raw = strings.TrimSpace(root.Raw)
	return root
}

// jsonMember is one element of an array, or one key and value of an object.
type jsonMember struct {
	key        string
	start, end int
}

func (d *jsonDocument) members(path string) []jsonMember {
	var members []jsonMember
	parent := d.get(path)
	parent.ForEach(func(key, value gjson.Result) bool {
		m := jsonMember{strconv.Itoa(len(members)), value.Index, value.Index + len(value.Raw)}
		if parent.IsObject() {
			m.key, m.start = key.Str, key.Index
		}
		members = append(members, m)
		return true
	})
	return members
}

func (d *jsonDocument) gapBefore(offset int) string {
	return d.text[len(strings.TrimRight(d.text[:offset], " \t\r\n")):offset]
}

func lastLine(s string) string { return s[strings.LastIndexByte(s, '\n')+1:] }

// add appends a value to the array at path, or under key to the object there, laid out like its neighbours.
func (d *jsonDocument) add(path, key, value string) {
	parent := d.get(path)
	members := d.members(path)
	end := parent.Index + len(parent.Raw) - 1
	from := parent.Index + 1
	to := end
	var comma, gap, closing string
	if len(members) > 0 {
		last := members[len(members)-1]
		from = last.end
		to = last.end
		comma = ","
		gap = d.gapBefore(last.start)
	} else if d.indent != "" {
		line := lastLine(d.text[:parent.Index])
		closing = d.newline + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		gap = closing + d.indent
	}
	last := from
	if d.hasComment(from, end) { // which stays with what it follows
		from = end - len(d.gapBefore(end))
		to = from
		closing = ""
		if !strings.Contains(gap, "\n") {
			gap = d.newline
		}
	}
	colon := ":"
	if strings.Contains(gap, "\n") {
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(value), lastLine(gap), d.indent) // the value is ours, and valid
		value = strings.ReplaceAll(indented.String(), "\n", d.newline)
		colon = ": "
	}
	if key != "" {
		value = agent.Quote(key) + colon + value
	}
	d.splice(from, to, gap+value+closing)
	d.splice(last, last, comma)
}

// remove deletes a member of the array or object at path, undoing what add would have written.
func (d *jsonDocument) remove(path, key string) {
	parent := d.get(path)
	members := d.members(path)
	i := slices.IndexFunc(members, func(m jsonMember) bool { return m.key == key })
	if i < 0 {
		return
	}
	m := members[i]
	from := m.start
	to := m.end
	switch {
	case i > 0:
		from = members[i-1].end
	case len(members) > 1:
		to = members[1].start
	default:
		from = parent.Index + 1
		to = parent.Index + len(parent.Raw) - 1
	}
	if !d.hasComment(from, m.start) && !d.hasComment(m.end, to) {
		d.splice(from, to, "")
		return
	}
	// The comments around it stay, and so does the line end that closes one.
	if rest, _, _ := strings.Cut(d.text[m.end:], "\n"); strings.Trim(rest, ", \t\r") == "" {
		m.start -= len(d.gapBefore(m.start))
	}
	to -= m.end - m.start
	d.splice(m.start, m.end, "")
	if comma := strings.IndexByte(d.plain[from:to], ','); comma >= 0 {
		d.splice(from+comma, from+comma+1, "")
	}
}

// set replaces the value at path, or adds it.
func (d *jsonDocument) set(path, value string) error {
	if d.get(path).Raw == value {
		return nil
	}
	edited, err := sjson.SetRaw(d.plain, path, value)
	if err != nil {
		return err
	}
	// Only what differs is taken over, so that the comments stay.
	from := 0
	kept := 0
	shorter := min(len(edited), len(d.plain))
	for from < shorter && edited[from] == d.plain[from] {
		from++
	}
	for from+kept < shorter && edited[len(edited)-1-kept] == d.plain[len(d.plain)-1-kept] {
		kept++
	}
	d.splice(from, len(d.plain)-kept, edited[from:len(edited)-kept])
	return nil
}
