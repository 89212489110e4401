package pressure

import (
	"math"

	"enforce/hooks/event"
	"enforce/internal/prices"
	"enforce/internal/text"
	"enforce/internal/transcript"
	"enforce/state"
)

// Budget watches the budget after each call, since one turn can use it all.
func Budget(e *event.Event, env *event.Env) event.Decision {
	if c := &env.Project.Config; c.Budget+c.BudgetCents == 0 || !env.Client.Can(event.ReadsLogAfterCalls, e) {
		return event.Decision{}
	}
	last, gauge := loadUsage(e, env)
	if gauge == nil {
		return event.Decision{}
	}
	return checkBudget(gauge, last, e, env)
}

func checkBudget(gauge *state.SessionUsage, last transcript.LatestRequest, e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	if budget := c.Budget + c.BudgetCents; budget == 0 {
		return event.Decision{}
	} else if gauge.Budget != budget {
		gauge.Budget, gauge.PercentReported = budget, 0
	}
	if c.Budget > 0 {
		// Each token that has entered the context counts once, however many
		// requests carried it and whether or not it was compacted away.
		gauge.Dropped += max(gauge.Context-last.Context, 0)
		gauge.Context = last.Context
		used := gauge.Dropped + gauge.Context
		return budgetWarning(gauge, 100*used/c.Budget, text.Tokens(used)+" tokens", text.Tokens(c.Budget))
	}
	list, unpriced := priceList(env), ""
	env.Client.NewRequests(env.Files, e, &gauge.LogPositions, func(now, before transcript.Request) {
		rates, ok := list.Rates(now, e.Time)
		gauge.Spent += int(math.Round((rates.Cost(now) - rates.Cost(before)) * 1e9))
		if !ok {
			unpriced = now.Model
		}
	})
	d := budgetWarning(gauge, gauge.Spent/c.BudgetCents/1e5, "about "+prices.Dollars(float64(gauge.Spent)/1e9), prices.Dollars(float64(c.BudgetCents)/100))
	if unpriced != "" && !gauge.UnpricedReported {
		gauge.UnpricedReported = true
		d.Merge(event.Decision{NeedsState: true, Notice: "enforce: " + text.Line(unpriced, 60) + " is unpriced, so its requests do not count toward the budget. Add it to " +
			env.Project.User.Short(env.Project.User.Config+"/"+prices.File) + ", or set the budget in tokens."})
		d.Check, d.Summary = checkName, d.Notice
	}
	return d
}

func budgetWarning(gauge *state.SessionUsage, percent int, used, budget string) event.Decision {
	fact := "enforce: this session has used " + used + ", "
	d := event.Decision{Check: checkName, NeedsState: true}
	switch {
	case percent >= 100 && gauge.PercentReported < 100:
		gauge.PercentReported, fact = 100, fact+"100% of its budget of "+budget+"."
		d.Advice = fact + " Finish the step you are on, say what is left, and ask the user before starting more."
	case percent >= 80 && gauge.PercentReported < 80:
		gauge.PercentReported, fact = 80, fact+"over 80% of its budget of "+budget+"."
		d.Advice = fact + " Do what matters most first, and keep reads and output small."
	default:
		return event.Decision{}
	}
	d.Notice, d.Summary = fact, fact
	return d
}
