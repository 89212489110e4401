package timeline

import (
	"slices"
	"strings"

	"enforce/internal/transcript"
)

// TurnCounter counts the user's prompts in the main conversation. The zero value is ready to use.
type TurnCounter struct {
	Turns int
	// remarks has what the user typed during this turn, each until the client has logged it again as a queued prompt.
	remarks []string
}

// Add takes the next record, and reports whether it is a new message to the agent or to a subagent.
func (c *TurnCounter) Add(r *transcript.Record) bool {
	if r.Kind == transcript.Remarked {
		c.remarks = append(c.remarks, r.Text)
		return true
	}
	if r.Kind != transcript.Prompted || strings.TrimSpace(r.Text) == "" {
		return false
	}
	if i := slices.Index(c.remarks, r.Text); i >= 0 && r.Queued {
		c.remarks = slices.Delete(c.remarks, i, i+1)
		return false
	}
	if r.Thread == "" {
		c.Turns++
		c.remarks = nil
	}
	return true
}
