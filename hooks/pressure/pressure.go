// Package pressure tells the user when a session has grown expensive. It never blocks a prompt.
package pressure

import (
	"enforce/hooks/event"
	"enforce/internal/prices"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/state"
)

const checkName = "pressure"

// Check looks at the context when the user writes a prompt.
func Check(e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	if e.Text == "" || c.ContextWarn == 0 && c.ColdCache == 0 && c.Budget+c.BudgetCents == 0 {
		return event.Decision{}
	}
	last, usage := loadUsage(e, env)
	if usage == nil {
		return event.Decision{}
	}
	step := 0
	if c.ContextWarn > 0 && last.Context >= c.ContextWarn {
		step = 1 + (last.Context-c.ContextWarn)/c.ContextStep
	}
	grown := step > usage.ThresholdsPassed
	// It warns again after a compaction, but not when the size only wavers around a threshold.
	if grown || last.Context < c.ContextWarn+(usage.ThresholdsPassed-1)*c.ContextStep-c.ContextWarn/10 {
		usage.ThresholdsPassed = step
	}
	idle := e.Time.Sub(last.Time)
	expired := last.CacheLife > 0 && !last.Time.IsZero() && idle > last.CacheLife
	cold := expired && c.ColdCache > 0 && last.Context >= c.ColdCache && !usage.ExpiredRequest.Equal(last.Time)

	d := event.Decision{Check: checkName, NeedsState: true}
	var rates prices.Rates
	priced := false
	if cold || grown {
		next := transcript.Request{Model: last.Model, Tier: last.Tier, Tokens: transcript.Tokens{Input: last.Context}}
		rates, priced = priceList(env).Rates(next, e.Time)
	}
	cost := func(rate float64) string { return prices.Dollars(float64(last.Context) * rate) }
	switch {
	case cold:
		usage.ExpiredRequest = last.Time
		d.Notice = "enforce: the cache of this " + text.Tokens(last.Context) + "-token context has expired after " + text.Duration(idle) +
			" idle, so this request writes it again"
		if priced {
			d.Notice += ": about " + cost(rates.CacheWriteFor(last.CacheLife)) + " in place of " + cost(rates.CacheRead)
		}
	case grown:
		d.Notice = "enforce: the context is " + text.Tokens(last.Context) + " tokens, and every request carries all of it"
		if priced {
			d.Notice += ": about " + cost(rates.CacheRead) + " each while it is cached"
		}
	}
	if d.Notice != "" {
		if !priced {
			d.Notice += " (the model is unpriced)"
		}
		d.Notice += ". Use /compact to shrink it, or /clear before a new task."
	}
	d.Merge(checkBudget(usage, last, e, env))
	d.Summary = d.Notice
	return d
}

// loadUsage returns no record for a subagent, or before the first request.
func loadUsage(e *event.Event, env *event.Env) (transcript.LatestRequest, *state.SessionUsage) {
	if e.Thread.Session == "" || e.Thread.Agent != "" {
		return transcript.LatestRequest{}, nil
	}
	last, ok := env.Client.LastRequest(env.Files, e)
	if !ok {
		return last, nil
	}
	return last, env.State.Usage(e.Thread)
}

func priceList(env *event.Env) *prices.List {
	list, err := prices.Load(env.Files, env.Project.User.Config)
	if err != nil {
		env.Faults = append(env.Faults, err)
	}
	return list
}
