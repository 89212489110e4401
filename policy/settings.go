package policy

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/peterbourgon/ff/v3"

	"enforce/internal/disk"
	"enforce/internal/text"
)

// ConfigHeader begins a config file that enforce writes.
const ConfigHeader = "# enforce config, format 1\n"

// Variable returns a key's name in the environment.
func Variable(key string) string {
	return "ENFORCE_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
}

// readSettings applies, in rising order: the user's config, the project's, the
// user's own choices for this project, and the environment.
func (p *Project) readSettings(getenv func(string) string) {
	p.readConfig(p.User.Config, true)
	p.readConfig(p.Policy, false)
	p.readConfig(p.StateDir, true)
	for _, s := range p.Config.settings() {
		name := Variable(s.key)
		value := strings.TrimSpace(getenv(name))
		if value == "" {
			continue
		}
		if err := p.Config.set(s.key, value, name, true); err != nil {
			p.Problems = append(p.Problems, fmt.Errorf("%s=%s is skipped: %w", name, value, err))
		}
	}
}

func (p *Project) readConfig(folder string, fromUser bool) {
	if folder == "" {
		return
	}
	file := folder + "/" + ConfigFile
	n := 0
	for line := range strings.Lines(p.read(file)) {
		n++
		if p.skipped != "" && strings.Contains(line, p.skipped) {
			continue
		}
		// One line at a time, so that a bad one has a number and the rest hold.
		err := ff.PlainParser(strings.NewReader(strings.ReplaceAll(line, "\t", " ")), func(key, value string) error {
			switch {
			case strings.ContainsAny(key, "=:") || strings.HasPrefix(value, "="):
				return errors.New(`write "key value", with only a space between`)
			case key == "task" && folder == p.StateDir:
				return p.readTaskLine(value)
			}
			return p.Config.set(key, value, p.Short(file), fromUser)
		})
		if err != nil {
			p.Problems = append(p.Problems, fmt.Errorf("%s:%d: %q is skipped: %w", p.Short(file), n, text.Line(line, 200), err))
		}
	}
}

// ConfigWithoutMarkedLines returns base with the user's own settings: those on a line that has the mark are left out.
func (p *Project) ConfigWithoutMarkedLines(base Config, mark string, getenv func(string) string) Config {
	own := Project{Worktree: p.Worktree, User: p.User, StateDir: p.StateDir, Config: base, files: p.files, skipped: mark}
	own.readSettings(getenv)
	return own.Config
}

// SaveMode records the user's mode for this project.
func (p *Project) SaveMode(mode Mode) error { return p.saveChoice(modeKey, string(mode)) }

// saveChoice sets one line of the user's own config for this project, or with no value removes it.
// The file is apart from the state database, which may be rebuilt.
func (p *Project) saveChoice(key, value string) error {
	if err := p.makeStateDir(); err != nil {
		return err
	}
	file := p.StateDir + "/" + ConfigFile
	before, err := disk.ReadText(p.files, file, MaxFileSize)
	if disk.Missing(err) {
		before = ConfigHeader
	} else if err != nil {
		return err
	}
	var after strings.Builder
	for line := range strings.Lines(before) {
		if !strings.HasPrefix(strings.Join(strings.Fields(line), " ")+" ", key+" ") {
			after.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	if value != "" {
		after.WriteString(key + " " + value + "\n")
	}
	return disk.ReplaceWithBackup(file, []byte(after.String()))
}

func (p *Project) makeStateDir() error {
	if p.StateDir == "" {
		return ErrNoHome
	}
	return os.MkdirAll(p.StateDir, 0o700)
}
