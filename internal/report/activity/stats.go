// Package activity reports when agents and their users worked, and which files and tools the agents used.
package activity

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/timeline"
	"enforce/internal/transcript"
)

// Hours is a length of time. In JSON it is a number of hours.
type Hours time.Duration

// Number rounds it to a thousandth of an hour.
func (h Hours) Number() float64 { return math.Round(time.Duration(h).Hours()*1000) / 1000 }

// MarshalJSON implements [json.Marshaler].
func (h Hours) MarshalJSON() ([]byte, error) { return json.Marshal(h.Number()) }

// WorkTime is the time that went into a day, a project, or both.
type WorkTime struct {
	Day     privacy.Text `json:"day,omitempty"`
	Project privacy.Text `json:"project,omitempty"`
	// Active is the time in which you or an agent did something, and Human the part of it in which you were there.
	Active   Hours `json:"active_hours"`
	Human    Hours `json:"human_hours"`
	Prompts  int   `json:"prompts"`
	Sessions int   `json:"sessions"`
}

// Stats is the time that was worked. A minute counts once in each figure, however many sessions ran in it.
type Stats struct {
	IdleMinutes float64 `json:"idle_minutes"`
	// Rows has one for each day and project.
	Rows     []WorkTime `json:"rows"`
	Days     []WorkTime `json:"days"`
	Projects []WorkTime `json:"projects"`
	Totals   WorkTime   `json:"totals"`
	report.Footer
}

// activityMark is a moment at which a session logged something, in Unix milliseconds.
type activityMark struct {
	at      int64
	session int32
	// prompt means that the user spoke, and scripted that a script did.
	prompt, scripted bool
}

// interval is a span of time, in Unix milliseconds.
type interval struct{ from, to int64 }

// activeIntervals is a project's time, or that of several.
type activeIntervals struct {
	marks         []activityMark
	active, human []interval
}

// NewStats adds up the time between records that are no further apart than idle.
func NewStats(q report.Query, idle time.Duration) Stats {
	wider := q
	if !q.Since.IsZero() { // work that was going on when the span began
		wider.Since = q.Since.Add(-idle)
	}
	sessions := wider.Sessions()
	sheets := map[privacy.Text]*activeIntervals{}
	projectOf := report.ProjectNamer(q)
	for i, encoded := range session.GatherNumbers(q.History, "stats", sessions, encodeActivity) {
		sheet := collect.At(sheets, projectOf(sessions[i]))
		at := int64(0)
		for _, n := range encoded {
			at += n >> flagBits
			sheet.marks = append(sheet.marks, activityMark{at, int32(i), n&userPromptFlag != 0, n&scriptedPromptFlag != 0})
		}
	}
	s := Stats{IdleMinutes: idle.Minutes(), Rows: []WorkTime{}, Projects: []WorkTime{}}
	s.Footer = report.NewFooter(report.NextIfEmpty(q), sessions...)
	var all activeIntervals
	for project, sheet := range sheets {
		sheet.findIntervals(idle.Milliseconds())
		all.marks = append(all.marks, sheet.marks...)
		all.active = append(all.active, sheet.active...)
		all.human = append(all.human, sheet.human...)
		if days, total := sheet.byDay(q.Since, project); len(days) > 0 {
			s.Rows = append(s.Rows, days...)
			s.Projects = append(s.Projects, total)
		}
	}
	s.Days, s.Totals = all.byDay(q.Since, "")
	slices.SortFunc(s.Rows, func(a, b WorkTime) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Project, b.Project))
	})
	slices.SortFunc(s.Projects, func(a, b WorkTime) int {
		return cmp.Or(cmp.Compare(b.Active, a.Active), cmp.Compare(a.Project, b.Project))
	})
	if len(s.Rows) > 0 {
		s.Next = "see what those days cost with `enforce usage" + report.ScopeFlag(q) + " --since " + s.Days[0].Day
		if len(q.Agents) > 0 {
			s.Next += " --agent " + privacy.Join(q.Agents, ",")
		}
		s.Next += "`"
	}
	return s
}

// The low bits of an encoded mark. The others are the milliseconds since the mark before.
const (
	userPromptFlag     = 1
	scriptedPromptFlag = 2
	flagBits           = 2
)

