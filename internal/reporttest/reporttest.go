// Package reporttest sets up a report's query as the command line would in a shop's root.
package reporttest

import (
	"enforce/internal/disk"
	"enforce/internal/history"
	"enforce/internal/hooktest"
	"enforce/internal/prices"
	"enforce/internal/report"
)

// Ask covers the project's sessions that have been saved so far.
func Ask(shop *hooktest.Shop) report.Query {
	shop.T.Helper()
	h, err := history.Open(&history.Scrubbers{Getenv: shop.Getenv})
	shop.Must(err)
	list, err := prices.Load(disk.OS{}, h.User.Config)
	shop.Must(err)
	return report.Query{History: h, Prices: list, Project: h.Tree(shop.Root)}
}

// AskAll covers those of every project.
func AskAll(shop *hooktest.Shop) report.Query {
	shop.T.Helper()
	q := Ask(shop)
	q.All = true
	return q
}
