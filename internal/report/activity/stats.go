package activity

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/history"
	"enforce/internal/privacy"
	"enforce/internal/report"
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

// activityMark is a sign of life in a session, at a time in Unix milliseconds.
type activityMark struct {
	at      int64
	session int32
	// prompt means that the user spoke, and scripted that a script did.
	prompt, scripted bool
}

// interval is a span of time, in Unix milliseconds.
type interval struct{ from, to int64 }

// timesheet is a project's time, or that of several.
type timesheet struct {
	marks         []activityMark
	active, human []interval
}

// NewStats adds up the time between signs of life that are no further apart than idle.
func NewStats(q report.Query, idle time.Duration) Stats {
	wider := q
	if !q.Since.IsZero() { // work that was going on when the span began
		wider.Since = q.Since.Add(-idle)
	}
	sessions := wider.Sessions()
	sheets := map[privacy.Text]*timesheet{}
	projectOf := report.ProjectNamer(q)
	for i, signs := range history.GatherNumbers(q.History, "stats", sessions, encodeActivity) {
		sheet := collect.At(sheets, projectOf(sessions[i]))
		at := int64(0)
		for _, sign := range signs {
			at += sign >> 2
			sheet.marks = append(sheet.marks, activityMark{at, int32(i), sign&1 != 0, sign&2 != 0})
		}
	}
	s := Stats{IdleMinutes: idle.Minutes(), Rows: []WorkTime{}, Projects: []WorkTime{}, Footer: report.NewFooter(report.NextIfEmpty(q), sessions...)}
	var all timesheet
	for project, sheet := range sheets {
		sheet.findIntervals(idle.Milliseconds())
		all = timesheet{append(all.marks, sheet.marks...), append(all.active, sheet.active...), append(all.human, sheet.human...)}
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

// encodeActivity returns each as four times the milliseconds since the one before, plus 1 for the user's words or 2 for a script's.
func encodeActivity(s *history.Session) []int64 {
	var signs []int64
	var last int64
	var turns timeline.TurnCounter
	for r := range s.Records(transcript.Speech) {
		prompt := turns.Add(r) && r.Thread == ""
		if at := r.Time.UnixMilli(); at > 0 && (prompt || at != last) {
			signs = append(signs, (at-last)<<2+int64(collect.Rank(prompt))<<collect.Rank(r.Scripted))
			last = at
		}
	}
	return signs
}

// findIntervals finds the stretches. Before a prompt, the user was there since the first of these that is
// close enough: their last prompt, the session's last sign of life, or any other's.
func (t *timesheet) findIntervals(idle int64) {
	slices.SortFunc(t.marks, func(a, b activityMark) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Or(collect.Rank(b.prompt)-collect.Rank(a.prompt), cmp.Compare(a.session, b.session))
	})
	t.marks = slices.CompactFunc(t.marks, func(a, b activityMark) bool { return a.at == b.at && a.prompt == b.prompt }) // a fork's copies
	var last, lastPrompt int64
	lastIn := map[int32]int64{}
	for _, p := range t.marks {
		from := lastIn[p.session]
		if p.prompt {
			if p.at-lastPrompt <= idle {
				from = lastPrompt
			} else if p.at-from > idle {
				from = last
			}
			lastPrompt = p.at
			if p.at-from <= idle {
				t.human = append(t.human, interval{from, p.at})
			}
		}
		if p.at-from <= idle && !p.scripted {
			t.active = extend(t.active, interval{from, p.at})
		}
		last, lastIn[p.session] = p.at, p.at
	}
}

// extend adds a stretch that ends no earlier than the last, and joins the two if they touch.
func extend(stretches []interval, next interval) []interval {
	if n := len(stretches) - 1; n >= 0 && next.from <= stretches[n].to {
		stretches[n] = interval{min(stretches[n].from, next.from), next.to}
		return stretches
	}
	return append(stretches, next)
}

// byDay shares out what came from a time on among the days of the local time zone.
func (t *timesheet) byDay(since time.Time, project privacy.Text) ([]WorkTime, WorkTime) {
	days := map[privacy.Text]*WorkTime{}
	total := WorkTime{Project: project}
	var today *WorkTime
	var span interval
	on := func(at int64) *WorkTime {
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
	add := func(stretches []interval, field func(*WorkTime) *Hours) {
		slices.SortFunc(stretches, func(a, b interval) int { return cmp.Compare(a.from, b.from) })
		at := since.UnixMilli()
		for _, s := range stretches {
			for at = max(at, s.from); at < s.to; at = min(s.to, span.to) {
				day := on(at)
				part := Hours(time.Duration(min(s.to, span.to)-at) * time.Millisecond)
				*field(day), *field(&total) = *field(day)+part, *field(&total)+part
			}
		}
	}
	add(t.active, func(w *WorkTime) *Hours { return &w.Active })
	add(t.human, func(w *WorkTime) *Hours { return &w.Human })
	counted := map[int32]*WorkTime{} // the last day on which each session was
	for _, p := range t.marks {
		if p.at < since.UnixMilli() {
			continue
		}
		day := on(p.at)
		day.Prompts += collect.Rank(p.prompt)
		total.Prompts += collect.Rank(p.prompt)
		if counted[p.session] != day {
			counted[p.session] = day
			day.Sessions++
		}
	}
	total.Sessions = len(counted)
	return collect.Sorted(days, func(_, _ *WorkTime) int { return 0 }), total
}
