package installer

import (
	_ "embed" // for the skill
	"fmt"
	"strings"

	"enforce/hooks/agent"
	"enforce/internal/agents"
	"enforce/internal/disk"
)

//go:embed skill.md
var skillText string

// skillMark starts the last line, by which a skill is known to be ours and unchanged. The first has to be the front matter's.
const skillMark = "<!-- enforce skill, format "

const skillFormat = "1"

func sealSkill(body string) string {
	return body + skillMark + skillFormat + ", checksum " + agent.Checksum(body) + " -->\n"
}

// Skill returns the skill that teaches an agent the verbs.
func Skill() string { return sealSkill(lineFeeds(skillText) + "\n") }

// SkillPath returns where the default agent looks for the skill in the scope.
func (t Target) SkillPath() string {
	t.Agent = agents.Default()
	return disk.Parent(t.SettingsPath()) + "/" + t.Agent.Install.SkillsFolder + "/" + agent.SkillFile
}

// PlanAddSkill plans the skill's install or upgrade. It takes force to replace one that was edited.
func (t Target) PlanAddSkill(force bool) (*Change, error) { return t.setSkill([]byte(Skill()), force) }

// PlanRemoveSkill plans its removal, and likewise.
func (t Target) PlanRemoveSkill(force bool) (*Change, error) { return t.setSkill(nil, force) }

func (t Target) setSkill(wanted []byte, force bool) (*Change, error) {
	c, err := t.open(t.SkillPath())
	if err != nil {
		return nil, err
	}
	have, err := disk.Decode(string(c.Before))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", c.Name, err)
	}
	have = strings.TrimSpace(lineFeeds(have)) + "\n"
	body, seal, ours := strings.Cut(have, skillMark)
	switch {
	case c.Before == nil:
	case !ours && wanted == nil:
		return c, nil
	case !ours:
		return nil, fmt.Errorf("%s was not written by enforce, so it was not changed; rename its folder and run the command again", c.Name)
	case !strings.HasPrefix(seal, skillFormat+",") && !force:
		return nil, fmt.Errorf("%s is from a newer enforce, so it was not changed; upgrade this one, or pass --force", c.Name)
	case have != sealSkill(body) && !force:
		return nil, fmt.Errorf("%s has been edited, so it was not changed; with --force it is backed up first", c.Name)
	case have == string(wanted) && strings.HasPrefix(string(c.Before), "---"): // only its line ends can differ
		return c, nil
	}
	c.After = wanted
	return c, nil
}
