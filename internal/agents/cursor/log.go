package cursor

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"enforce/internal/disk"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/internal/transcript/field"
)

const logFolder = "/agent-transcripts/"

// listLogs lists Cursor's transcripts. Of one that is there in both forms, it lists the newer.
func listLogs(_ func(string) string, home string) []string {
	var logs []string
	for _, log := range transcript.LogsOfProjects(home+"/.cursor/projects", strings.Trim(logFolder, "/"), ".jsonl", ".txt") {
		stem, old := strings.CutSuffix(log, ".txt")
		if !old || !disk.Exists(disk.OS{}, stem+".jsonl") && !disk.Exists(disk.OS{}, stem+"/"+path.Base(stem)+".jsonl") {
			logs = append(logs, log)
		}
	}
	return logs
}

// NewDecoder returns a decoder for a transcript, which has no results and no usage.
// Only a prompt may have a time; without one, the file's own stands in.
func NewDecoder(file string, detail transcript.Detail, yield func(*transcript.Record) bool) *transcript.Decoder {
	c := &logDecoder{Conversation: transcript.NewConversation(detail, yield)}
	c.Format = c
	if strings.HasSuffix(file, ".txt") {
		c.PlainLine = c.decodePlainLine
	}
	if info, err := (disk.OS{}).Stat(file); err == nil {
		c.Current.Time = info.ModTime().Truncate(time.Millisecond)
	}
	project, rest, _ := strings.Cut(file, logFolder)
	session, subagent, nested := strings.Cut(strings.TrimSuffix(rest, path.Ext(rest)), "/subagents/")
	c.id = path.Base(session)
	c.Current.Dir = projectOf(project)
	if nested {
		c.Current.Thread = subagent
	}
	return &c.Decoder
}

// logDecoder implements [transcript.Format].
type logDecoder struct {
	transcript.Conversation
	id    string
	calls int
	// These hold the part of a plain transcript that is being read: its heading, and its lines so far.
	heading string
	lines   strings.Builder
}

func (*logDecoder) MayHoldUsage(string) bool { return false }

func (c *logDecoder) Decode(line *fastjson.Value) {
	said, _ := field.Content(line.Get("message", "content"))
	c.emitMessage(field.Peek(line, "role"), said)
	for _, block := range line.GetArray("message", "content") {
		if field.Peek(block, "type") == "tool_use" {
			c.emitToolUse(field.String(block, "name"), block.Get("input"))
		}
	}
}

// advanceTime moves the time on, so that records keep their order.
func (c *logDecoder) advanceTime() {
	c.Current.Time = c.Current.Time.Add(time.Millisecond)
	if c.Head.ID == "" {
		c.Head = transcript.Head{ID: c.id, Dir: c.Current.Dir, Start: c.Current.Time, Subagent: c.Current.Thread != ""}
	}
}

func (c *logDecoder) emitMessage(role, said string) {
	size := len(said)
	switch role {
	case "user":
		if when, ok := insideTag(said, "timestamp"); ok {
			c.setTime(when)
		}
		query, ok := insideTag(said, "user_query")
		if !ok && !strings.HasPrefix(strings.TrimSpace(said), "<") {
			query = strings.TrimSpace(said)
		}
		c.advanceTime()
		c.EmitText(transcript.Prompted, query, size)
	case "assistant":
		c.advanceTime()
		if strings.TrimSpace(strings.ReplaceAll(said, "[REDACTED]", "")) != "" { // which stands for its thinking
			c.EmitText(transcript.Replied, strings.TrimSpace(strings.TrimSuffix(said, "[REDACTED]")), size)
		}
	}
}

// setTime reads "Tuesday, Sep 8, 2026, 4:08 PM (UTC+5:30)".
func (c *logDecoder) setTime(when string) {
	when, zone, _ := strings.Cut(strings.ReplaceAll(when, "\u202f", " "), " (UTC")
	t, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", when)
	hours, minutes, _ := strings.Cut(strings.TrimSuffix(zone, ")"), ":")
	offset, _ := time.ParseDuration(hours + "h" + cmp.Or(minutes, "0") + "m") // PlainLine UTC has none
	// Two prompts can fall in one minute.
	t = t.Add(-offset)
	if err == nil && (c.Head.ID == "" || c.Current.Time.Sub(t).Abs() >= time.Minute) {
		c.Current.Time = t
	}
}

func (c *logDecoder) emitToolUse(name string, input *fastjson.Value) {
	c.advanceTime()
	c.calls++
	r := c.BeginCall(Translate, c.id+c.Current.Thread+strconv.Itoa(c.calls), name, input)
	r.NoResult = true
	c.EmitCall(r)
}

// decodePlainLine reads the older form, in which each part begins with a line such as "user:" or "[Tool call] Shell".
func (c *logDecoder) decodePlainLine(line string) {
	heading := strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), " \r\n")
	if text.Listed("user: assistant: A:", heading) || text.HasAnyPrefix(heading, "[Tool call] ", "[Tool result]", "[Thinking]") {
		c.Flush()
		c.heading = strings.Clone(heading)
	} else {
		c.lines.WriteString(strings.TrimRight(line, "\r\n") + "\n")
	}
}

func (c *logDecoder) Flush() {
	body := c.lines.String()
	name, isCall := strings.CutPrefix(c.heading, "[Tool call] ")
	switch {
	case c.heading == "user:":
		c.emitMessage("user", body)
	case c.heading == "assistant:" || c.heading == "A:":
		c.emitMessage("assistant", body)
	case isCall: // each input is "  name: value", and a value may run over lines
		var arena fastjson.Arena
		input := arena.NewObject()
		key := ""
		var value strings.Builder
		for line := range strings.Lines(body + "  end: \n") {
			next, start, ok := strings.Cut(line, ": ")
			next, indented := strings.CutPrefix(next, "  ")
			if ok && indented && text.Listed(plainInputNames, next) {
				input.Set(key, arena.NewString(strings.TrimRight(value.String(), "\n")))
				value.Reset()
				key = next
				line = start
			}
			value.WriteString(line)
		}
		c.emitToolUse(name, input)
	}
	c.heading = ""
	c.lines.Reset()
}

const plainInputNames = "end command description working_directory path file_path target_file target_directory pattern glob " +
	"glob_pattern output_mode offset limit head_limit contents old_string new_string replace_all " +
	"block_until_ms required_permissions is_background query"

// insideTag returns the text inside the first such tag, and whether there is one.
func insideTag(s, tag string) (string, bool) {
	_, inside, ok := strings.Cut(s, "<"+tag+">")
	inside, _, _ = strings.Cut(inside, "</"+tag+">")
	return strings.TrimSpace(inside), ok
}
