package agent

import "time"

// AuthorshipDatabase describes a SQLite file in which a client records who wrote what.
type AuthorshipDatabase struct {
	// File is relative to the home folder.
	File string
	Read func(TableReader) (Authorship, error)
}

// TableReader gives each row of a table as text. The columns are named with spaces between them, and one that is missing is "".
type TableReader func(table, columns string, each func(row []string)) error

// Authorship is what a client has recorded of who wrote what.
type Authorship struct {
	Commits []ScoredCommit
	Files   []TrackedFile
}

// ScoredCommit is a commit whose lines the client has attributed to its agent, its tab completion or a person.
type ScoredCommit struct {
	Hash, Branch, Message  string
	Time                   time.Time
	All, Agent, Tab, Human LineCounts
}

// LineCounts counts the lines that were added and deleted.
type LineCounts struct {
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
}

// TrackedFile is a file that the client's agent wrote or deleted. Its Path may be relative to a repository that is not named.
type TrackedFile struct {
	Path, Session, Model string
	Time                 time.Time
	Deleted              bool
}
