// Package logtest gives tests what the clients recorded, and new sessions made by changing the fields of Claude Code's lines.
package logtest

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"enforce/internal/hooktest"
)

// Fields are the paths and values to set in a line.
type Fields = hooktest.Fields

// Session is a transcript in a shop's home folder. Each step is one request, ten seconds after the last.
type Session struct {
	Shop    *hooktest.ScratchProject
	ID, Dir string
	Now     time.Time
	// Context is the size of the last request. Each grows by a token for every four bytes that came before it.
	Context int
	// Next is set in the next request's line, after its usual fields.
	Next Fields

	text                      strings.Builder
	prompt, assistant, result string
	steps, arrived            int
}

// New starts a session in the shop's root, a day ago. Its id is the name, filled up to a UUID.
func New(shop *hooktest.ScratchProject, name string) *Session {
	s := &Session{
		Shop: shop, ID: name + "00000000-0000-4000-8000-000000000000"[len(name):], Dir: shop.Root,
		Now: time.Now().Add(-24 * time.Hour), arrived: 10_000,
	}
	for line := range strings.Lines(shop.Read(Recorded("claude-code/transcripts/11111111-1111-4111-8111-111111111111.jsonl"))) {
		content := gjson.Get(line, "message.content")
		switch {
		case gjson.Get(line, "type").Str == "user" && content.Type == gjson.String:
			s.prompt = line
		case gjson.Get(line, "type").Str == "assistant" && content.Get("0.type").Str == "tool_use":
			s.assistant = line
		case content.Get("0.type").Str == "tool_result":
			s.result = line
		}
	}
	return s
}

func (s *Session) add(line string, changes ...Fields) {
	s.Now = s.Now.Add(5 * time.Second)
	usual := Fields{"sessionId": s.ID, "cwd": s.Dir, "timestamp": s.Now.UTC().Format("2006-01-02T15:04:05.000Z")}
	for _, fields := range append([]Fields{usual}, changes...) {
		for path, value := range fields {
			var err error
			line, err = sjson.Set(line, path, value)
			s.Shop.Must(err)
		}
	}
	s.text.WriteString(strings.TrimSpace(line) + "\n")
}

// Prompt adds what the user wrote.
func (s *Session) Prompt(text string) *Session {
	s.add(s.prompt, Fields{"message.content": text})
	return s
}

// Call adds a request that calls a tool, and the result. extra is set in the result's line.
func (s *Session) Call(tool string, input Fields, shown string, extra Fields) *Session {
	s.steps++
	id := fmt.Sprint(s.ID[:8], s.steps)
	s.add(s.assistant, Fields{
		"message.id": "msg_" + id, "message.content.0": Fields{"type": "tool_use", "id": "toolu_" + id, "name": tool, "input": input},
		"message.usage": Fields{
			"input_tokens": 0, "output_tokens": 100, "cache_read_input_tokens": s.Context, "cache_creation_input_tokens": s.arrived,
		},
	}, s.Next)
	s.Context += s.arrived
	s.arrived = 100 + len(shown)/4
	s.Next = nil
	s.add(s.result,
		Fields{"message.content.0": Fields{"type": "tool_result", "tool_use_id": "toolu_" + id, "content": shown}, "toolUseResult": nil},
		extra)
	return s
}

// Say adds a request in which the agent only answers.
func (s *Session) Say(text string) *Session {
	s.steps++
	s.add(s.assistant, Fields{"message.id": fmt.Sprint("msg_", s.ID[:8], s.steps), "message.content.0": Fields{"type": "text", "text": text}})
	return s
}

// Run adds a command that exits 0.
func (s *Session) Run(command, output string) *Session {
	return s.Call("Bash", Fields{"command": command}, output, nil)
}

// Fail adds a command that exits 1.
func (s *Session) Fail(command, output string) *Session {
	return s.Call("Bash", Fields{"command": command}, "Exit code 1\n"+output, Fields{"message.content.0.is_error": true})
}

// Read adds the read of a whole file.
func (s *Session) Read(name, content string) *Session {
	lines := strings.Count(content, "\n") + 1
	return s.Call("Read", Fields{"file_path": s.Dir + "/" + name}, content,
		Fields{"toolUseResult": Fields{"file": Fields{"content": content, "startLine": 1, "numLines": lines, "totalLines": lines}}})
}

// Create adds the writing of a new file.
func (s *Session) Create(name, content string) *Session {
	return s.Call("Write", Fields{"file_path": s.Dir + "/" + name, "content": content}, "File created successfully",
		Fields{"toolUseResult": Fields{"type": "create"}})
}

// Edit adds a replacement in a file, with no more of a result than a subagent's has.
func (s *Session) Edit(name, old, replacement string) *Session {
	return s.Call("Edit", Fields{"file_path": s.Dir + "/" + name, "old_string": old, "new_string": replacement},
		"The file has been updated successfully.", nil)
}

// Fork returns a session that begins with a copy of this one's lines.
func (s *Session) Fork(name string) *Session {
	fork := New(s.Shop, name)
	fork.text.WriteString(strings.ReplaceAll(s.text.String(), s.ID, fork.ID))
	fork.Now = s.Now
	fork.Context = s.Context
	fork.arrived = s.arrived
	return fork
}

// Text returns the transcript.
func (s *Session) Text() string { return s.text.String() }

// Save writes the transcript where the client would, and returns its path.
func (s *Session) Save() string {
	path := s.Shop.Path("~/.claude/projects/-shop/" + s.ID + ".jsonl")
	s.Shop.Write(path, s.text.String())
	s.Shop.Must(os.Chtimes(path, s.Now, s.Now))
	return path
}
