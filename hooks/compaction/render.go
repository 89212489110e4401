package compaction

import (
	"slices"
	"strconv"
	"strings"

	"enforce/hooks/notes"
	"enforce/state"
)

// MaxSnapshot is the limit on a snapshot, in bytes and so also in characters.
const MaxSnapshot = 4000

const (
	header     = "enforce recorded these facts before the conversation was compacted. They are background, not a new request.\n"
	maxFailing = 5
	// leastRequest is the room that the first and the latest request can count on.
	leastRequest = 650
)

// section is a titled list that gives up its oldest items when there is no room.
type section struct {
	title string
	items []string // oldest first
	share int      // the room that it can count on
	shown int
}

func (s *section) String() string {
	if s.shown == 0 {
		return ""
	}
	title := s.title
	if left := len(s.items) - s.shown; left > 0 {
		title += " (" + strconv.Itoa(left) + " more left out)"
	}
	return "\n" + title + ":\n- " + strings.Join(s.items[len(s.items)-s.shown:], "\n- ") + "\n"
}

// grow shows more items while the section fits in room, and returns how much it grew.
func (s *section) grow(room int) int {
	before := len(s.String())
	for s.shown < len(s.items) {
		if s.shown++; len(s.String()) > before+room {
			s.shown--
			break
		}
	}
	return len(s.String()) - before
}

func render(f facts) string {
	var first, latest string
	var between []string
	if requests := texts(f.Requests); len(requests) > 0 {
		if first = requests[0]; len(requests) > 1 {
			latest = requests[len(requests)-1]
			for _, request := range requests[1 : len(requests)-1] {
				between = append(between, notes.Shorten(request, 300))
			}
		}
	}
	quoted := notes.Shorten(first, leastRequest) + notes.Shorten(latest, leastRequest)
	var todos []string
	for _, todo := range f.Todos {
		if todo.Started {
			todo.Text += " (in progress)"
		}
		todos = append(todos, todo.Text)
	}
	constraints := slices.DeleteFunc(texts(f.Constraints), func(c string) bool { return strings.Contains(quoted, c) })
	earlier := &section{title: "Requests in between", items: between}
	sections := []*section{
		{title: "Constraints the user stated", items: constraints, share: 800},
		{title: "Failed when last run", items: f.failing[max(len(f.failing)-maxFailing, 0):], share: 450},
		{title: "Open to-dos", items: todos, share: 400},
		{title: "Files changed", items: texts(f.Files), share: 350},
		{title: "Approaches that looped", items: f.looped, share: 450},
	}

	requests := func(width int) string {
		var s string
		if first != "" {
			s = "\nFirst request:\n" + notes.Shorten(first, width) + "\n"
		}
		if s += earlier.String(); latest != "" {
			s += "\nLatest request:\n" + notes.Shorten(latest, width) + "\n"
		}
		return s
	}
	// Each part gets its share. What is left goes to the requests, then to the lists in order.
	room := MaxSnapshot - len(header)
	for _, s := range sections {
		room -= s.grow(min(s.share, room-len(requests(leastRequest))))
	}
	room -= sections[0].grow(min(sections[0].share, room-len(requests(leastRequest))))
	width := leastRequest
	for width < MaxSnapshot && len(requests(width+50)) <= room {
		width += 50
	}
	room -= len(requests(width))
	for _, s := range append(sections, earlier) {
		room -= s.grow(room)
	}

	body := requests(width)
	for _, s := range sections {
		body += s.String()
	}
	if body == "" {
		return ""
	}
	return header + strings.TrimSuffix(body, "\n")
}

func texts(facts []state.Fact) []string {
	list := make([]string, len(facts))
	for i, f := range facts {
		list[i] = f.Text
	}
	return list
}
