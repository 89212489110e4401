package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report/spend"
	"enforce/internal/session"
)

const (
	// maxColumns is how many days, weeks or months the chart has room for.
	maxColumns = 100
	// minDays keeps a short history from being drawn as one wide column.
	minDays = 7
	// maxShares is how many models or projects are named.
	maxShares = 5
)

type spendPage struct {
	spend.Overview
	// First and Last are days.
	First, Last privacy.Text
	// Unit is what a column stands for, and InTokens means that nothing has a price.
	Unit                          privacy.Text
	InTokens                      bool
	Chart                         chart
	Legend                        []legendEntry
	Periods                       []periodTotal
	ByCause                       []bar
	ByModel, ByProject, BySession []bar
}

type legendEntry struct {
	Name   privacy.Text
	Number int
}

// periodTotal is a day, a week or a month.
type periodTotal struct {
	Name, label privacy.Text
	spend.TokensAndCost
	ByAgent []spend.TokensAndCost
}

func (s *site) spend() pagedView {
	p := spendPage{Overview: s.spendOverview()}
	if p.Totals.Requests > 0 {
		p.InTokens = p.Totals.Cost.USD == 0
		p.draw()
		p.ByModel = p.shares(p.Models, func(name privacy.Text) privacy.Text { return name })
		p.ByCause = causeBars(p.Causes)
		if len(p.Projects) > 1 {
			p.ByProject = p.shares(p.Projects, folderNames(p.Projects))
		} else {
			p.BySession = p.costliest()
		}
	}
	return pagedView{title: "Spend", template: "spend", section: "index", pages: 1, data: onePage(&p), footer: p.Footer}
}

// amount is what the charts measure.
func (p *spendPage) amount(s spend.TokensAndCost) float64 {
	if p.InTokens {
		return float64(s.Total())
	}
	return s.Cost.USD
}

// Value writes the amount.
func (p *spendPage) Value(s spend.TokensAndCost) privacy.Text {
	if p.InTokens {
		return privacy.Tokens(s.Total())
	}
	return s.Cost.Text()
}

func (p *spendPage) draw() {
	agents := session.Agents()
	var days []privacy.Text
	for i, agent := range agents { // an agent has the same colour whichever others were used
		for _, day := range p.Days[agent.Name] {
			days = append(days, day.Key)
		}
		if p.Days[agent.Name] != nil {
			p.Legend = append(p.Legend, legendEntry{agent.Name, i})
		}
	}
	p.First = slices.Min(days)
	p.Last = slices.Max(days)
	c := timeAxisFor(date(p.First), date(p.Last))
	periods := map[time.Time]*periodTotal{}
	of := func(day time.Time) *periodTotal {
		start := c.start(day)
		if periods[start] == nil {
			periods[start] = &periodTotal{Name: privacy.Time(start, c.name), label: privacy.Time(start, c.label)}
			periods[start].ByAgent = make([]spend.TokensAndCost, len(agents))
		}
		return periods[start]
	}
	for _, agent := range p.Legend {
		for _, day := range p.Days[agent.Name] {
			in := of(date(day.Key))
			in.Sum(day)
			in.ByAgent[agent.Number].Sum(day)
		}
	}
	for _, day := range c.days {
		of(day)
	}
	starts := slices.SortedFunc(maps.Keys(periods), time.Time.Compare)
	var stacks []columnValues
	for _, start := range starts[max(len(starts)-maxColumns, 0):] {
		in := periods[start]
		column := columnValues{label: in.label, readout: in.Name + ": " + p.Value(in.TokensAndCost)}
		for i, spent := range in.ByAgent {
			column.values = append(column.values, p.amount(spent))
			if spent.Requests > 0 && len(p.Legend) > 1 {
				column.readout += " · " + agents[i].Name + " " + p.Value(spent)
			}
		}
		stacks = append(stacks, column)
		if in.Requests > 0 {
			p.Periods = append(p.Periods, *in)
		}
	}
	label := dollarLabel
	if p.InTokens {
		label = tokenLabel
	}
	p.Unit = c.unit
	p.Chart = columnChart("Spend by "+c.unit+". The table below has the same figures.", stacks, label)
}

// date reads the key of a day's usage. A log's year may be one that cannot be read back, which counts as the earliest.
func date(key privacy.Text) time.Time {
	day, _ := time.Parse(time.DateOnly, key.String())
	return day
}

// timeAxis divides time into the chart's columns.
type timeAxis struct {
	unit, name, label privacy.Text
	start             func(day time.Time) time.Time
	// days are those that are drawn even if nothing was spent.
	days []time.Time
}

func startOfMonth(day time.Time) time.Time { return day.AddDate(0, 0, 1-day.Day()) }

func startOfWeek(day time.Time) time.Time { return day.AddDate(0, 0, -int(day.Weekday()+6)%7) }

func timeAxisFor(first, last time.Time) timeAxis {
	c := timeAxis{unit: "month", name: "January 2006", label: "Jan 2006", start: startOfMonth}
	switch {
	case first.After(last.AddDate(0, 0, -maxColumns)):
		c = timeAxis{unit: "day", name: "Mon 2 Jan 2006", label: "2 Jan", start: func(day time.Time) time.Time { return day }}
	case first.After(last.AddDate(-1, -6, 0)):
		c = timeAxis{unit: "week", name: "Week of 2 Jan 2006", label: "2 Jan", start: startOfWeek}
	case !first.After(last.AddDate(0, 1-maxColumns, 0)): // as when a clock was wrong
		return c
	}
	for day := last; !day.Before(first) || len(c.days) < minDays; day = day.AddDate(0, 0, -1) {
		c.days = append(c.days, day)
	}
	return c
}

// shares has a bar for each of the first rows, and one for the rest.
func (p *spendPage) shares(rows []spend.TokensAndCost, name func(privacy.Text) privacy.Text) []bar {
	var bars []bar
	for i, row := range rows {
		label := name(row.Key)
		last := i == maxShares && len(rows) > maxShares+1
		if last {
			label = privacy.Count(len(rows)-i, "other")
			for _, other := range rows[i+1:] {
				row.Sum(other)
			}
		}
		bars = append(bars, bar{Label: label, Value: p.Value(row), Share: p.amount(row) / p.amount(p.Totals)})
		if last {
			break
		}
	}
	return scaleBars(bars)
}

// costliest has a bar for each of the sessions that spent most in the span.
func (p *spendPage) costliest() []bar {
	var bars []bar
	for _, row := range p.Costliest {
		b := bar{
			Label: cmp.Or(row.FirstPrompt, row.Session.Short), Value: p.Value(row.TokensAndCost),
			Share: p.amount(row.TokensAndCost) / p.amount(p.Totals),
		}
		if !row.Session.Start.IsZero() { // a log with no times is in no list
			b.Href = sessionPage("session", row.Session, 1)
		}
		bars = append(bars, b)
	}
	return scaleBars(bars)
}

// folderNames calls a project by as few of its last folders as tell it from the others.
func folderNames(projects []spend.TokensAndCost) func(privacy.Text) privacy.Text {
	return func(project privacy.Text) privacy.Text {
		folders := project.Split("/")
		for i := len(folders) - 1; i > 1; i-- {
			ending := privacy.Join(folders[i:], "/")
			if !slices.ContainsFunc(projects, func(other spend.TokensAndCost) bool {
				return other.Key != project && other.Key.HasSuffix("/"+ending)
			}) {
				return ending
			}
		}
		return project
	}
}
