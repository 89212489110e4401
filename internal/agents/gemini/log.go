package gemini

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

// listLogs lists Gemini CLI's logs.
func listLogs(getenv func(string) string, home string) []string {
	return transcript.LogsOfProjects(transcript.Folder(getenv("GEMINI_CLI_HOME"), home, ".")+"/.gemini/tmp", "chats", ".jsonl", ".json")
}

// NewDecoder returns a decoder for a session's log or a subagent's, which older versions wrote as one JSON document.
func NewDecoder(file string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	g := &logDecoder{Conversation: transcript.NewConversation(detail, yield), emitted: map[string]bool{}}
	g.IsDocument = strings.HasSuffix(file, ".json")
	g.Format = g
	if at := strings.LastIndex(file, "/chats/"); at >= 0 {
		g.Current.Dir = projectOf(file[:at])
		if parent := path.Dir(file[at+len("/chats/"):]); parent != "." {
			g.Head.Parent = path.Base(parent)
		}
	}
	return &g.Decoder
}

// projectOf returns the project whose logs are kept in a folder, or "".
func projectOf(folder string) string {
	root, _ := disk.ReadText(disk.OS{}, folder+"/.project_root", 8<<10)
	root = strings.TrimSpace(root)
	if root == "" {
		projects, _ := disk.ReadText(disk.OS{}, path.Dir(path.Dir(folder))+"/projects.json", 8<<20)
		gjson.Get(projects, "projects").ForEach(func(dir, name gjson.Result) bool {
			if name.Str == path.Base(folder) {
				root = dir.Str
			}
			return root == ""
		})
	}
	if !disk.IsAbs(root) {
		return ""
	}
	return disk.Clean(root)
}

// logDecoder implements [transcript.Format].
type logDecoder struct {
	transcript.Conversation
	// emitted has what was emitted, since a message is written again as it grows.
	emitted map[string]bool
	// repeating means that the end of the conversation is being written again, after its summary.
	repeating bool
}

func (*logDecoder) MayHoldUsage(line string) bool {
	return strings.Contains(line, `kens"`) || strings.Contains(line[:min(len(line), 200)], "<state_snapshot>")
}

// markEmitted records a request, a text or a call, and reports whether it is new.
func (g *logDecoder) markEmitted(kind, id string) bool {
	was := g.emitted[kind+id]
	g.emitted[kind+id] = true
	return !was || id == ""
}

func (g *logDecoder) Decode(line *fastjson.Value) {
	if id := field.String(line, "sessionId"); id != "" && g.Head.ID == "" {
		g.Head.ID = id
		g.Head.Dir = g.Current.Dir
		g.Head.Start = g.ParseTime(&g.Current.Time, field.Peek(line, "startTime"))
		g.Head.Subagent = g.Head.Parent != ""
		if g.Head.Subagent {
			g.Current.Thread = id
		}
	}
	// What a patch removes from the conversation has happened and was paid for all the same.
	g.repeating = g.repeating && !line.Exists("$patch")
	for _, message := range append(line.GetArray("messages"), line.GetArray("$set", "messages")...) {
		g.decodeMessage(message)
	}
	g.decodeMessage(line)
}

func (g *logDecoder) decodeMessage(m *fastjson.Value) {
	id := field.Peek(m, "id")
	kind := field.Peek(m, "type")
	tokens := m.Get("tokens")
	if kind != "user" && kind != "gemini" {
		return
	}
	g.ParseTime(&g.Current.Time, field.Peek(m, "timestamp"))
	if tokens.Exists("input") && g.markEmitted("request", id) {
		cached := min(field.Count(tokens, "cached"), field.Count(tokens, "input"))
		g.repeating = false
		g.EmitRequest(id+g.Current.Time.String(), field.Peek(m, "model"), transcript.Request{Tokens: transcript.Tokens{
			Input:     field.Count(tokens, "input") - cached + field.Count(tokens, "tool"),
			CacheRead: cached,
			Output:    field.Count(tokens, "output") + field.Count(tokens, "thoughts"),
		}})
	}
	if said, size := field.Content(m.Get("content")); size > 0 && !g.repeating && g.markEmitted("text", id) {
		switch {
		case kind == "gemini":
			g.EmitText(transcript.Replied, said, size)
		case strings.Contains(said, "<state_snapshot>"):
			g.EmitText(transcript.Compacted, "", 0)
			g.EmitText(transcript.Prompted, "", size)
			g.repeating = !g.IsDocument
		default:
			g.EmitText(transcript.Prompted, userText(said), size)
		}
	}
	for _, call := range m.GetArray("toolCalls") {
		status := field.Peek(call, "status")
		if g.Detail > transcript.Speech && text.Listed("success error cancelled", status) && g.markEmitted("call", field.Peek(call, "id")) {
			g.decodeCall(call, status)
		}
	}
}

// userText returns what the user wrote in a prompt, which may be nothing.
func userText(prompt string) string {
	if strings.HasPrefix(prompt, "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
	}
	prompt, _, _ = strings.Cut(prompt, "\n--- Content from referenced files ---")
	prompt = strings.TrimSpace(prompt)
	if strings.HasPrefix(prompt, "<session_context>") {
		return ""
	}
	return prompt
}

func (g *logDecoder) decodeCall(call *fastjson.Value, status string) {
	r := g.BeginCall(Translate, field.String(call, "id"), field.String(call, "name"), call.Get("args"))
	g.ParseTime(&r.Time, field.Peek(call, "timestamp"))
	response := call.Get("result", "0", "functionResponse", "response")
	display := call.Get("resultDisplay")
	shown := cmp.Or(field.String(response, "output"), field.String(response, "error"))
	r.Shown = len(shown)
	r.Result.Output = withoutUntrustedTags(shown)
	switch {
	case status == "cancelled":
		r.Outcome = transcript.Cancelled
		if strings.Contains(shown, "denied") {
			r.Outcome = transcript.Denied
		}
	case status == "error" && text.ContainsAny(shown, "This stands for its output.", "this stands for its result."):
		r.Result.ExitCode = numberAfter(shown, "the command ran and exited ") // the client calls any result that a hook replaced an error
	case status == "error":
		r.Outcome = transcript.Failed
		if text.HasAnyPrefix(shown, "Tool execution blocked", "Tool execution denied") {
			r.Outcome = transcript.Denied
		} else if strings.HasPrefix(shown, "params ") || strings.HasPrefix(shown, "params/") {
			r.Outcome = transcript.Rejected
		}
	case r.Call.Action == tool.Shell:
		r.Result = parseCommandOutput(shown)
	case r.Call.Action == tool.Read:
		_, part, more := strings.Cut(r.Result.Output, "--- FILE CONTENT (truncated) ---\n")
		r.Result = transcript.ReadResult(cmp.Or(part, r.Result.Output), r.Call.Skip, more)
	case r.Call.Action == tool.Write && display.Exists("newContent"):
		r.Changes = []transcript.Change{{
			Path:    disk.Clean(r.Call.Path),
			Created: display.GetBool("isNewFile"),
			Edits:   []tool.Edit{{New: field.String(display, "newContent"), Whole: true}},
			Hunks:   tool.Hunks(field.String(display, "fileDiff")),
			Before:  func() (string, bool) { return field.String(display, "originalContent"), true },
		}}
	}
	g.EmitCall(r)
}

// numberAfter returns the number that follows a label in s, or 0.
func numberAfter(s, label string) int {
	_, rest, _ := strings.Cut(s, label)
	n, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	return n
}
