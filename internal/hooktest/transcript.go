package hooktest

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// Append adds text to a file, which it creates if need be.
func (s *ScratchProject) Append(name, text string) {
	s.T.Helper()
	s.Must(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	file, err := os.OpenFile(s.Path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	s.Must(err)
	_, err = file.WriteString(text)
	s.Must(errors.Join(err, file.Close()))
}

// TranscriptLine returns a line of the client's transcript, for a message of the user or the assistant.
func (s *ScratchProject) TranscriptLine(role string, content Fields) string {
	s.T.Helper()
	s.Now = s.Now.Add(time.Millisecond)
	line, err := json.Marshal(Fields{"type": role, "timestamp": s.Now, "cwd": s.Root, "message": Fields{"content": []Fields{content}}})
	s.Must(err)
	return string(line) + "\n"
}

// RejectedLines returns the transcript's lines for a call whose text the client did not find in the file.
func (s *ScratchProject) RejectedLines(call Fields) (use, result string) {
	s.T.Helper()
	const message = "<tool_use_error>String to replace not found in file.</tool_use_error>"
	id := s.Now.String()
	use = s.TranscriptLine("assistant", Fields{"type": "tool_use", "id": id, "name": call["tool_name"], "input": call["tool_input"]})
	return use, s.TranscriptLine("user", Fields{"type": "tool_result", "tool_use_id": id, "is_error": true, "content": message})
}

// LogRejected adds those lines to a transcript.
func (s *ScratchProject) LogRejected(transcript string, call Fields) {
	s.T.Helper()
	use, result := s.RejectedLines(call)
	s.Append(transcript, use+result)
}
