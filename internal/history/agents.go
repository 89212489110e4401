package history

import (
	"os"

	"enforce/internal/disk"
	"enforce/internal/transcript"
)

// source is where one agent keeps its logs, and how they are read.
type source interface {
	// find lists the logs, without their heads.
	find(getenv func(string) string, home string) []Log
	head(Log) (transcript.Head, error)
	// read returns how many lines were malformed.
	read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error)
}

// Agent is one of the programs whose logs are read.
type Agent struct {
	Name string
	source
}

// Agents lists them.
func Agents() []Agent {
	return []Agent{
		{Name: "claude", source: lineLogs{transcript.ClaudeFolders, transcript.Claude}},
		{Name: "codex", source: lineLogs{transcript.CodexFolders, transcript.Codex}},
	}
}

// lineLogs is the source for an agent that writes a file of JSON lines for each conversation.
type lineLogs struct {
	folders func(getenv func(string) string, home string) []string
	reader  transcript.Reader
}

func (l lineLogs) find(getenv func(string) string, home string) []Log {
	var logs []Log
	for _, folder := range l.folders(getenv, home) {
		for _, file := range transcript.Logs(disk.OS{}, folder) {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				logs = append(logs, Log{Path: file, Size: info.Size(), Updated: info.ModTime()})
			}
		}
	}
	return logs
}

func (l lineLogs) head(log Log) (transcript.Head, error) {
	file, err := os.Open(log.Path)
	if err != nil {
		return transcript.Head{}, err
	}
	defer file.Close()
	d := l.reader(log.Path, transcript.Usage, func(*transcript.Record) bool { return true })
	err = d.ReadHead(file)
	return d.Head, err
}

func (l lineLogs) read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	file, err := os.Open(log.Path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	d := l.reader(log.Path, detail, yield)
	err = d.Read(file)
	return d.Malformed, err
}
