package agent

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"enforce/hooks/event"
	"enforce/internal/tool"
)

// ShimFile is the name of the script that runs the hooks for a client that has no command hooks.
const ShimFile = "enforce.js"

const shimMark = "// enforce shim, format "

// SealShim puts a first line on a shim's code, by which it is known to be ours and unchanged.
func SealShim(code string) string { return shimMark + "1, checksum " + Checksum(code) + "\n" + code }

// IsShim reports whether some build of enforce wrote the script.
func IsShim(script string) bool {
	return strings.HasPrefix(strings.TrimPrefix(script, "\ufeff"), shimMark)
}

// IsIntactShim reports whether nothing but its line ends has changed since.
func IsIntactShim(script string) bool {
	first, code, _ := strings.Cut(script, "\n")
	return IsShim(first) && strings.HasSuffix(strings.TrimSpace(first), " "+Checksum(code))
}

// Checksum is the same for texts that differ only in their line ends.
func Checksum(code string) string {
	return strconv.FormatUint(xxhash.Sum64String(strings.ReplaceAll(code, "\r\n", "\n")), 16)
}

// ShimDefaults is what the clients with a shim have in common.
type ShimDefaults struct{ AdapterDefaults }

// StartHooks tells apart the two events for which a shim runs the hook for a start: the listed
// one, after a compaction, and first, with the first prompt that it sees of a session.
func StartHooks(input, key, first string, listed []Hook, kind event.Kind) ([]Hook, event.StartReason) {
	if kind == event.SessionStart && gjson.Get(input, key).Str == first {
		return []Hook{{Name: first, Kind: kind}}, event.Resumed
	}
	return listed, event.Compacted
}

// Encode implements [Adapter]. The shim carries the decision out.
func (ShimDefaults) Encode(_ *event.Event, d event.Decision) []byte {
	if d.Verdict == event.Deny {
		return JSONObject{}.Text("deny", cmp.Or(d.Reason, d.Notice))
	}
	reply := JSONObject{}.Text("output", d.Output).Text("advice", d.Advice)
	if d.Limit > 0 {
		return reply.With("limit", strconv.AppendInt(nil, int64(d.Limit), 10))
	}
	return reply
}

// BytesSent implements [event.Client].
func (ShimDefaults) BytesSent(_ tool.Action, size int) int { return min(size, 50<<10) }
