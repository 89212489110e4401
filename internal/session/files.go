package session

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/transcript"
)

// fileSource is the [Source] for an agent that writes a file for each conversation.
type fileSource struct{ agentLocation }

func (f *fileSource) Logs(unreadable func(path string, err error)) []Log {
	var logs []Log
	owner := agentOf(f.agent)
	for _, file := range f.agent.Logs.Files(f.getenv, f.home) {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			logs = append(logs, Log{Agent: owner, Path: file, Size: info.Size(), Updated: info.ModTime()})
		} else if err != nil && !disk.Missing(err) {
			unreadable(file, err)
		}
	}
	return logs
}

func (f *fileSource) Head(log Log) (transcript.Head, error) {
	d := f.agent.Logs.Reader(log.Path, transcript.Usage, func(*transcript.Record) bool { return true })
	err := withContent(log.Path, d.ReadHead)
	if err == nil && d.Malformed > 0 && d.Head.Start.IsZero() && d.Head.Dir == "" { // no session will count these lines
		err = fmt.Errorf("%s malformed, and no other tells of a session", text.Count(d.Malformed, "line"))
	}
	return d.Head, err
}

func (f *fileSource) Read(log Log, detail transcript.Detail, yield func(*transcript.Record) bool) (int, error) {
	d := f.agent.Logs.Reader(log.Path, detail, yield)
	err := withContent(log.Path, d.Read)
	return d.Malformed, err
}

// withContent opens a log file for read, decompressing it if need be.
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
