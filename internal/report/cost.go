package report

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"enforce/internal/history"
	"enforce/internal/prices"
	"enforce/internal/privacy"
)

// Cost is an amount at list prices. In JSON it is a number, or null if all of it is unpriced.
type Cost struct {
	USD float64
	// Priced and Unpriced count the requests behind it.
	Priced, Unpriced int
}

func (c *Cost) add(other Cost) {
	*c = Cost{c.USD + other.USD, c.Priced + other.Priced, c.Unpriced + other.Unpriced}
}

func charge(usd float64, priced bool) Cost {
	if priced {
		return Cost{USD: usd, Priced: 1}
	}
	return Cost{Unpriced: 1}
}

// Known reports whether any of it has a price.
func (c Cost) Known() bool { return c.Priced > 0 || c.Unpriced == 0 }

type dollars float64

func (d dollars) String() string { return prices.Dollars(float64(d)) }

func (c Cost) String() string { return c.Text().String() }

// Text marks with "+" an amount that leaves out unpriced requests.
func (c Cost) Text() privacy.Text {
	switch {
	case !c.Known():
		return "unpriced"
	case c.Unpriced > 0:
		return privacy.Sprintf("%s+", dollars(c.USD))
	}
	return privacy.Sprintf("%s", dollars(c.USD))
}

// Number returns the amount in digits, or "" if it is not known.
func (c Cost) Number() string {
	if !c.Known() {
		return ""
	}
	return strconv.FormatFloat(math.Round(c.USD*1e9)/1e9+0, 'f', -1, 64)
}

// MarshalJSON implements [json.Marshaler].
func (c Cost) MarshalJSON() ([]byte, error) { return json.RawMessage(cmp.Or(c.Number(), "null")), nil }

func (q Query) cost(b history.Billed) Cost {
	rates, ok := q.Prices.Rates(b.Request, b.Time())
	return charge(rates.Cost(b.Request), ok)
}

// carry returns what a request paid for some tokens of its context, fresh ones or cached.
func (q Query) carry(b history.Billed, tokens float64, fresh bool) Cost {
	rates, ok := q.Prices.Rates(b.Request, b.Time())
	if fresh && b.Context() > b.CacheRead {
		return charge(tokens*rates.PerUncachedToken(b.Tokens), ok)
	}
	return charge(tokens*rates.CacheRead, ok)
}
