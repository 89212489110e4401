package transcript

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/tool"
)

// GeminiLogs lists Gemini CLI's logs.
func GeminiLogs(getenv func(string) string, home string) []string {
	return logsOfProjects(Folder(getenv("GEMINI_CLI_HOME"), home, ".")+"/.gemini/tmp", "chats", ".jsonl", ".json")
}

// Gemini returns a decoder for a session's log or a subagent's, which older versions wrote as one JSON document.
func Gemini(file string, detail Detail, yield func(*Record) bool) *Decoder {
	g := &gemini{dialogue: dialogue{Decoder: Decoder{detail: detail, yield: yield, document: strings.HasSuffix(file, ".json")}}, done: map[string]bool{}}
	g.format = g
	if at := strings.LastIndex(file, "/chats/"); at >= 0 {
		g.at.Dir = geminiProject(file[:at])
		if parent := path.Dir(file[at+len("/chats/"):]); parent != "." {
			g.Head.Parent = path.Base(parent)
		}
	}
	return &g.Decoder
}

// geminiProject returns the project whose logs are kept in a folder, or "".
func geminiProject(folder string) string {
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

type gemini struct {
	dialogue
	// done has what was emitted, since a message is written again as it grows.
	done map[string]bool
	// repeating means that the end of the conversation is being written again, after its summary.
	repeating bool
}

func (*gemini) mayBill(line string) bool {
	return strings.Contains(line, `kens"`) || strings.Contains(line[:min(len(line), 200)], "<state_snapshot>")
}

// first reports whether something is new.
func (g *gemini) first(kind, id string) bool {
	was := g.done[kind+id]
	g.done[kind+id] = true
	return !was || id == ""
}

func (g *gemini) decode(line *fastjson.Value) {
	if id := str(line, "sessionId"); id != "" && g.Head.ID == "" {
		g.Head.ID, g.Head.Dir, g.Head.Start = id, g.at.Dir, g.stamp(&g.at.Time, peek(line, "startTime"))
		g.Head.Subagent = g.Head.Parent != ""
		if g.Head.Subagent {
			g.at.Thread = id
		}
	}
	// What a patch removes from the conversation has happened and was paid for all the same.
	g.repeating = g.repeating && !line.Exists("$patch")
	for _, message := range append(line.GetArray("messages"), line.GetArray("$set", "messages")...) {
		g.message(message)
	}
	g.message(line)
}

func (g *gemini) message(m *fastjson.Value) {
	id, kind, tokens := peek(m, "id"), peek(m, "type"), m.Get("tokens")
	if kind != "user" && kind != "gemini" {
		return
	}
	g.stamp(&g.at.Time, peek(m, "timestamp"))
	if tokens.Exists("input") && g.first("request", id) {
		cached := min(count(tokens, "cached"), count(tokens, "input"))
		g.repeating = false
		g.bill(id+g.at.Time.String(), peek(m, "model"), Request{Tokens: Tokens{
			Input: count(tokens, "input") - cached + count(tokens, "tool"), CacheRead: cached, Output: count(tokens, "output") + count(tokens, "thoughts"),
		}})
	}
	if said, size := content(m.Get("content")); size > 0 && !g.repeating && g.first("text", id) {
		switch {
		case kind == "gemini":
			g.say(Replied, said, size)
		case strings.Contains(said, "<state_snapshot>"):
			g.say(Compacted, "", 0)
			g.say(Prompted, "", size)
			g.repeating = !g.document
		default:
			g.say(Prompted, GeminiUserText(said), size)
		}
	}
	for _, call := range m.GetArray("toolCalls") {
		if status := peek(call, "status"); g.detail > Speech && text.Listed("success error cancelled", status) && g.first("call", peek(call, "id")) {
			g.call(call, status)
		}
	}
}

// GeminiUserText returns what the user wrote in a prompt, which may be nothing.
func GeminiUserText(prompt string) string {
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

func (g *gemini) call(call *fastjson.Value, status string) {
	r := g.open(tool.Gemini, str(call, "id"), str(call, "name"), call.Get("args"))
	g.stamp(&r.Time, peek(call, "timestamp"))
	response, display := call.Get("result", "0", "functionResponse", "response"), call.Get("resultDisplay")
	shown := cmp.Or(str(response, "output"), str(response, "error"))
	r.Shown, r.Result.Output = len(shown), tool.GeminiText(shown)
	switch {
	case status == "cancelled":
		r.Outcome = Cancelled
		if strings.Contains(shown, "denied") {
			r.Outcome = Denied
		}
	case status == "error" && strings.Contains(shown, "This stands for its output."), status == "error" && strings.Contains(shown, "this stands for its result."):
		r.Result.ExitCode = numberAfter(shown, "the command ran and exited ") // the client calls any result that a hook replaced an error
	case status == "error":
		r.Outcome = Failed
		if text.HasAnyPrefix(shown, "Tool execution blocked", "Tool execution denied") {
			r.Outcome = Denied
		} else if strings.HasPrefix(shown, "params ") || strings.HasPrefix(shown, "params/") {
			r.Outcome = Rejected
		}
	case r.Call.Action == tool.Shell:
		r.Result = tool.GeminiOutput(shown)
	case r.Call.Action == tool.Read:
		_, part, more := strings.Cut(r.Result.Output, "--- FILE CONTENT (truncated) ---\n")
		r.Result = linesOf(cmp.Or(part, r.Result.Output), r.Call.Skip, more)
	case r.Call.Action == tool.Write && display.Exists("newContent"):
		r.Changes = []Change{{
			Path: disk.Clean(r.Call.Path), Created: display.GetBool("isNewFile"), Edits: []tool.Edit{{New: str(display, "newContent"), Whole: true}},
			Hunks: tool.Hunks(str(display, "fileDiff")), Before: func() (string, bool) { return str(display, "originalContent"), true },
		}}
	}
	g.close(r)
}
