package transcript

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/tool"
)

// dialogue is what the formats share whose log holds one conversation.
type dialogue struct {
	Decoder
	// at has the time, thread and folder of the line.
	at    Record
	model string
}

func (*dialogue) end() {}

func (d *dialogue) say(kind Kind, said string, size int) {
	r := d.at
	r.Kind, r.Text, r.Shown = kind, strings.Clone(said), size
	d.emit(r)
}

// bill emits a request, if it had any tokens. With model "" it is the one that was named last.
func (d *dialogue) bill(id, model string, request Request) {
	r := d.at
	request.ID, request.Model = xxhash.Sum64String(id), keep(&d.model, model)
	r.Kind, r.Request = Requested, request
	if request.Total() > 0 {
		d.emit(r)
	}
}

// open begins the record of a call.
func (d *dialogue) open(translate tool.Vocabulary, id, name string, input *fastjson.Value) Record {
	r, given := d.at, raw(input)
	r.Kind, r.CallID, r.Began, r.Asked = Called, id, r.Time, len(given)
	r.Call, r.Dir = translate(name, gjson.Parse(given), r.Dir)
	return r
}

// close emits a call whose result is set. A write that lacks Changes gets those that it asked for.
func (d *dialogue) close(r Record) {
	r.Result.Duration = max(r.Time.Sub(r.Began), 0)
	if r.Outcome == Succeeded && r.Result.ExitCode != 0 {
		r.Outcome = Failed
	}
	if r.Outcome != Succeeded {
		r.Changes = nil
	} else if r.Changes == nil {
		r.Changes = changesOf(r.Call)
	}
	d.emit(r)
}

// changesOf returns the changes that a call asks for.
func changesOf(call tool.Call) []Change {
	var changes []Change
	for _, f := range call.Patch {
		change := Change{Path: f.Path, MovedTo: f.MovedTo, Created: f.Created, Deleted: f.Deleted, Hunks: f.Edits}
		if f.Created {
			change.Edits, change.Hunks = f.Edits, nil
		}
		changes = append(changes, change)
	}
	if call.Action == tool.Write && call.Patch == nil && call.Path != "" {
		changes = []Change{{Path: disk.Clean(call.Path)}}
		if call.Edits != nil {
			changes[0].Edits = call.Edits()
		}
	}
	return changes
}

// linesOf returns the result of a read that showed these lines after the first skip. With more, the file goes on.
func linesOf(content string, skip int, more bool) tool.Result {
	r := tool.Result{Output: content, Skip: skip, Lines: strings.Count(content, "\n") + 1}
	if !more {
		r.TotalLines = skip + r.Lines
	}
	return r
}

// numberAfter returns the number that follows a label in s, or 0.
func numberAfter(s, label string) int {
	_, rest, _ := strings.Cut(s, label)
	n, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	return n
}

// between returns the text inside the first such tag, and whether there is one.
func between(s, tag string) (string, bool) {
	_, inside, ok := strings.Cut(s, "<"+tag+">")
	inside, _, _ = strings.Cut(inside, "</"+tag+">")
	return strings.TrimSpace(inside), ok
}
