package transcript

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/tool"
)

// CodexResumed is [Codex] for lines from the middle of a log. It leaves out the
// running totals, which repeat a request that may have been read already.
func CodexResumed(path string, detail Detail, yield func(*Record) bool) *Decoder {
	d := Codex(path, detail, yield)
	d.format.(*codex).itemised = true
	return d
}

// CodexLatest finds the last request in lines that run backward. After a compaction the size is not known.
func CodexLatest(backward iter.Seq[string]) (last Latest, ok bool) {
	d := CodexResumed("", Usage, func(r *Record) bool {
		ok = true
		if r.Kind == Requested {
			last = Latest{Time: r.Time, Model: r.Request.Model, Context: r.Request.Total()}
		}
		return false
	})
	d.backward(backward)
	return last, ok
}

// CodexEnding finds how a command ended, in lines that run backward. The result has no output.
func CodexEnding(backward iter.Seq[string], callID string) (tool.Result, bool) {
	for line := range backward {
		if head := line[:min(len(line), 1<<10)]; !strings.Contains(head, callID) {
			continue
		}
		if item := gjson.Get(line, "payload.item"); item.Get("id").Str == callID && item.Get("exit_code").Type == gjson.Number {
			return tool.Result{ExitCode: int(item.Get("exit_code").Int()), Duration: time.Duration(max(item.Get("duration.secs").Int(), 0)) * time.Second}, true
		}
	}
	return tool.Result{}, false
}
