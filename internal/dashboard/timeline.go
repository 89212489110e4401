package dashboard

import (
	"strings"
	"time"

	"enforce/internal/report"
	"enforce/internal/text"
)

const (
	entriesPerPage = 300
	// maxSaid and maxOutput are how many bytes of a message and of a call or its result are shown.
	maxSaid, maxOutput = 6000, 1200
	// maxUnfolded is the length from which a message starts folded.
	maxUnfolded = 900
)

type timelinePage struct {
	Heading heading
	Turns   int
	Entries []moment
}

type moment struct {
	report.Entry
	// Day is set on the first entry of a page or of a day.
	Day string
	// Rest is the folded end of a long message.
	Rest string
	// Anchor means that links to the call lead here.
	Anchor bool
}

func (s *site) timeline(h heading, m member) view {
	c := s.q.Conversation(m.session, report.Showing{Tools: true})
	c.Next = "read it word for word with `enforce show " + m.Short + " --tools`"
	ends := endings(c.Entries)
	return view{pages: pageCount(len(c.Entries), entriesPerPage), footer: c.Footer, data: func(page int) any {
		p, last := timelinePage{Heading: h, Turns: c.Turns}, ""
		for i, e := range onPage(c.Entries, page, entriesPerPage) {
			one := moment{Entry: e, Anchor: e.Role == report.ToolCall && ends[e.Number] == (page-1)*entriesPerPage+i}
			if day := e.Time.Local().Format(time.DateOnly); day != last && !e.Time.IsZero() {
				one.Day, last = day, day
			}
			one.Text, one.Rest = fold(text.Middle(e.Text, maxSaid))
			one.Output = text.Middle(strings.TrimSpace(e.Output), maxOutput)
			if one.Input = ""; strings.HasSuffix(e.Text, "…") { // or else the label has said it
				one.Input = text.Middle(strings.TrimSpace(e.Input), maxOutput)
			}
			p.Entries = append(p.Entries, one)
		}
		return p
	}}
}

// callPages returns the page of the timeline on which each call ends, by its number.
func (s *site) callPages(m member) map[int]int {
	pages := map[int]int{}
	for number, i := range endings(s.q.Conversation(m.session, report.Showing{}).Entries) {
		pages[number] = i/entriesPerPage + 1
	}
	return pages
}

// endings returns the place of each call's last entry. One that was left running has several.
func endings(entries []report.Entry) map[int]int {
	places := map[int]int{}
	for i, e := range entries {
		if e.Role == report.ToolCall {
			places[e.Number] = i
		}
	}
	return places
}

// fold cuts a long message at the end of a line, or else of a word.
func fold(message string) (start, rest string) {
	if len(message) <= maxUnfolded {
		return message, ""
	}
	for _, gap := range [...]byte{'\n', ' '} {
		if i := strings.LastIndexByte(message[:maxUnfolded*2/3], gap); i > maxUnfolded/6 {
			return strings.TrimRight(message[:i], "\r\n"), strings.TrimLeft(message[i+1:], "\r\n")
		}
	}
	return message, ""
}
