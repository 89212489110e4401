package cost

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/internal/privacy"
)

// Amount is an amount at list prices. In JSON it is a number, or null if all of it is unpriced.
type Amount struct {
	USD float64
	// Priced and Unpriced count the requests behind it.
	Priced, Unpriced int
}

func (c *Amount) Add(other Amount) {
	*c = Amount{c.USD + other.USD, c.Priced + other.Priced, c.Unpriced + other.Unpriced}
}

func ForRequest(usd float64, priced bool) Amount {
	if priced {
		return Amount{USD: usd, Priced: 1}
	}
	return Amount{Unpriced: 1}
}

// Known reports whether any of it has a price.
func (c Amount) Known() bool { return c.Priced > 0 || c.Unpriced == 0 }

type dollars float64

func (d dollars) String() string { return prices.Dollars(float64(d)) }

func (c Amount) String() string { return c.Text().String() }

// Text marks with "+" an amount that leaves out unpriced requests.
func (c Amount) Text() privacy.Text {
	switch {
	case !c.Known():
		return "unpriced"
	case c.Unpriced > 0:
		return privacy.Sprintf("%s+", dollars(c.USD))
	}
	return privacy.Sprintf("%s", dollars(c.USD))
}

// Number returns the amount in digits, or "" if it is not known.
func (c Amount) Number() string {
	if !c.Known() {
		return ""
	}
	return strconv.FormatFloat(math.Round(c.USD*1e9)/1e9+0, 'f', -1, 64)
}

// MarshalJSON implements [json.Marshaler].
func (c Amount) MarshalJSON() ([]byte, error) {
	return json.RawMessage(cmp.Or(c.Number(), "null")), nil
}

func Of(list *prices.List, b history.Billed) Amount {
	rates, ok := list.Rates(b.Request, b.Time())
	return ForRequest(rates.Cost(b.Request), ok)
}

// Carrying returns what a request paid for some tokens of its context, fresh ones or cached.
func Carrying(list *prices.List, b history.Billed, tokens float64, fresh bool) Amount {
	rates, ok := list.Rates(b.Request, b.Time())
	if fresh && b.Context() > b.CacheRead {
		return ForRequest(tokens*rates.PerUncachedToken(b.Tokens), ok)
	}
	return ForRequest(tokens*rates.CacheRead, ok)
}
