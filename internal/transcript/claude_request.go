package transcript

import (
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Request is a request to the model, as far as it bears on the next one.
type Request struct {
	Time  time.Time
	Model string
	// Context is the tokens that the next request will carry.
	Context int
	// CacheLife is how long they stay cached, at most; 0 after a compaction.
	CacheLife time.Duration
	Fast      bool
}

// ClaudeLastRequest finds the main conversation's latest request in lines that
// run backward. After a compaction there is only the summary's size.
func ClaudeLastRequest(backward iter.Seq[string]) (Request, bool) {
	var last Request
	found := 0
	for line := range backward {
		if !strings.Contains(line, `"usage"`) && !strings.Contains(line, `"compact_boundary"`) || !strings.HasSuffix(strings.TrimSpace(line), "}") {
			continue
		}
		entry := gjson.Parse(line)
		if entry.Get("isSidechain").Bool() {
			continue
		}
		if entry.Get("type").Str != "assistant" {
			if entry.Get("subtype").Str != "compact_boundary" {
				continue
			}
			if found == 0 {
				last.Context = int(entry.Get("compactMetadata.postTokens").Int())
			}
			return last, true
		}
		message := entry.Get("message")
		usage := message.Get("usage")
		input := usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int()
		if input <= 0 { // an error that the client made up, or a line copied by a fork
			continue
		}
		if found++; found == 1 {
			last = Request{
				Time: entry.Get("timestamp").Time(), Model: message.Get("model").Str,
				Context: int(input + usage.Get("output_tokens").Int()), Fast: usage.Get("speed").Str == "fast",
				CacheLife: time.Hour, // the longer, unless the other is seen
			}
		}
		// A request that wrote nothing to the cache does not show its life, but an earlier one may.
		switch {
		case usage.Get("cache_creation.ephemeral_1h_input_tokens").Int() > 0:
		case usage.Get("cache_creation_input_tokens").Int() > 0 || usage.Get("cache_creation.ephemeral_5m_input_tokens").Int() > 0:
			last.CacheLife = 5 * time.Minute
		case found < 5:
			continue
		}
		return last, true
	}
	return last, found > 0
}
