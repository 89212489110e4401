package session

import (
	"time"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// Source is a place where logs are kept: an agent's folder, an agent's database, or an archive.
// Head and Read may be called concurrently.
type Source interface {
	// Logs lists the logs, each with its Agent, Path, Size and Updated. It passes what it cannot list to unreadable.
	Logs(unreadable func(path string, err error)) []Log
	// Head reads what the start of a log says about it.
	Head(Log) (transcript.Head, error)
	// Read yields a log's records until yield returns false, and returns how many lines were malformed.
	Read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (malformed int, err error)
}

// Log is the record of one conversation. A session has one for each subagent too, and may have copies.
type Log struct {
	transcript.Head
	Agent Agent
	// Path tells the log from every other, of any source. It need not name a file.
	Path string
	// Size or Updated must change when the content does, since the cache goes by them.
	Size    int64
	Updated time.Time

	source Source
	// id and parent are those of the Head, as they may be shown.
	id, parent privacy.Text
}

// Agent is one of the programs whose logs are read.
type Agent struct {
	Name privacy.Text
	// LacksResults means that its logs have prompts and calls, but no results and no tokens.
	LacksResults bool
}

// Agents lists them.
func Agents() []Agent {
	var all []Agent
	for _, described := range agents.All() {
		all = append(all, agentOf(described))
	}
	return all
}

func agentOf(described agent.Descriptor) Agent {
	return Agent{Name: scrubID(described.Name), LacksResults: described.Logs.Bare}
}

// agentSources returns the source in which each agent keeps its own logs.
func agentSources(getenv func(string) string, home string) []Source {
	var sources []Source
	for _, described := range agents.All() {
		location := agentLocation{described, getenv, home}
		if described.Logs.Database != nil {
			sources = append(sources, &databaseSource{location})
		} else {
			sources = append(sources, &fileSource{location})
		}
	}
	return sources
}

// agentLocation is an agent with the environment that decides where its logs are.
type agentLocation struct {
	agent  agent.Descriptor
	getenv func(string) string
	home   string
}
