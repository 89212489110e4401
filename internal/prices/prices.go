// Package prices knows what models charge.
package prices

import (
	_ "embed" // the price list
	"strconv"
	"strings"
	"time"
)

//go:embed prices.tsv
var table string

// Rates are in US dollars for one token.
type Rates struct{ Input, Output, CacheRead, cacheWrite float64 }

// CacheWrite returns the rate for caching a token for the given time.
func (r Rates) CacheWrite(life time.Duration) float64 {
	if life >= time.Hour {
		return 2 * r.Input
	}
	return r.cacheWrite
}

// For returns the rates for a request with this many tokens of input. A model
// that is not listed is unpriced, which is not the same as free.
func For(model string, input int, fast bool) (Rates, bool) {
	_, row, ok := strings.Cut(table, "\n"+family(model)+"\t")
	if !ok || model == "" {
		return Rates{}, false
	}
	row, _, _ = strings.Cut(row, "\n")
	var cells [10]float64 // four rates, where the long ones begin, four long rates, the fast multiplier
	for i, cell := range strings.SplitN(row, "\t", len(cells)) {
		cells[i], _ = strconv.ParseFloat(cell, 64) // an empty cell is 0
	}
	rates, scale := cells[:4], 1e-6
	if cells[4] > 0 && float64(input) > cells[4] {
		rates = cells[5:9]
	}
	if fast {
		scale *= cells[9]
	}
	return Rates{rates[0] * scale, rates[1] * scale, rates[2] * scale, rates[3] * scale}, rates[0]*scale > 0
}

// family drops what a gateway or a release date adds to a model's name, as in
// "us.anthropic.claude-haiku-4-5-20251001-v1:0".
func family(model string) string {
	model = model[max(strings.Index(model, "claude-"), 0):]
	for _, suffix := range [...]string{"-202", "@", "[", "-v1"} {
		model, _, _ = strings.Cut(model, suffix)
	}
	return model
}
