package dashboard

import (
	"strings"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/report/recall"
)

const (
	entriesPerPage = 300
	// maxMessage and maxOutput are how many bytes of a message and of a call or its result are shown.
	maxMessage, maxOutput = 6000, 1200
	// maxUnfolded is the length from which a message starts folded.
	maxUnfolded = 900
)

type timelinePage struct {
	Heading sessionHeading
	Turns   int
	Entries []timelineRow
}

type timelineRow struct {
	recall.Entry
	// Day is set on the first entry of a page or of a day.
	Day privacy.Text
	// Rest is the folded end of a long message.
	Rest privacy.Text
	// Anchor means that links to the call lead here.
	Anchor bool
}

func (s *site) timeline(h sessionHeading, m listedSession) pagedView {
	c := recall.NewConversation(s.q, m.session, recall.ConversationOptions{Tools: true})
	c.Next = "read it word for word with `enforce show " + m.Short + " --tools`"
	ends := lastEntryOfCalls(c.Entries)
	return pagedView{pages: pageCount(len(c.Entries), entriesPerPage), footer: c.Footer, data: func(page int) any {
		p := timelinePage{Heading: h, Turns: c.Turns}
		var last privacy.Text
		for i, e := range onPage(c.Entries, page, entriesPerPage) {
			one := timelineRow{Entry: e, Anchor: e.Role == recall.ToolCall && ends[e.Number] == (page-1)*entriesPerPage+i}
			if day := privacy.Time(e.Time.Local(), time.DateOnly); day != last && !e.Time.IsZero() {
				one.Day, last = day, day
			}
			one.Text, one.Rest = fold(e.Text.Middle(maxMessage))
			one.Output = e.Output.TrimSpace().Middle(maxOutput)
			one.Input = ""
			if e.Text.HasSuffix("…") { // or else the label has said it
				one.Input = e.Input.TrimSpace().Middle(maxOutput)
			}
			p.Entries = append(p.Entries, one)
		}
		return p
	}}
}

// callPages returns the page of the timeline on which each call ends, by its number.
func (s *site) callPages(m listedSession) map[int]int {
	pages := map[int]int{}
	for number, i := range lastEntryOfCalls(recall.NewConversation(s.q, m.session, recall.ConversationOptions{}).Entries) {
		pages[number] = i/entriesPerPage + 1
	}
	return pages
}

// lastEntryOfCalls returns the place of each call's last entry. One that was left running has several.
func lastEntryOfCalls(entries []recall.Entry) map[int]int {
	places := map[int]int{}
	for i, e := range entries {
		if e.Role == recall.ToolCall {
			places[e.Number] = i
		}
	}
	return places
}

// fold cuts a long message at the end of a line, or else of a word.
func fold(message privacy.Text) (start, rest privacy.Text) {
	if len(message) <= maxUnfolded {
		return message, ""
	}
	for _, gap := range [...]byte{'\n', ' '} {
		if i := strings.LastIndexByte(message[:maxUnfolded*2/3].String(), gap); i > maxUnfolded/6 {
			return message[:i].TrimRight("\r\n"), message[i+1:].TrimLeft("\r\n")
		}
	}
	return message, ""
}
