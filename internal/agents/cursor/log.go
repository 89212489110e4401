package cursor

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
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
	c := &logDecoder{Conversation: transcript.Conversation{Decoder: transcript.Decoder{Detail: detail, Yield: yield}}}
	c.Format = c
	if strings.HasSuffix(file, ".txt") {
		c.PlainLine = c.plainLine
	}
	if info, err := (disk.OS{}).Stat(file); err == nil {
		c.Current.Time = info.ModTime().Truncate(time.Millisecond)
	}
	project, rest, _ := strings.Cut(file, logFolder)
	session, subagent, nested := strings.Cut(strings.TrimSuffix(rest, path.Ext(rest)), "/subagents/")
	c.id, c.Current.Dir = path.Base(session), projectOf(project)
	if nested {
		c.Current.Thread = subagent
	}
	return &c.Decoder
}

// projectOf returns the workspace whose transcripts are in a folder. That
// is named after it, with a dash for every separator and other sign.
func projectOf(folder string) string {
	trusted, _ := disk.ReadText(disk.OS{}, folder+"/.workspace-trusted", 64<<10)
	if dir := gjson.Get(trusted, "workspacePath").Str; disk.IsAbs(dir) {
		return disk.Clean(dir)
	}
	slug := slugOf(path.Base(folder))
	if drive, rest, ok := strings.Cut(slug, "-"); ok && len(drive) == 1 && disk.IsDir(disk.OS{}, drive+":/") {
		return disk.Clean(unslug(drive+":", rest))
	}
	return unslug("", slug)
}

func slugOf(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }), "-")
}

// unslug follows a slug down from dir as far as there are such folders, and takes the rest for the name of one that is gone.
func unslug(dir, slug string) string {
	best := dir + "/" + slug
	entries, _ := disk.OS{}.ReadDir(dir + "/")
	for _, entry := range entries {
		name := slugOf(entry.Name())
		rest, ok := strings.CutPrefix(slug+"-", name+"-")
		if !ok || name == "" || !disk.IsDir(disk.OS{}, dir+"/"+entry.Name()) {
			continue
		}
		found := dir + "/" + entry.Name()
		if rest != "" {
			found = unslug(found, strings.TrimSuffix(rest, "-"))
		}
		if disk.IsDir(disk.OS{}, found) {
			return found
		}
		best = found
	}
	return best
}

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
	c.text(field.Peek(line, "role"), said)
	for _, block := range line.GetArray("message", "content") {
		if field.Peek(block, "type") == "tool_use" {
			c.call(field.String(block, "name"), block.Get("input"))
		}
	}
}

// tick moves the time on, so that records keep their order.
func (c *logDecoder) tick() {
	c.Current.Time = c.Current.Time.Add(time.Millisecond)
	if c.Head.ID == "" {
		c.Head = transcript.Head{ID: c.id, Dir: c.Current.Dir, Start: c.Current.Time, Subagent: c.Current.Thread != ""}
	}
}

func (c *logDecoder) text(role, said string) {
	switch size := len(said); role {
	case "user":
		if when, ok := between(said, "timestamp"); ok {
			c.setTime(when)
		}
		query, ok := between(said, "user_query")
		if !ok && !strings.HasPrefix(strings.TrimSpace(said), "<") {
			query = strings.TrimSpace(said)
		}
		c.tick()
		c.EmitText(transcript.Prompted, query, size)
	case "assistant":
		c.tick()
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

func (c *logDecoder) call(name string, input *fastjson.Value) {
	c.tick()
	c.calls++
	r := c.BeginCall(Translate, c.id+c.Current.Thread+strconv.Itoa(c.calls), name, input)
	r.NoResult = true
	c.EmitCall(r)
}

// plainLine reads the older form, in which each part begins with a line such as "user:" or "[Tool call] Shell".
func (c *logDecoder) plainLine(line string) {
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
	switch name, isCall := strings.CutPrefix(c.heading, "[Tool call] "); {
	case c.heading == "user:":
		c.text("user", body)
	case c.heading == "assistant:" || c.heading == "A:":
		c.text("assistant", body)
	case isCall: // each input is "  name: value", and a value may run over lines
		var arena fastjson.Arena
		input, key := arena.NewObject(), ""
		var value strings.Builder
		for line := range strings.Lines(body + "  end: \n") {
			next, start, ok := strings.Cut(line, ": ")
			if next, reindentedHunks := strings.CutPrefix(next, "  "); ok && reindentedHunks && text.Listed(plainInputNames, next) {
				input.Set(key, arena.NewString(strings.TrimRight(value.String(), "\n")))
				value.Reset()
				key, line = next, start
			}
			value.WriteString(line)
		}
		c.call(name, input)
	}
	c.heading = ""
	c.lines.Reset()
}

const plainInputNames = "end command description working_directory path file_path target_file target_directory pattern glob glob_pattern output_mode " +
	"offset limit head_limit contents old_string new_string replace_all block_until_ms required_permissions is_background query"

// between returns the text inside the first such tag, and whether there is one.
func between(s, tag string) (string, bool) {
	_, inside, ok := strings.Cut(s, "<"+tag+">")
	inside, _, _ = strings.Cut(inside, "</"+tag+">")
	return strings.TrimSpace(inside), ok
}
