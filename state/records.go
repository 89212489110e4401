package state

import (
	"slices"
	"time"

	"enforce/internal/privacy"
)

// Thread is one conversation: a session, or one of its subagents.
type Thread struct{ Session, Agent string }

// Loops is what the loop guard knows of a thread.
type Loops struct {
	// Prompt identifies the user's prompt that the thread is working on.
	Prompt string
	// Failures has one entry for each call that failed when last run, oldest first.
	Failures []Failure
	// Trail hashes the latest calls with their results, oldest first.
	Trail []uint64
	// Advised hashes the advice that is given only once.
	Advised Recent
	// Looped describes the loops that were advised on, oldest first.
	Looped []Loop
	// TranscriptOffset is how far the thread's transcript has been searched for rejected edits.
	TranscriptOffset int
}

// Failure is the latest failure of one call.
type Failure struct {
	// Call hashes the call, and Step its command alone, without options such as a timeout.
	Call, Step uint64
	Label      privacy.Text // the call, for people
	Line       privacy.Text // the telling line of the error
	// Error, Gist and End hash the whole error, its telling line and its last
	// lines. Trim hashes the "| tail" that the output went through.
	Error, Gist, End, Trim uint64
	// Streak counts this error in a row with nothing changed; 0 once something has.
	Streak int
	// Rounds counts this error in a row with an edit before each.
	Rounds    int
	Began, At time.Time
	Stale     bool // from before the current prompt
	Looking   bool // the call only looked around
	Cut       bool // the agent may not have been shown the error
	Rejected  bool // the client turned the call away without running it
}

// Loop is one approach that went round in circles.
type Loop struct {
	Call uint64
	Text privacy.Text
}

// Edit is the latest edit by any agent in the project.
type Edit struct {
	At time.Time
	By uint64 // the Key of its thread
}

// Notes are the facts of a thread that should outlive compaction, each list oldest first.
type Notes struct {
	// FromStart means that the hooks have seen the thread since it began.
	FromStart   bool
	Requests    []Fact
	Constraints []Fact
	Files       []Fact // edited
	Todos       []Todo
	// Planned means that the hooks have seen the to-do list change.
	Planned bool
}

// Fact is a piece of text and when it became true.
type Fact struct {
	Text privacy.Text
	At   time.Time
}

// Todo is an item on the agent's list that is not done.
type Todo struct {
	ID      string
	Text    privacy.Text
	Started bool
}

// Reads lists the files of which a thread was given only the start, oldest first.
type Reads struct{ Files []CutFile }

// CutFile is one such file.
type CutFile struct {
	Path  uint64 // hashed
	Lines int
	// Seen has the ranges that the agent has read, in order and apart.
	Seen []Range
	// Warned means that an overwrite was denied already.
	Warned bool
}

// Range is the lines after the first From, up to and including line To.
type Range struct{ From, To int }

// Gauge is what has been said about the size of a thread.
type Gauge struct {
	// Step counts the context thresholds that were passed.
	Step int
	// Cold is the time of the request whose cache was reported as expired.
	Cold time.Time
	// Context is the size last seen, and Dropped the tokens that have left it since the start.
	Context, Dropped int
	// Percent of Budget has been reported.
	Budget, Percent int
	// Spent is the cost, in billionths of a dollar, of the requests before the Marks.
	Spent int
	Marks []Mark
	// Unpriced means that the user was told of a model with no price.
	Unpriced bool
}

// Mark is how far one of a session's logs has been read.
type Mark struct {
	Path   uint64 // hashed
	Offset int
	// Request is the last one before Offset, and Output its tokens so far. A later line may give more.
	Request uint64
	Output  int
}

// Snapshot is the text to restore after a compaction.
type Snapshot Fact

// Questions has the subjects that the agent was told to put to the user: since the last prompt, and before it.
type Questions struct{ Asked, Answered Recent }

// Recent is the latest hashes that were added to it, oldest first.
type Recent []uint64

// maxRecent keeps the project's records small enough to lie in the page that every change writes.
const maxRecent = 48

// Add reports whether the hash is new.
func (r *Recent) Add(hash uint64) bool {
	if slices.Contains(*r, hash) {
		return false
	}
	*r = append((*r)[max(len(*r)+1-maxRecent, 0):], hash)
	return true
}

// Entry is one decision of a hook, or with Action "error" one of its faults.
type Entry struct {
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

// The order of the fields below is the stored format. A field added at the end
// of a top-level record reads as zero from older data; any other change needs a
// new version and a migration.

func (l *Loops) fields(c *codec) {
	textFields(c, &l.Prompt)
	list(c, &l.Failures, (*Failure).fields)
	list(c, &l.Trail, hashField)
	l.Advised.fields(c)
	list(c, &l.Looped, (*Loop).fields)
	c.int(&l.TranscriptOffset)
}

func hashField(h *uint64, c *codec) { c.hash(h) }

func (f *Failure) fields(c *codec) {
	c.hash(&f.Call, &f.Step, &f.Error, &f.Gist, &f.End, &f.Trim)
	textFields(c, &f.Label, &f.Line)
	c.int(&f.Streak, &f.Rounds)
	c.time(&f.Began, &f.At)
	c.bool(&f.Stale, &f.Looking, &f.Cut, &f.Rejected)
}

func (l *Loop) fields(c *codec) {
	c.hash(&l.Call)
	textFields(c, &l.Text)
}

func (e *Edit) fields(c *codec) {
	c.time(&e.At)
	c.hash(&e.By)
}

func (n *Notes) fields(c *codec) {
	c.bool(&n.FromStart, &n.Planned)
	for _, facts := range [...]*[]Fact{&n.Requests, &n.Constraints, &n.Files} {
		list(c, facts, (*Fact).fields)
	}
	list(c, &n.Todos, (*Todo).fields)
}

func (f *Fact) fields(c *codec) {
	textFields(c, &f.Text)
	c.time(&f.At)
}

func (t *Todo) fields(c *codec) {
	textFields(c, &t.ID)
	textFields(c, &t.Text)
	c.bool(&t.Started)
}

func (r *Reads) fields(c *codec) { list(c, &r.Files, (*CutFile).fields) }

func (f *CutFile) fields(c *codec) {
	c.hash(&f.Path)
	c.int(&f.Lines)
	list(c, &f.Seen, func(r *Range, c *codec) { c.int(&r.From, &r.To) })
	c.bool(&f.Warned)
}

func (g *Gauge) fields(c *codec) {
	c.int(&g.Step, &g.Context, &g.Dropped, &g.Budget, &g.Percent)
	c.time(&g.Cold)
	c.int(&g.Spent)
	list(c, &g.Marks, func(m *Mark, c *codec) {
		c.hash(&m.Path, &m.Request)
		c.int(&m.Offset, &m.Output)
	})
	c.bool(&g.Unpriced)
}

func (s *Snapshot) fields(c *codec) { (*Fact)(s).fields(c) }

func (q *Questions) fields(c *codec) {
	q.Asked.fields(c)
	q.Answered.fields(c)
}

func (r *Recent) fields(c *codec) { list(c, (*[]uint64)(r), hashField) }

func (e *Entry) fields(c *codec) {
	c.time(&e.Time)
	textFields(c, &e.Session, &e.Agent, &e.Event, &e.Check, &e.Action)
	textFields(c, &e.Subject, &e.Detail)
	c.bool(&e.Audit)
	c.int(&e.Spared, &e.Added)
	textFields(c, &e.Source)
}
