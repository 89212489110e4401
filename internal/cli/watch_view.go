package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"enforce/internal/privacy"
	"enforce/internal/report/live"
	"enforce/internal/text"
)

// screenLines collects the lines of a view, none wider than the screen.
type screenLines struct {
	width int
	lines []string
}

// line adds a line, cut to fit.
func (p *screenLines) line(format string, args ...any) {
	p.lines = append(p.lines, displaywidth.TruncateString(text.Plain(fmt.Sprintf(format, args...)), p.width, "…"))
}

// wrap adds as many lines as the parts need, and indents all but the first.
func (p *screenLines) wrap(indent, gap string, parts ...string) {
	line := parts[0]
	for _, part := range parts[1:] {
		if displaywidth.String(line+gap+part) <= p.width {
			line += gap + part
			continue
		}
		p.line("%s", line)
		line = indent + part
	}
	p.line("%s", line)
}

// drawWatch puts what matters most first, since a short screen loses the end.
func drawWatch(view live.Snapshot, width int, now time.Time) []string {
	p := &screenLines{width: width}
	p.wrap("     ", " ", strings.Fields("Now: "+view.Next.String())...)
	for _, c := range view.Conflicts[:min(len(view.Conflicts), 3)] {
		clash := "! " + privacy.Join(c.Agents, " and ") + " edit the same file: " + c.File
		p.wrap("  ", " ", strings.Fields(clash.String())...)
	}
	if more := len(view.Conflicts) - 3; more > 0 {
		p.line("! and %s", text.Count(more, "more file"))
	}
	if len(view.Sessions) == 0 {
		p.line("No session is active.")
	}
	for _, l := range view.Sessions {
		p.line("")
		p.session(l, now)
		if slices.ContainsFunc(view.Sessions, func(other live.SessionStatus) bool { return other.Session.Project != l.Session.Project }) {
			p.line("  in %s", l.Session.Project)
		}
	}
	for i, e := range view.Decisions {
		if i == 0 {
			p.lines = append(p.lines, "", "Hooks")
		}
		p.line("  %s %s %s  %s", timeOfDay(e.Time), e.Short(), e.Did(), e.What().Line(400))
	}
	for _, note := range view.Caveats() {
		p.line("")
		p.wrap("", " ", strings.Fields(note.String())...)
	}
	return p.lines
}

func (p *screenLines) session(l live.SessionStatus, now time.Time) {
	idle := "active"
	if minutes := int(now.Sub(l.Last).Minutes()); minutes >= 120 {
		idle = fmt.Sprintf("idle %dh", minutes/60)
	} else if minutes > 0 {
		idle = fmt.Sprintf("idle %dm", minutes)
	}
	p.wrap("  ", "  ", l.Session.Short.String(), l.Session.Agent.String(), idle, l.Cost.String()+" in "+text.Count(l.Requests, "request"))
	if l.Prompt != "" {
		p.line("  > %s", l.Prompt)
	}
	if n := len(l.Growth); n > 0 && l.Context == 0 {
		p.line("  context just compacted, from %s", text.Tokens(l.Growth[n-1]))
	} else if n > 0 {
		recent := l.Growth[max(n-11, 0):]
		sign, gain := "+", l.Context-recent[0]
		if gain < 0 {
			sign, gain = "-", -gain
		}
		least := slices.Min(l.Growth)
		rises := make([]int, n)
		for i, size := range l.Growth {
			rises[i] = size - least
		}
		parts := []string{"  context " + text.Tokens(l.Context), sparkline(rises, max(p.width/3, 1)), l.LastRequest.String() + " a request"}
		if len(recent) > 1 {
			parts = slices.Insert(parts, 2, sign+text.Tokens(gain)+" in the last "+fmt.Sprint(len(recent)-1))
		}
		p.wrap("    ", "  ", parts...)
	}
	for _, loop := range l.Loops {
		p.line("  LOOP x%d, %s: %s", loop.Attempts, loop.Cost, loop.Last.Label)
		p.line("    %s", loop.Last.Error)
	}
	if len(l.Floods) > 0 {
		sum := 0
		for _, flood := range l.Floods {
			sum += flood.Bytes
		}
		p.line("  %s, %s; latest: %s", text.Count(len(l.Floods), "flood"), text.Size(sum), l.Floods[len(l.Floods)-1].Label)
	}
	if l.Call != nil {
		p.line("  %s: %s", l.Call.Outcome, l.Call.Label)
	}
}
