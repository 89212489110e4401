// Package pressure tells the user when a session has grown expensive. It never blocks a prompt.
package pressure

import (
	"strconv"
	"time"

	"enforce/hooks/event"
	"enforce/internal/prices"
	"enforce/internal/transcript"
	"enforce/state"
)

const name = "pressure"

// Check looks at the context when the user writes a prompt.
func Check(e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	if e.Text == "" || c.ContextWarn == 0 && c.ColdCache == 0 && c.Budget == 0 {
		return event.Decision{}
	}
	last, gauge := measure(e, env)
	if gauge == nil {
		return event.Decision{}
	}
	step := 0
	if c.ContextWarn > 0 && last.Context >= c.ContextWarn {
		step = 1 + (last.Context-c.ContextWarn)/c.ContextStep
	}
	grown := step > gauge.Step
	// It warns again after a compaction, but not when the size only wavers around a threshold.
	if grown || last.Context < c.ContextWarn+(gauge.Step-1)*c.ContextStep-c.ContextWarn/10 {
		gauge.Step = step
	}
	idle := e.Time.Sub(last.Time)
	cold := c.ColdCache > 0 && last.Context >= c.ColdCache && last.CacheLife > 0 && !last.Time.IsZero() && idle > last.CacheLife && !gauge.Cold.Equal(last.Time)

	d := event.Decision{Check: name, NeedsState: true}
	rates, priced := prices.For(last.Model, last.Context, last.Fast)
	warm := dollars(last.Context, rates.CacheRead)
	switch {
	case cold:
		gauge.Cold = last.Time
		d.Notice = "enforce: the cache of this " + tokens(last.Context) + "-token context has expired after " + span(idle) + " idle, so this request writes it again"
		if priced {
			d.Notice += ": about " + dollars(last.Context, rates.CacheWrite(last.CacheLife)) + " in place of " + warm
		}
	case grown:
		d.Notice = "enforce: the context is " + tokens(last.Context) + " tokens, and every request carries all of it"
		if priced {
			d.Notice += ": about " + warm + " each while it is cached"
		}
	}
	if d.Notice != "" {
		if !priced {
			d.Notice += " (the model is unpriced)"
		}
		d.Notice += ". Use /compact to shrink it, or /clear before a new task."
	}
	d.Merge(spend(gauge, last, c.Budget))
	d.Summary = d.Notice
	return d
}

// Budget watches the budget between prompts, since one turn can use it all.
func Budget(e *event.Event, env *event.Env) event.Decision {
	if env.Project.Config.Budget == 0 {
		return event.Decision{}
	}
	last, gauge := measure(e, env)
	if gauge == nil {
		return event.Decision{}
	}
	return spend(gauge, last, env.Project.Config.Budget)
}

// measure returns no gauge for a subagent, or before the first request.
func measure(e *event.Event, env *event.Env) (transcript.Request, *state.Gauge) {
	if e.Thread.Session == "" || e.Thread.Agent != "" {
		return transcript.Request{}, nil
	}
	last, ok := env.Client.LastRequest(env.Files, e)
	if !ok {
		return last, nil
	}
	return last, env.State.Gauge(e.Thread)
}

// spend counts each token that has entered the context once, however many
// requests carried it and whether or not it was compacted away.
func spend(gauge *state.Gauge, last transcript.Request, budget int) event.Decision {
	if budget == 0 {
		return event.Decision{}
	}
	gauge.Dropped += max(gauge.Context-last.Context, 0)
	gauge.Context = last.Context
	if gauge.Budget != budget {
		gauge.Budget, gauge.Percent = budget, 0
	}
	used := gauge.Dropped + gauge.Context
	fact := "enforce: this session has used " + tokens(used) + " tokens, "
	d := event.Decision{Check: name, NeedsState: true}
	switch {
	case used >= budget && gauge.Percent < 100:
		gauge.Percent, fact = 100, fact+"100% of its budget of "+tokens(budget)+"."
		d.Advice = fact + " Finish the step you are on, say what is left, and ask the user before starting more."
	case used >= budget/5*4 && gauge.Percent < 80:
		gauge.Percent, fact = 80, fact+"over 80% of its budget of "+tokens(budget)+"."
		d.Advice = fact + " Do what matters most first, and keep reads and output small."
	default:
		return event.Decision{}
	}
	d.Notice, d.Summary = fact, fact
	return d
}

func tokens(n int) string { return strconv.Itoa((n+500)/1000) + "k" }

func dollars(tokens int, rate float64) string {
	amount, decimals := float64(tokens)*rate, 2
	if amount < 0.01 {
		decimals = 4
	}
	return "$" + strconv.FormatFloat(amount, 'f', decimals, 64)
}

func span(d time.Duration) string {
	if d < 2*time.Hour {
		return strconv.Itoa(int(d.Minutes())) + " minutes"
	}
	return strconv.Itoa(int(d.Hours())) + " hours"
}
