package codex

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/tool"
	"enforce/internal/transcript"
)

// newMidLogDecoder is [NewDecoder] for lines from the middle of a log. It leaves out the
// running totals, which repeat a request that may have been read already.
func newMidLogDecoder(path string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	d := NewDecoder(path, detail, yield)
	d.Format.(*logDecoder).hasRequestRecords = true
	return d
}

// lastRequest finds the last request in lines that run backward. After a compaction the size is not known.
func lastRequest(backward iter.Seq[string]) (last transcript.LatestRequest, ok bool) {
	d := newMidLogDecoder("", transcript.Usage, func(r *transcript.Record) bool {
		ok = true
		if r.Kind == transcript.Requested {
			last = transcript.LatestRequest{Time: r.Time, Model: r.Request.Model, Context: r.Request.Total()}
		}
		return false
	})
	d.ReadBackward(backward)
	return last, ok
}

// findExit finds how a command ended, in lines that run backward. The result has no output.
func findExit(backward iter.Seq[string], callID string) (tool.Result, bool) {
	for line := range backward {
		if head := line[:min(len(line), 1<<10)]; !strings.Contains(head, callID) {
			continue
		}
		if item := gjson.Get(line, "payload.item"); item.Get("id").Str == callID && item.Get("exit_code").Type == gjson.Number {
			seconds := max(item.Get("duration.secs").Int(), 0)
			return tool.Result{ExitCode: int(item.Get("exit_code").Int()), Duration: time.Duration(seconds) * time.Second}, true
		}
	}
	return tool.Result{}, false
}
