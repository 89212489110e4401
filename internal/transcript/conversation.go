package transcript

import (
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/tool"
	"enforce/internal/transcript/field"
)

// Conversation is the common part of the decoders whose log holds a single conversation.
type Conversation struct {
	Decoder
	// Current has the time, thread and folder of the line.
	Current Record
	// Model is the one that was named last.
	Model string
}

// NewConversation returns one whose Format is yet to be set.
func NewConversation(detail Detail, yield func(*Record) bool) Conversation {
	return Conversation{Decoder: Decoder{Detail: detail, Yield: yield}}
}

// Flush implements [Format], for one that holds nothing back.
func (*Conversation) Flush() {}

// EmitText emits a prompt, a reply or a compaction, which added size bytes to the context.
func (d *Conversation) EmitText(kind Kind, said string, size int) {
	r := d.Current
	r.Kind = kind
	r.Text = strings.Clone(said)
	r.Shown = size
	d.Emit(r)
}

// EmitRequest emits a request, if it had any tokens. With model "" it is the one that was named last.
func (d *Conversation) EmitRequest(id, model string, request Request) {
	r := d.Current
	request.ID = xxhash.Sum64String(id)
	request.Model = field.Keep(&d.Model, model)
	r.Kind, r.Request = Requested, request
	if request.Total() > 0 {
		d.Emit(r)
	}
}

// BeginCall begins the record of a call.
func (d *Conversation) BeginCall(translate tool.Translator, id, name string, input *fastjson.Value) Record {
	r := d.Current
	given := field.JSON(input)
	r.Kind = Called
	r.CallID = id
	r.Began = r.Time
	r.Asked = len(given)
	r.Call, r.Dir = translate(name, gjson.Parse(given), r.Dir)
	return r
}

// EmitCall emits a call whose result is set. A write that lacks Changes gets those that it asked for.
func (d *Conversation) EmitCall(r Record) {
	r.Result.Duration = max(r.Time.Sub(r.Began), 0)
	if r.Outcome == Succeeded && r.Result.ExitCode != 0 {
		r.Outcome = Failed
	}
	if r.Outcome != Succeeded {
		r.Changes = nil
	} else if r.Changes == nil {
		r.Changes = RequestedChanges(r.Call)
	}
	d.Emit(r)
}

// RequestedChanges returns the changes that a call asks for.
func RequestedChanges(call tool.Call) []Change {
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

// ReadResult returns the result of a read that showed these lines after the first skip. With more, the file goes on.
func ReadResult(content string, skip int, more bool) tool.Result {
	r := tool.Result{Output: content, Skip: skip, Lines: strings.Count(content, "\n") + 1}
	if !more {
		r.TotalLines = skip + r.Lines
	}
	return r
}
