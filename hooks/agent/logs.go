package agent

import "enforce/internal/transcript"

// Logs is where a client keeps its sessions, and how they are read. It has either Files and a Reader, or a Database.
type Logs struct {
	// Files lists the logs of a client that writes a file for each conversation.
	Files    func(getenv func(string) string, home string) []string
	Reader   transcript.Reader
	Database *LogDatabase
	// Bare means that the logs have prompts and calls, but no results and no tokens.
	Bare bool
	// Authorship is where the client records who wrote each commit, if it does.
	Authorship *AuthorshipDatabase
}

// LogDatabase describes SQLite files that hold all of a client's sessions.
type LogDatabase struct {
	// Files lists the databases, and reports any store of sessions that cannot be read.
	Files func(getenv func(string) string, home string, report func(path string, err error)) []string
	// SessionsQuery selects each session's id, its parent's id or "", its folder, its start, its number of
	// messages and its last change. Times are in Unix milliseconds.
	SessionsQuery string
	// LinesQuery returns the query for the JSON lines of the session whose id is ?1.
	LinesQuery func(transcript.Detail) string
	NewDecoder func(head transcript.Head, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder
}
