package policy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"enforce/internal/disk"
)

// TaskFormat is the version of a task's file.
const TaskFormat = 1

// Task is a policy for one piece of work in one checkout.
//
// It has a file of its own in the state folder. A line in the config beside it says
// until when it holds, so that a hook opens no further file unless it does.
type Task struct {
	Format  int       `json:"format"`
	Text    string    `json:"task"`
	Expires time.Time `json:"expires"`
	// ReadFirst has paths from the root. They never need a reason.
	ReadFirst []string `json:"read_first"`
	// NeedsReason has rules in gitignore's syntax.
	NeedsReason []string `json:"needs_reason"`
}

// TaskFile returns where this checkout's task is kept.
func (p *Project) TaskFile() string { return p.StateDir + "/task-" + Key(p.Root) + ".json" }

// taskKey begins this checkout's line in the config. Each worktree has a task of its own.
func (p *Project) taskKey() string { return "task " + Key(p.Root) }

// readTaskLine reads a line "task CHECKOUT SECONDS" of the config.
func (p *Project) readTaskLine(value string) error {
	seconds, ours := strings.CutPrefix("task "+value, p.taskKey()+" ")
	if !ours {
		return nil
	}
	until, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil {
		p.TaskExpires = time.Unix(0, 0) // over, yet there to be cleared
		return errors.New("`enforce firewall` writes this line")
	}
	p.TaskExpires = time.Unix(until, 0)
	return nil
}

// Task returns the task that holds at the given time, or nil.
func (p *Project) Task(now time.Time) (*Task, error) {
	if !now.Before(p.TaskExpires) {
		return nil, nil
	}
	stored, err := disk.ReadText(p.files, p.TaskFile(), MaxFileSize)
	format := gjson.Get(stored, "format").Int()
	switch {
	case err != nil:
	case format > TaskFormat:
		err = fmt.Errorf("%s has format %d, from a newer enforce", p.TaskFile(), format)
	case format < 1 || !gjson.Valid(stored):
		err = fmt.Errorf("%s is damaged", p.TaskFile())
	}
	if err != nil {
		return nil, fmt.Errorf("read the task: %w; set it again, or run `enforce firewall --clear`", err)
	}
	list := func(key string) []string {
		items := []string{}
		for _, item := range gjson.Get(stored, key).Array() {
			items = append(items, item.Str)
		}
		return items
	}
	return &Task{TaskFormat, gjson.Get(stored, "task").Str, p.TaskExpires, list("read_first"), list("needs_reason")}, nil
}

// SaveTask puts an encoded [Task] in force. The one before it is kept as a backup.
func (p *Project) SaveTask(encoded []byte, expires time.Time) error {
	if err := p.makeStateDir(); err != nil {
		return err
	}
	if err := disk.ReplaceWithBackup(p.TaskFile(), encoded); err != nil {
		return err
	}
	return p.saveChoice(p.taskKey(), strconv.FormatInt(expires.Unix(), 10))
}

// ClearTask ends this checkout's task. Its file stays, and becomes the backup when the next task is saved.
func (p *Project) ClearTask() error { return p.saveChoice(p.taskKey(), "") }

// RuleNeedingReason returns the rule by which a file, given from the root, needs a reason.
func (t *Task) RuleNeedingReason(rel string, foldCase bool) (Rule, bool) {
	for _, first := range t.ReadFirst {
		if _, inside := disk.Rel("/"+first, "/"+rel); inside {
			return Rule{}, false
		}
	}
	return Rules{{Text: strings.Join(t.NeedsReason, "\n")}}.Covers(Query{Path: rel, FoldCase: foldCase})
}
