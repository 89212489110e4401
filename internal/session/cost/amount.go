// Package cost prices requests, and divides a session's cost among the results and causes behind it.
package cost

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"

	"enforce/internal/prices"
	"enforce/internal/privacy"
	"enforce/internal/session"
)

// Amount is money at list prices. In JSON it is a number, or null if all of it is unpriced.
type Amount struct {
	USD float64
	// Priced and Unpriced count the requests behind it.
	Priced, Unpriced int
}

// Add adds another amount to this one.
func (a *Amount) Add(other Amount) {
	*a = Amount{a.USD + other.USD, a.Priced + other.Priced, a.Unpriced + other.Unpriced}
}

// ForRequest returns the amount of one request, whose usd is ignored unless it is priced.
func ForRequest(usd float64, priced bool) Amount {
	if priced {
		return Amount{USD: usd, Priced: 1}
	}
	return Amount{Unpriced: 1}
}

// Known reports whether any of it has a price.
func (a Amount) Known() bool { return a.Priced > 0 || a.Unpriced == 0 }

type dollars float64

func (d dollars) String() string { return prices.Dollars(float64(d)) }

func (a Amount) String() string { return a.Text().String() }

// Text marks with "+" an amount that leaves out unpriced requests.
func (a Amount) Text() privacy.Text {
	switch {
	case !a.Known():
		return "unpriced"
	case a.Unpriced > 0:
		return privacy.Sprintf("%s+", dollars(a.USD))
	}
	return privacy.Sprintf("%s", dollars(a.USD))
}

// Number returns the amount in digits, or "" if it is not known.
func (a Amount) Number() string {
	if !a.Known() {
		return ""
	}
	return strconv.FormatFloat(math.Round(a.USD*1e9)/1e9+0, 'f', -1, 64)
}

// MarshalJSON implements [json.Marshaler].
func (a Amount) MarshalJSON() ([]byte, error) {
	return json.RawMessage(cmp.Or(a.Number(), "null")), nil
}

// Of returns what a request cost.
func Of(list *prices.List, b session.TimedRequest) Amount {
	rates, ok := list.Rates(b.Request, b.Time())
	return ForRequest(rates.Cost(b.Request), ok)
}

// Carrying returns what a request paid for some tokens of its context, fresh ones or cached.
func Carrying(list *prices.List, b session.TimedRequest, tokens float64, fresh bool) Amount {
	rates, ok := list.Rates(b.Request, b.Time())
	if fresh && b.Context() > b.CacheRead {
		return ForRequest(tokens*rates.PerUncachedToken(b.Tokens), ok)
	}
	return ForRequest(tokens*rates.CacheRead, ok)
}