// encodeActivity returns a session's marks as numbers, which the cache stores compactly.
func encodeActivity(s *session.Session) []int64 {
	var encoded []int64
	var last int64
	var turns timeline.TurnCounter
	for r := range s.Records(transcript.Speech) {
		prompt := turns.Add(r) && r.Thread == ""
		at := r.Time.UnixMilli()
		if at <= 0 || at == last && !prompt {
			continue
		}
		n := (at - last) << flagBits
		if prompt && r.Scripted {
			n |= scriptedPromptFlag
		} else if prompt {
			n |= userPromptFlag
		}
		encoded = append(encoded, n)
		last = at
	}
	return encoded
}

// findIntervals finds the intervals. Before a prompt, the user was there since the first of these that is
// close enough: their last prompt, the session's last record, or any other's.
func (t *activeIntervals) findIntervals(idle int64) {
	slices.SortFunc(t.marks, func(a, b activityMark) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Or(collect.TrueFirst(a.prompt, b.prompt), cmp.Compare(a.session, b.session))
	})
	t.marks = slices.CompactFunc(t.marks, func(a, b activityMark) bool { return a.at == b.at && a.prompt == b.prompt }) // a fork's copies
	var last, lastPrompt int64
	lastIn := map[int32]int64{}
	for _, m := range t.marks {
		from := lastIn[m.session]
		if m.prompt {
			if m.at-lastPrompt <= idle {
				from = lastPrompt
			} else if m.at-from > idle {
				from = last
			}
			lastPrompt = m.at
			if m.at-from <= idle {
				t.human = append(t.human, interval{from, m.at})
			}
		}
		if m.at-from <= idle && !m.scripted {
			t.active = extend(t.active, interval{from, m.at})
		}
		last = m.at
		lastIn[m.session] = m.at
	}
}

// extend adds an interval that ends no earlier than the last, and joins the two if they touch.
func extend(intervals []interval, next interval) []interval {
	if n := len(intervals) - 1; n >= 0 && next.from <= intervals[n].to {
		intervals[n] = interval{min(intervals[n].from, next.from), next.to}
		return intervals
	}
	return append(intervals, next)
}

// byDay shares out what came from a time on among the days of the local time zone.
func (t *activeIntervals) byDay(since time.Time, project privacy.Text) ([]WorkTime, WorkTime) {
	days := map[privacy.Text]*WorkTime{}
	total := WorkTime{Project: project}
	var today *WorkTime
	var span interval
	dayOf := func(at int64) *WorkTime {
		if at < span.from || at >= span.to {
			y, m, d := time.UnixMilli(at).Date()
			name := privacy.Time(time.UnixMilli(at), time.DateOnly)
			today = collect.At(days, name)
			span = interval{at, time.Date(y, m, d+1, 0, 0, 0, 0, time.Local).UnixMilli()}
			for span.to <= at || time.UnixMilli(span.to).Day() == d { // where the clocks skip midnight
				span.to += time.Hour.Milliseconds()
			}
			today.Day, today.Project = name, project
		}
		return today
	}
	add := func(intervals []interval, field func(*WorkTime) *Hours) {
		slices.SortFunc(intervals, func(a, b interval) int { return cmp.Compare(a.from, b.from) })
		at := since.UnixMilli()
		for _, s := range intervals {
			for at = max(at, s.from); at < s.to; at = min(s.to, span.to) {
				day := dayOf(at)
				part := Hours(time.Duration(min(s.to, span.to)-at) * time.Millisecond)
				*field(day) += part
				*field(&total) += part
			}
		}
	}
	add(t.active, func(w *WorkTime) *Hours { return &w.Active })
	add(t.human, func(w *WorkTime) *Hours { return &w.Human })
	counted := map[int32]*WorkTime{} // the last day on which each session was active
	for _, p := range t.marks {
		if p.at < since.UnixMilli() {
			continue
		}
		day := dayOf(p.at)
		if p.prompt {
			day.Prompts++
			total.Prompts++
		}
		if counted[p.session] != day {
			counted[p.session] = day
			day.Sessions++
		}
	}
	total.Sessions = len(counted)
	return collect.Sorted(days, func(_, _ *WorkTime) int { return 0 }), total
}
