package hooklog

import (
	"cmp"

	"enforce/internal/privacy"
)

// DecisionCount counts the decisions of one kind.
type DecisionCount struct {
	Check   privacy.Text `json:"check"`
	Action  privacy.Text `json:"action"`
	Count   int          `json:"count"`
	KeptOut int          `json:"bytes_kept_out"`
}

// Name says what the check did.
func (c DecisionCount) Name() privacy.Text {
	names := map[privacy.Text]privacy.Text{
		"firewall deny":         "reads of noise or private files denied",
		"loops deny":            "retries denied",
		"loops advise":          "loops pointed out",
		"reads cut":             "large reads cut",
		"reads deny":            "blind overwrites denied",
		"shield replace":        "long logs summarised",
		"output replace":        "other long output cut",
		"hidden advise":         "hidden or cut-off failures pointed out",
		"private-lines replace": "results cleared of private lines",
		"private-lines advise":  "leaks of private lines reported",
		"compaction advise":     "snapshots restored after compaction",
		"pressure notify":       "notices of a large or cold context",
		"pressure advise":       "budget warnings",
		"tamper ask":            "changes to the policy referred to you",
		"task deny":             "calls outside the task that needed a reason",
		"read-only deny":        "changes denied in read-only mode",
	}
	return cmp.Or(names[c.Check+" "+c.Action], (c.Check + " " + c.Action).Line(60))
}
