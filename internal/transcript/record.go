// Package transcript reads the logs that agents keep of their sessions. Each
// agent's reader turns its lines into the same [Record]s.
package transcript

import (
	"time"

	"github.com/cespare/xxhash/v2"

	"enforce/internal/tool"
)

// Kind is what a [Record] tells of.
type Kind int

// The kinds of record.
const (
	Prompted  Kind = iota // text was given to the model, by the user or by the client
	Replied               // the model wrote text
	Requested             // a request was billed; it comes before the calls that it made
	Called                // a tool call ended
	Compacted             // the conversation was replaced by a summary
	Remarked              // the user said something within a turn; it may come again as a prompt
)

// Outcome is how a call ended.
type Outcome int

// The outcomes.
const (
	Succeeded Outcome = iota
	Failed
	Rejected  // the client found it invalid and did not run it
	Denied    // a hook, a rule or the user did not let it run
	Cancelled // it was interrupted, or dropped along with another
)

// Record is one thing that happened in a session. Its strings may be kept, but
// the record itself is reused.
type Record struct {
	Kind Kind
	Time time.Time
	// Thread names a subagent; "" for the main conversation.
	Thread string
	Dir    string
	// Text is a reply, or what the user wrote; "" for a prompt that the client made up.
	Text string
	// Scripted means that a prompt came from a command line, with no one at a terminal.
	Scripted bool
	// Queued means that a prompt was typed while the agent worked.
	Queued bool
	// Shown is how many bytes a prompt, a reply or a call's result added to the context.
	Shown int

	// Request may come again with the same ID, and then the one with the most tokens
	// counts. For a compaction it has only Input, the size of what is left, if known.
	Request Request

	CallID  string
	Call    tool.Call
	Result  tool.Result
	Outcome Outcome
	Began   time.Time
	// Asked is the size of the call as the model wrote it.
	Asked int
	// Resumed means that the call was recorded before, while it was still running.
	Resumed bool
	// NoResult means that the log has only the call, so its Outcome is assumed.
	NoResult bool
	Changes  []Change
}

// Key is equal for a call and its copies in the logs of forked sessions, which may run in another folder.
func (r *Record) Key() uint64 {
	return xxhash.Sum64String(r.CallID+r.Call.Command+r.Call.Input[:min(len(r.Call.Input), 200)]) + uint64(r.Time.UnixMilli())
}

// Change is what a call did to one file.
type Change struct {
	Path, MovedTo    string
	Created, Deleted bool
	// Shell means that a command made it. It has no Edits if the log does not show what was written.
	Shell bool
	// Edits are as the agent asked for them, and may begin and end within a line.
	Edits []tool.Edit
	// Hunks say the same in whole lines, though perhaps not with the file's own indentation.
	Hunks []tool.Edit
	// Before, unless nil, returns the file's earlier content if the log has it.
	// It can be called only until the next record.
	Before func() (string, bool)
}

// Tokens counts a request's tokens by what they cost.
type Tokens struct {
	// Input leaves out what was read from the cache or written to it.
	Input      int `json:"input"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
	// CacheWriteHour is the part of CacheWrite that is kept for an hour.
	CacheWriteHour int `json:"cache_write_1h"`
	// Output includes reasoning.
	Output int `json:"output"`
}

// Context is all that the request carried.
func (t Tokens) Context() int { return t.Input + t.CacheRead + t.CacheWrite }

// Total is the context and the output.
func (t Tokens) Total() int { return t.Context() + t.Output }

// CacheLife is how long what the request wrote stays cached; 0 if it wrote nothing.
func (t Tokens) CacheLife() time.Duration {
	switch {
	case t.CacheWriteHour > 0:
		return time.Hour
	case t.CacheWrite > 0:
		return 5 * time.Minute
	}
	return 0
}

// Add adds other to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
	t.CacheWriteHour += other.CacheWriteHour
	t.Output += other.Output
}

// Tier is a class of service with a price of its own.
type Tier int

// The tiers.
const (
	Standard Tier = iota
	Fast
	Flex
	OtherTier
)

// Request is one billed request to a model.
type Request struct {
	Tokens
	// ID is equal in every log that has a copy of the request.
	ID    uint64
	Model string
	Tier  Tier
	// Searches counts the web searches that the provider made for it.
	Searches int
	// Aside means that it was no step of the conversation: a summary, say.
	Aside bool
	// Copied means that the log says it was made by the session that this one forks.
	Copied bool
}

// Head is what the start of a log says about it.
type Head struct {
	// ID names the session, or for a subagent with a log of its own, perhaps only the subagent.
	ID string
	// Parent is the ID of the session that started this subagent, where that is not ID.
	Parent string
	// Subagent means that the log holds no main conversation.
	Subagent bool
	Dir      string
	Start    time.Time
}

// LatestRequest is the main conversation's last request, as far as it bears on the next one.
type LatestRequest struct {
	Time  time.Time
	Model string
	Tier  Tier
	// Context is the tokens that the next request will carry.
	Context int
	// CacheLife is how long they stay cached, at most; 0 after a compaction.
	CacheLife time.Duration
}
