package dashboard

import (
	"html/template"
	"math"
	"slices"
	"strconv"

	"enforce/internal/privacy"
	"enforce/internal/report/spend"
	"enforce/internal/session/cost"
)

// A chart's positions are percentages of its plot, so that it fills any width and its text keeps its size.
type plotPercent float64

func (p plotPercent) String() string { return strconv.FormatFloat(float64(p), 'f', 2, 64) + "%" }

// chart is a plot of columns or of a line.
type chart struct {
	// Summary stands for it in a screen reader.
	Summary privacy.Text
	Y, X    []axisTick
	Columns []chartColumn
	// Line and Area are paths in a box of 100 by 100.
	Line, Area privacy.Text
	Marks      []plotPercent
	// Steps has the line's figures.
	Steps []contextSizePoint
}

// contextSizePoint is one or several requests, with the size of the largest.
type contextSizePoint struct {
	Requests       privacy.Text
	Tokens, Change int
	// Compacted means that a compaction came just before one of them.
	Compacted bool
}

type axisTick struct {
	At    plotPercent
	Label privacy.Text
	// Minor ones are left out of a narrow window.
	Minor bool
}

// chartColumn is a strip of the plot, with what it says when it is pointed at.
type chartColumn struct {
	X, Width plotPercent
	Readout  privacy.Text
	Blocks   []columnSegment
}

type columnSegment struct {
	X, Y, Width, Height plotPercent
	Series              int
}

// tickLabeller writes the value at a tick, given the step between two.
type tickLabeller func(value, step float64) privacy.Text

// axis returns round ticks from zero to at least the peak, and the value at the top.
func axis(peak float64, label tickLabeller) (ticks []axisTick, top float64) {
	if peak <= 0 {
		peak = 1
	}
	step := math.Pow(10, math.Floor(math.Log10(peak/5)))
	for _, times := range [...]float64{1, 2, 5, 10} {
		if peak <= 5*step*times {
			step *= times
			break
		}
	}
	steps := math.Ceil(peak / step)
	for i := range int(steps) + 1 {
		ticks = append(ticks, axisTick{At: plotPercent(100 - 100*float64(i)/steps), Label: label(float64(i)*step, step)})
	}
	return ticks, steps * step
}

func tokenLabel(n, _ float64) privacy.Text {
	return privacy.Tokens(int(math.Round(n))).ReplaceAll(".0", "")
}

func dollarLabel(usd, step float64) privacy.Text {
	if step >= 1 {
		return "$" + number(int(math.Round(usd)))
	}
	decimals := max(int(math.Ceil(-math.Log10(step)-1e-9)), 2)
	return privacy.Sprintf("$%.*f", decimals, usd)
}

// maxTicks is how many labels fit under a plot.
const maxTicks = 8

// columnValues is one column's values, by series.
type columnValues struct {
	label, readout privacy.Text
	values         []float64
}

func columnChart(summary privacy.Text, stacks []columnValues, label tickLabeller) chart {
	peak := 0.0
	for _, s := range stacks {
		sum := 0.0
		for _, v := range s.values {
			sum += v
		}
		peak = max(peak, sum)
	}
	ticks, top := axis(peak, label)
	c := chart{Summary: summary, Y: ticks}
	width := 100 / plotPercent(len(stacks))
	every := pageCount(len(stacks), maxTicks)
	for i, s := range stacks {
		col := chartColumn{X: plotPercent(i) * width, Width: width, Readout: s.readout}
		y := plotPercent(100)
		thickness := min(0.76*width, 8)
		for series, v := range s.values {
			if height := plotPercent(100 * v / top); height > 0 {
				y -= height
				col.Blocks = append(col.Blocks, columnSegment{col.X + (width-thickness)/2, y, thickness, height, series})
			}
		}
		c.Columns = append(c.Columns, col)
		if i%every == 0 {
			c.X = append(c.X, axisTick{col.X + width/2, s.label, i/every%2 == 1 && len(stacks) > maxTicks/2})
		}
	}
	return c
}

// maxPoints is how many steps a line has. Beyond that, each shows the largest of several requests.
const maxPoints = 240

// growthChart draws the size of each request, which there must be one of, and marks the compactions.
func growthChart(r spend.Receipt) chart {
	n := len(r.Growth)
	peak := slices.Max(r.Growth)
	ticks, top := axis(max(float64(peak), 5), tokenLabel)
	c := chart{Y: ticks, Summary: privacy.Sprintf(
		"The context over %s, from %s tokens to %s, with a peak of %s. The table below has the same figures.",
		privacy.Count(n, "request"), privacy.Tokens(r.Growth[0]), privacy.Tokens(r.Growth[n-1]), privacy.Tokens(peak))}
	at := func(request int) plotPercent { return plotPercent(100 * float64(request) / float64(n)) }
	var segments []privacy.Text
	before := 0
	for i, points := 0, min(n, maxPoints); i < points; i++ {
		from := i * n / points
		to := (i + 1) * n / points
		size := slices.Max(r.Growth[from:to])
		s := contextSizePoint{Requests: number(to), Tokens: size, Change: size - before}
		readout := privacy.Sprintf("Request %s: %s tokens", s.Requests, number(size))
		if to-from > 1 {
			s.Requests = number(from+1) + " to " + number(to)
			readout = privacy.Sprintf("Requests %s: up to %s tokens", s.Requests, number(size))
		}
		if next, _ := slices.BinarySearch(r.CompactedAt, from); next < len(r.CompactedAt) && r.CompactedAt[next] < to {
			s.Compacted = true
			c.Marks = append(c.Marks, at(r.CompactedAt[next]))
		}
		c.Steps = append(c.Steps, s)
		before = size
		y := 100 - 100*float64(size)/top
		segments = append(segments, privacy.Sprintf("L%.2f %.2fH%.2f", float64(at(from)), y, float64(at(to))))
		c.Columns = append(c.Columns, chartColumn{X: at(from), Width: at(to) - at(from), Readout: readout})
	}
	line := privacy.Join(segments, "")
	c.Line = "M" + line[1:]
	c.Area = "M0 100" + line + "V100Z"
	steps, end := axis(max(float64(n), 5), tokenLabel)
	for i := range steps {
		if request := max(int(math.Round(end*float64(i)/float64(len(steps)-1))), 1); request <= n && (i != 1 || request > 1) {
			c.X = append(c.X, axisTick{At: (at(request-1) + at(request)) / 2, Label: number(request)})
		}
	}
	if slices.Contains(r.CompactedAt, n) { // no request followed it
		c.Marks = append(c.Marks, at(n))
	}
	return c
}

// bar is a row of a horizontal bar chart.
type bar struct {
	Label, Value privacy.Text
	// Href, unless "", is where the label leads.
	Href  template.URL
	Share float64
	Width plotPercent
	Waste bool
}

// scaleBars scales bars so that the longest fills the row.
func scaleBars(bars []bar) []bar {
	longest := 0.0
	for _, b := range bars {
		longest = max(longest, b.Share)
	}
	for i, b := range bars {
		if b.Share > 0 {
			bars[i].Width = max(plotPercent(100*b.Share/longest), 0.6)
		}
	}
	return bars
}

func causeBars(charges []cost.Charge) []bar {
	var bars []bar
	for _, c := range charges {
		bars = append(bars, bar{Label: c.Cause.Text(), Value: c.Cost.Text(), Share: c.Share, Waste: c.Waste})
	}
	return scaleBars(bars)
}
