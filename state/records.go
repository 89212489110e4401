package state

import (
	"slices"
	"time"

	"enforce/internal/privacy"
)

// Thread is one conversation: a session, or one of its subagents.
type Thread struct{ Session, Agent string }

// LoopHistory is what the loop guard knows of a thread.
type LoopHistory struct {
	// Prompt identifies the user's prompt that the thread is working on.
	Prompt string
	// Failures has one entry for each call that failed when last run, oldest first.
	Failures []CallFailure
	// RecentCalls hashes the latest calls with their results, oldest first.
	RecentCalls []uint64
	// Advised hashes the advice that is given only once.
	Advised RecentHashes
	// AdvisedLoops describes the loops that were advised on, oldest first.
	AdvisedLoops []AdvisedLoop
	// TranscriptOffset is how far the thread's transcript has been searched for rejected edits.
	TranscriptOffset int
}

// CallFailure is the latest failure of one call.
type CallFailure struct {
	// Call hashes the call, and Step its command alone, without options such as a timeout.
	Call, Step uint64
	Label      privacy.Text // the call, for people
	KeyLine    privacy.Text // the key line of the error
	// ErrorHash, KeyLineHash and LastLineHash hash the whole error, its key line and its last
	// lines. TrimHash hashes the "| tail" that the output went through.
	ErrorHash, KeyLineHash, LastLineHash, TrimHash uint64
	// Streak counts this error in a row with nothing changed; 0 once something has.
	Streak int
	// Rounds counts this error in a row with an edit before each.
	Rounds      int
	Began, At   time.Time
	Stale       bool // from before the current prompt
	ReadOnly    bool // the call could change nothing
	ErrorUnseen bool // the agent may not have been shown the error
	Rejected    bool // the client turned the call away without running it
}

// AdvisedLoop is one loop that the agent was advised about.
type AdvisedLoop struct {
	Call uint64
	Text privacy.Text
}

// LastEdit is the latest edit by any agent in the project.
type LastEdit struct {
	At time.Time
	By uint64 // the Key of its thread
}

// Notes are the facts of a thread that should outlive compaction, each list oldest first.
type Notes struct {
	// FromStart means that the hooks have seen the thread since it began.
	FromStart   bool
	Requests    []Note
	Constraints []Note
	Files       []Note // edited
	Todos       []Todo
	// Planned means that the hooks have seen the to-do list change.
	Planned bool
}

// Note is a piece of text and when it became true.
type Note struct {
	Text privacy.Text
	At   time.Time
}

// Todo is an item on the agent's list that is not done.
type Todo struct {
	ID      string
	Text    privacy.Text
	Started bool
}

// CutReads lists the files of which a thread was given only the start, oldest first.
type CutReads struct{ Files []TruncatedFile }

// TruncatedFile is a file whose read was cut, with the lines that the agent has seen of it.
type TruncatedFile struct {
	Path  uint64 // hashed
	Lines int
	// Seen has the ranges that the agent has read, in order and apart.
	Seen []LineRange
	// Warned means that an overwrite was denied already.
	Warned bool
}

// LineRange is the lines after the first From, up to and including line To.
type LineRange struct{ From, To int }

// SessionUsage is what a session has used, and what it has been told about that.
type SessionUsage struct {
	// ThresholdsPassed counts the context thresholds that were passed.
	ThresholdsPassed int
	// ExpiredRequest is the time of the request whose cache was reported as expired.
	ExpiredRequest time.Time
	// Context is the size last seen, and Dropped the tokens that have left it since the start.
	Context, Dropped int
	// PercentReported of Budget has been reported.
	Budget, PercentReported int
	// Spent is the cost, in billionths of a dollar, of the requests before the LogPositions.
	Spent        int
	LogPositions []LogPosition
	// UnpricedReported means that the user was told of a model with no price.
	UnpricedReported bool
}

// LogPosition is how far one of a session's logs has been read.
type LogPosition struct {
	Path   uint64 // hashed
	Offset int
	// Request is the last one before Offset, and Output its tokens so far. A later line may give more.
	Request uint64
	Output  int
}

// CompactionSnapshot is the text to restore after a compaction.
type CompactionSnapshot Note

// UserQuestions has the subjects that the agent was told to put to the user: since the last prompt, and before it.
type UserQuestions struct{ Asked, Answered RecentHashes }

// RecentHashes is the latest hashes that were added to it, oldest first.
type RecentHashes []uint64

// maxRecent keeps the project's records small enough to lie in the page that every change writes.
const maxRecent = 48

// Add reports whether the hash is new.
func (r *RecentHashes) Add(hash uint64) bool {
	if slices.Contains(*r, hash) {
		return false
	}
	*r = append((*r)[max(len(*r)+1-maxRecent, 0):], hash)
	return true
}

// LogEntry is one decision of a hook, or with Action "error" one of its faults.
type LogEntry struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session,omitempty"`
	Agent   string    `json:"agent,omitempty"`
	Event   string    `json:"event"`
	Check   string    `json:"check,omitempty"`
	Action  string    `json:"action"`
	// Audit means that the action was only logged, not taken.
	Audit   bool         `json:"audit,omitempty"`
	Subject privacy.Text `json:"subject,omitempty"`
	Detail  privacy.Text `json:"detail"`
	// Spared is how many bytes were kept from the agent, if known, and Added how many it was
	// told. Source is the file in which it can still get them.
	Spared int          `json:"spared_bytes,omitempty"`
	Added  int          `json:"added_bytes,omitempty"`
	Source privacy.Text `json:"source,omitempty"`
}
