// Package prices knows what models charge.
package prices

import (
	_ "embed" // the price list
	"strconv"
	"strings"
	"sync"
	"time"

	"enforce/internal/transcript"
)

//go:embed prices.tsv
var builtIn string

// The columns of a price list, after the model's name and before the date.
const (
	longAboveColumn      = 4
	fastMultiplierColumn = 9
	numberColumns        = 10
)

const (
	flexMultiplier = 0.5
	pricePerSearch = 0.01
)

// priceRow is a model's prices from a day on.
type priceRow struct {
	cells [numberColumns]float64
	from  time.Time
}

// List is the built-in prices, and the user's own, which come first.
type List struct {
	// UserText is the text of the user's file.
	UserText string
	user     map[string][]priceRow
	// found has the rows of each model that was asked for.
	found map[string][]priceRow
	mutex sync.Mutex
}

// Rates are in US dollars for one token.
type Rates struct{ Input, Output, CacheRead, CacheWrite float64 }

// CacheWriteFor returns the rate for caching a token for the given time.
func (r Rates) CacheWriteFor(life time.Duration) float64 {
	if life >= time.Hour {
		return 2 * r.Input
	}
	return r.CacheWrite
}

// UncachedCost returns what the request paid for the tokens that were not read from the cache.
func (r Rates) UncachedCost(t transcript.Tokens) float64 {
	return float64(t.Input)*r.Input +
		float64(t.CacheWrite-t.CacheWriteHour)*r.CacheWrite +
		float64(t.CacheWriteHour)*r.CacheWriteFor(time.Hour)
}

// PerUncachedToken returns what the request paid for one such token, on average. It must have some.
func (r Rates) PerUncachedToken(t transcript.Tokens) float64 {
	return r.UncachedCost(t) / float64(t.Context()-t.CacheRead)
}

// OutputCost returns what the request paid for the model's work.
func (r Rates) OutputCost(request transcript.Request) float64 {
	return float64(request.Output)*r.Output + float64(request.Searches)*pricePerSearch
}

// Cost returns all that the request paid.
func (r Rates) Cost(request transcript.Request) float64 {
	return r.UncachedCost(request.Tokens) + float64(request.CacheRead)*r.CacheRead + r.OutputCost(request)
}

// Rates returns the rates for a request made at the given time. A model or tier
// that is not listed is unpriced, which is not the same as free.
func (l *List) Rates(request transcript.Request, at time.Time) (Rates, bool) {
	var best *priceRow
	rows := l.rows(request.Model)
	for i := range rows {
		if r := &rows[i]; !r.from.After(at) && (best == nil || !r.from.Before(best.from)) {
			best = r
		}
	}
	if best == nil {
		return Rates{}, false
	}
	scale := 1e-6 * best.multiplier(request.Tier)
	cells := best.cells[:longAboveColumn]
	if limit := best.cells[longAboveColumn]; limit > 0 && float64(request.Context()) > limit {
		cells = best.cells[longAboveColumn+1:]
	}
	return Rates{cells[0] * scale, cells[1] * scale, cells[2] * scale, cells[3] * scale}, scale > 0
}

// multiplier returns what a tier costs against the standard one; 0 if it has no price.
func (r *priceRow) multiplier(tier transcript.Tier) float64 {
	switch tier {
	case transcript.Standard:
		return 1
	case transcript.Fast:
		return r.cells[fastMultiplierColumn]
	case transcript.Flex:
		return flexMultiplier
	default:
		return 0
	}
}

func (l *List) rows(model string) []priceRow {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	rows, ok := l.found[model]
	if ok {
		return rows
	}
	name := baseModelName(model)
	rows = l.user[strings.ToLower(model)]
	if rows == nil {
		rows = l.user[name]
	}
	if rows == nil && name != "model" {
		for _, rest := range strings.Split(builtIn, "\n"+name+"\t")[1:] {
			line, _, _ := strings.Cut(rest, "\n")
			r, _ := parseRow(strings.Split(line, "\t")) // a test reads them all
			rows = append(rows, r)
		}
	}
	if l.found == nil {
		l.found = map[string][]priceRow{}
	}
	l.found[model] = rows
	return rows
}

// baseModelName drops what a gateway or a release date adds to a model's name, as in
// "us.anthropic.claude-haiku-4-5-20251001-v1:0" or "openai/gpt-5.4".
func baseModelName(model string) string {
	model = strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	if i := strings.Index(model, "claude-"); i >= 0 {
		model = strings.ReplaceAll(model[i:], ".", "-")
	}
	for _, suffix := range [...]string{"-202", "@", "[", "-v1", "-latest"} {
		model, _, _ = strings.Cut(model, suffix)
	}
	return strings.TrimSuffix(model, "-0")
}

// Dollars writes an amount, with more decimals if it is under a cent.
func Dollars(amount float64) string {
	if amount < 0 {
		return "-" + Dollars(-amount)
	}
	decimals := 2
	if 0 < amount && amount < 0.01 {
		decimals = 4
	}
	return "$" + strconv.FormatFloat(amount, 'f', decimals, 64)
}
