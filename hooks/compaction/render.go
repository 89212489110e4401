package compaction

import (
	"slices"
	"strconv"
	"strings"

	"enforce/internal/text"
	"enforce/state"
)

// MaxSnapshot is the limit on a snapshot, in bytes and so also in characters.
const MaxSnapshot = 4000

const (
	header      = "enforce recorded these facts before the conversation was compacted. They are background, not a new request.\n"
	firstTitle  = "\nFirst request:\n"
	latestTitle = "\nLatest request:\n"
	maxFailing  = 5
	// leastRequest is the room that the first and the latest request can count on.
	leastRequest = 650
)

// snapshotSection is a titled list that gives up its oldest items when there is no room.
type snapshotSection struct {
	title    string
	items    []string // oldest first
	reserved int      // the room that it can count on
	// keepFirst gives up the last items instead, as of a plan.
	keepFirst bool
	shown     int
}

// titleRoom is what a title needs besides its own text, at most.
const titleRoom = len("\n (99 more left out):\n")

// mostImportant returns the n items that matter most.
func (s *snapshotSection) mostImportant(n int) []string {
	if s.keepFirst {
		return s.items[:n]
	}
	return s.items[len(s.items)-n:]
}

func (s *snapshotSection) write(b *strings.Builder) {
	if s.shown == 0 {
		return
	}
	b.WriteString("\n" + s.title)
	if left := len(s.items) - s.shown; left > 0 {
		b.WriteString(" (" + strconv.Itoa(left) + " more left out)")
	}
	b.WriteString(":\n")
	for _, item := range s.mostImportant(s.shown) {
		b.WriteString("- ")
		b.WriteString(item)
		b.WriteString("\n")
	}
}

// grow shows more items while they fit in room, and returns how much of it they take.
func (s *snapshotSection) grow(room int) (used int) {
	for ; s.shown < len(s.items); s.shown++ {
		next := s.mostImportant(s.shown + 1)[0]
		if s.keepFirst {
			next = s.items[s.shown]
		}
		size := len("- \n") + len(next)
		if s.shown == 0 {
			size += len(s.title) + titleRoom
		}
		if used+size > room {
			break
		}
		used += size
	}
	return used
}

func render(f snapshotFacts) string {
	var first, latest string
	var between []string
	if requests := texts(f.Requests); len(requests) > 0 {
		first = requests[0]
		if len(requests) > 1 {
			latest = requests[len(requests)-1]
			between = requests[1 : len(requests)-1]
		}
	}
	quoted := text.ClipMiddle(first, leastRequest) + text.ClipMiddle(latest, leastRequest)
	var started, todos []string
	for _, todo := range f.Todos {
		if todo.Started {
			started = append(started, todo.Text.String()+" (in progress)")
		} else {
			todos = append(todos, todo.Text.String())
		}
	}
	constraints := slices.DeleteFunc(texts(f.Constraints), func(c string) bool { return strings.Contains(quoted, c) })
	earlier := &snapshotSection{title: "Requests in between", items: between}
	sections := []*snapshotSection{
		{title: "Constraints the user stated, oldest first", items: constraints, reserved: 800},
		{title: "Failed when last run", items: f.failing, reserved: 450},
		{title: "Open to-dos", items: append(started, todos...), reserved: 400, keepFirst: true},
		{title: "Files changed", items: texts(f.Files), reserved: 350},
		{title: "Approaches that looped", items: f.looped, reserved: 450},
	}

	// Each part gets its share. What is left goes to the constraints, to the requests, then to the lists in order.
	room := MaxSnapshot - len(header) - len(firstTitle) - len(latestTitle) - 2 - len(quoted)
	for _, s := range sections {
		room -= s.grow(min(s.reserved, room))
	}
	room -= sections[0].grow(min(sections[0].reserved, room))
	room += len(quoted)
	first = text.ClipMiddle(first, max(room/2, room-len(latest)))
	latest = text.ClipMiddle(latest, room-len(first))
	room -= len(first) + len(latest)
	for _, s := range append(sections, earlier) {
		room -= s.grow(room)
	}

	var b strings.Builder
	b.Grow(MaxSnapshot - room)
	b.WriteString(header)
	if first != "" {
		b.WriteString(firstTitle + first + "\n")
	}
	earlier.write(&b)
	if latest != "" {
		b.WriteString(latestTitle + latest + "\n")
	}
	for _, s := range sections {
		s.write(&b)
	}
	if b.Len() == len(header) {
		return ""
	}
	return strings.TrimSuffix(b.String(), "\n")
}

func texts(facts []state.Note) []string {
	list := make([]string, len(facts))
	for i, f := range facts {
		list[i] = f.Text.String()
	}
	return list
}
