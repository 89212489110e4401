package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v3/ffcli"

	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/report/spend"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/text"
)

// chartWidth is the width of the bar and of the growth chart.
const chartWidth = 60

func (a *app) receipt() *ffcli.Command {
	fs, r := reportFlags("")
	timeline := fs.Bool("timeline", false, "also list the prompts, calls, compactions and cold caches in order")
	return &ffcli.Command{
		ShortUsage: "enforce receipt [ID] [--timeline] [flags]", FlagSet: fs,
		ShortHelp: "show where a session's money went",
		LongHelp: "Charges each result for every request that carried it, and groups the cost by cause. The default ID\n" +
			"is this project's latest session.\n\nExample: enforce receipt 3f2a --timeline",
		Exec: sessionReport(a, r, func(q report.Query, s *session.Session) spend.Receipt {
			return spend.NewReceipt(q, s, *timeline)
		}, a.printReceipt),
	}
}

func (a *app) printReceipt(r spend.Receipt) error {
	a.sessionHeading(r.Session)
	if r.Session.LacksResults {
		return a.footer(r.Footer)
	}
	a.printf("%s for %s and %s tokens, at list prices. The split is an estimate.\n",
		r.Totals.Cost, text.Count(r.Totals.Requests, "request"), text.Tokens(r.Totals.Total()))
	var causes [][]string
	for _, c := range r.Causes {
		var note privacy.Text
		if c.Waste {
			note = "avoidable: " + privacy.Count(c.Count, c.Cause.Unit())
		}
		causes = append(causes, cells(c.Cause, c.Cost, fmt.Sprintf("%.0f%%", 100*c.Share), note))
	}
	a.section("By cause", alignRight(causes, 1, 2))
	var costliest [][]string
	for _, m := range r.Costliest {
		costliest = append(costliest, cells(m.Cost, text.Tokens(m.Tokens), "x "+strconv.Itoa(m.Requests), describeEvent(m)))
	}
	a.section("Costliest results (tokens x the requests that carried them)", alignRight(costliest, 0, 1))
	a.printContext(r)
	var timeline [][]string
	for _, m := range r.Timeline {
		row := cells(m.Time.Local().Format("01-02 15:04:05"), text.Tokens(m.Context), text.Tokens(m.Tokens), m.Cost, describeEvent(m))
		if m.Context == 0 { // no request carried it
			row[1], row[3] = "", ""
		}
		timeline = append(timeline, row)
	}
	a.section("Timeline (the context afterwards, the event's tokens, its cost)", alignRight(timeline, 1, 2, 3))
	return a.footer(r.Footer)
}

func describeEvent(m cost.ContextEvent) privacy.Text {
	line := m.Text.Clip(100)
	switch {
	case m.Kind == "prompt":
		line = "> " + line
	case m.Kind != "call":
		line = ("-- " + m.Kind + " " + line).TrimSpace()
	case m.Cause.Waste():
		line += "  [" + m.Cause.Text() + "]"
	}
	if m.Outcome != "" && m.Outcome != "ok" {
		line += "  [" + m.Outcome + "]"
	}
	if m.Subagent {
		return "(subagent) " + line
	}
	return line
}

func (a *app) printContext(r spend.Receipt) {
	if len(r.Growth) == 0 {
		return
	}
	peak := max(slices.Max(r.Growth), 1)
	fills := []rune("█░▓▒▚═▞·")
	var bar strings.Builder
	var legend [][]string
	sum := 0
	for i, s := range r.MakeUp {
		bar.WriteString(strings.Repeat(string(fills[i]), (sum+s.Tokens)*chartWidth/peak-sum*chartWidth/peak))
		sum += s.Tokens
		share := fmt.Sprintf("%.0f%%", 100*float64(s.Tokens)/float64(peak))
		legend = append(legend, cells(fmt.Sprintf("%c %s", fills[i], s.Part), text.Tokens(s.Tokens), share))
	}
	a.section("The context at its largest, "+text.Tokens(peak)+" tokens\n  "+bar.String(), alignRight(legend, 1, 2))

	a.printf("\nIts growth over %s, with %s\n  %s %s %s\n", text.Count(len(r.Growth), "request"), text.Count(r.Compactions, "compaction"),
		text.Tokens(r.Growth[0]), sparkline(r.Growth, chartWidth), text.Tokens(r.Growth[len(r.Growth)-1]))
}

// sparkline draws some sizes in at most width characters.
func sparkline(sizes []int, width int) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	columns := min(len(sizes), width)
	peak := max(slices.Max(sizes), 1)
	var chart []rune
	for i := range columns {
		size := slices.Max(sizes[i*len(sizes)/columns : (i+1)*len(sizes)/columns])
		chart = append(chart, levels[max(size*len(levels)-1, 0)/peak])
	}
	return string(chart)
}
