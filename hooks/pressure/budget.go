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
	last, usage := loadUsage(e, env)
	if usage == nil {
		return event.Decision{}
	}
	return checkBudget(usage, last, e, env)
}

func checkBudget(usage *state.SessionUsage, last transcript.LatestRequest, e *event.Event, env *event.Env) event.Decision {
	c := env.Project.Config
	budget := c.Budget + c.BudgetCents
	if budget == 0 {
		return event.Decision{}
	}
	if usage.Budget != budget {
		usage.Budget, usage.PercentReported = budget, 0
	}
	if c.Budget > 0 {
		// Each token that has entered the context counts once, however many
		// requests carried it and whether or not it was compacted away.
		usage.Dropped += max(usage.Context-last.Context, 0)
		usage.Context = last.Context
		used := usage.Dropped + usage.Context
		return budgetWarning(usage, 100*used/c.Budget, text.Tokens(used)+" tokens", text.Tokens(c.Budget))
	}
	return checkDollarBudget(usage, e, env)
}

func checkDollarBudget(usage *state.SessionUsage, e *event.Event, env *event.Env) event.Decision {
	list := priceList(env)
	unpriced := ""
	env.Client.NewRequests(env.Files, e, &usage.LogPositions, func(now, before transcript.Request) {
		rates, ok := list.Rates(now, e.Time)
		usage.Spent += int(math.Round((rates.Cost(now) - rates.Cost(before)) * 1e9))
		if !ok {
			unpriced = now.Model
		}
	})
	cents := env.Project.Config.BudgetCents
	spent := "about " + prices.Dollars(float64(usage.Spent)/1e9)
	d := budgetWarning(usage, usage.Spent/cents/1e5, spent, prices.Dollars(float64(cents)/100))
	if unpriced != "" && !usage.UnpricedReported {
		usage.UnpricedReported = true
		notice := "enforce: " + text.Line(unpriced, 60) + " is unpriced, so its requests do not count toward the budget. " +
			"Add it to " + env.Project.User.Short(env.Project.User.Config+"/"+prices.File) + ", or set the budget in tokens."
		d.Merge(event.Decision{NeedsState: true, Notice: notice})
		d.Check, d.Summary = checkName, d.Notice
	}
	return d
}

func budgetWarning(usage *state.SessionUsage, percent int, used, budget string) event.Decision {
	fact := "enforce: this session has used " + used + ", "
	d := event.Decision{Check: checkName, NeedsState: true}
	switch {
	case percent >= 100 && usage.PercentReported < 100:
		usage.PercentReported = 100
		fact += "100% of its budget of " + budget + "."
		d.Advice = fact + " Finish the step you are on, say what is left, and ask the user before starting more."
	case percent >= 80 && usage.PercentReported < 80:
		usage.PercentReported = 80
		fact += "over 80% of its budget of " + budget + "."
		d.Advice = fact + " Do what matters most first, and keep reads and output small."
	default:
		return event.Decision{}
	}
	d.Notice, d.Summary = fact, fact
	return d
}
