package audit

import (
	"math"
	"slices"
	"time"

	"enforce/internal/collect"
	"enforce/internal/instructions"
	"enforce/internal/privacy"
	"enforce/internal/report"
	"enforce/internal/session"
	"enforce/internal/session/cost"
	"enforce/internal/text"
)

// InstructionFile is an instruction file and what it costs.
type InstructionFile struct {
	// Path is relative to the project's root, if the file lies inside. Links has its other names.
	Path    privacy.Text   `json:"path"`
	Links   []privacy.Text `json:"links,omitempty"`
	Bytes   int            `json:"bytes"`
	Readers []LoadingAgent `json:"readers"`
	// Unread says why its rules were not read.
	Unread privacy.Text `json:"unread,omitempty"`
	Tokens int          `json:"tokens"`
	Rules  int          `json:"rules"`
	// Week is nil for a file that is loaded only for some work, and where no session that loads it is logged.
	Week *WeeklyCost `json:"per_week"`
}

// LoadingAgent is an [instructions.Reader] as it is shown.
type LoadingAgent struct {
	Agent privacy.Text `json:"agent"`
	Scope privacy.Text `json:"scope,omitempty"`
	Via   privacy.Text `json:"via,omitempty"`
	Bytes int          `json:"bytes"`
}

func describeFile(secrets *privacy.Scrubber, f *instructions.File) InstructionFile {
	file := InstructionFile{Path: secrets.Scrub(f.Path), Bytes: f.Bytes, Unread: secrets.Scrub(f.Unread), Tokens: text.TokensIn(f.Bytes)}
	for _, link := range f.Links {
		file.Links = append(file.Links, secrets.Scrub(link))
	}
	for _, r := range f.Readers {
		file.Readers = append(file.Readers, LoadingAgent{secrets.Scrub(r.Agent), secrets.Scrub(r.Scope), secrets.Scrub(r.Via), r.Bytes})
	}
	return file
}

// Agents returns the names of those that load the file.
func (file InstructionFile) Agents() []privacy.Text {
	var names []privacy.Text
	for _, r := range file.Readers {
		if !slices.Contains(names, r.Agent) {
			names = append(names, r.Agent)
		}
	}
	return names
}

// WeeklyCost estimates what carrying some text takes in an average week.
type WeeklyCost struct {
	Requests int         `json:"requests"`
	Tokens   int         `json:"tokens"`
	Cost     cost.Amount `json:"cost_usd"`
}

// priceFiles prices each file as it is now, for each request of the agents that always load it.
// active counts the sessions that made a request in the query's span.
func priceFiles(q report.Query, set *instructions.Set, sessions []*session.Session) (files []InstructionFile, active int, weeks float64) {
	type load struct {
		requests int
		perToken cost.Amount
	}
	loads := map[string]*load{}
	first := int64(1 << 62) // later than any request
	last := int64(0)
	for i, requests := range q.History.OwnRequests(sessions, q.Since) {
		counted := false
		for n, b := range requests {
			if b.Aside || !q.Covers(b.UnixMilli) {
				continue
			}
			if !counted {
				active++
				counted = true
			}
			l := collect.At(loads, sessions[i].Agent.Name.String())
			l.requests++
			l.perToken.Add(cost.Carrying(q.Prices, b, 1, n == 0 || b.CacheRead == 0))
			if b.UnixMilli > 0 {
				first = min(first, b.UnixMilli)
				last = max(last, b.UnixMilli)
			}
		}
	}
	weeks = max(1, float64(last-first)/float64((7*24*time.Hour).Milliseconds()))
	for _, f := range set.Files {
		file := describeFile(q.Secrets(), f)
		sum := WeeklyCost{}
		for _, agent := range f.Agents() {
			l := loads[agent]
			tokens := text.TokensIn(f.AlwaysLoadedBytes(agent))
			if l != nil && tokens > 0 {
				sum.Requests += l.requests
				sum.Tokens += l.requests * tokens
				sum.Cost.Add(cost.Amount{USD: l.perToken.USD * float64(tokens) / weeks, Priced: l.perToken.Priced, Unpriced: l.perToken.Unpriced})
			}
		}
		if sum.Requests > 0 {
			file.Week = &WeeklyCost{int(math.Ceil(float64(sum.Requests) / weeks)), int(float64(sum.Tokens) / weeks), sum.Cost}
		}
		files = append(files, file)
	}
	return collect.NonNil(files), active, weeks
}
