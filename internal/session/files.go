package session

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"enforce/internal/agents"
	"enforce/internal/disk"
	"enforce/internal/privacy"
	"enforce/internal/text"
	"enforce/internal/transcript"
)

// Source is where one agent keeps its logs, and how they are read.
type Source interface {
	// Logs lists the logs, with their heads if it has those at hand.
	Logs(getenv func(string) string, home string, complain func(Log, error)) []Log
	Head(Log) (transcript.Head, error)
	// Read returns how many lines were malformed.
	Read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error)
}

// Agent is one of the programs whose logs are read.
type Agent struct {
	Name privacy.Text
	// LacksResults means that its logs have prompts and calls, but no results and no tokens.
	LacksResults bool
	Source
}

// Agents lists them.
func Agents() []Agent {
	var all []Agent
	for _, described := range agents.All() {
		logs := described.Logs
		a := Agent{Name: scrubID(described.Name), LacksResults: logs.Bare, Source: fileSource{logs.Files, logs.Reader}}
		if logs.Database != nil {
			a.Source = databaseSource{logs.Database}
		}
		all = append(all, a)
	}
	return all
}

// fileSource is the source for an agent that writes a file for each conversation.
type fileSource struct {
	list   func(getenv func(string) string, home string) []string
	reader transcript.Reader
}

func (l fileSource) Logs(getenv func(string) string, home string, complain func(Log, error)) []Log {
	var logs []Log
	for _, file := range l.list(getenv, home) {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			logs = append(logs, Log{Path: file, Size: info.Size(), Updated: info.ModTime()})
		} else if !disk.Missing(err) {
			complain(Log{Path: file}, err)
		}
	}
	return logs
}

func (l fileSource) Head(log Log) (transcript.Head, error) {
	d := l.reader(log.Path, transcript.Usage, func(*transcript.Record) bool { return true })
	err := withContent(log.Path, d.ReadHead)
	if err == nil && d.Malformed > 0 && d.Head.Start.IsZero() && d.Head.Dir == "" { // no session will count these lines
		err = fmt.Errorf("%s malformed, and no other tells of a session", text.Count(d.Malformed, "line"))
	}
	return d.Head, err
}

func (l fileSource) Read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	d := l.reader(log.Path, detail, yield)
	err := withContent(log.Path, d.Read)
	return d.Malformed, err
}

func withContent(path string, read func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if !strings.HasSuffix(path, ".zst") {
		return read(file)
	}
	content, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer content.Close()
	return read(content)
}
