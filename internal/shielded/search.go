package shielded

import (
	"slices"

	"enforce/internal/pattern"
	"enforce/internal/saved"
	"enforce/internal/text"
)

// SearchResult is the lines of saved output that match a pattern, the newest output's first.
type SearchResult struct {
	Matches []Line `json:"matches"`
	// More means that the search stopped at its limit.
	More bool `json:"more"`
	// Searched counts the outputs. Skipped says why some other was not searched, if any was not.
	Searched int   `json:"-"`
	Skipped  error `json:"-"`
}

// maxExcerpt is how many bytes of a matching line are kept.
const maxExcerpt = 600

// Search looks in the output with an id, or with "" in all. A limit of 0 is none.
func (s SavedOutputs) Search(wanted *pattern.Pattern, id string, limit int) (SearchResult, error) {
	outputs, refusal := s.readable()
	if id != "" {
		o, err := s.find(id)
		if err != nil {
			return SearchResult{}, err
		}
		outputs, refusal = []saved.Output{o}, nil
	}
	if refusal != nil && len(outputs) == 0 {
		return SearchResult{}, refusal
	}
	found := SearchResult{Matches: []Line{}, Searched: len(outputs), Skipped: refusal}
	for _, o := range slices.Backward(outputs) {
		err := eachLine(o, func(n int, part []byte) bool {
			if wanted.Find(text.View(part)) < 0 {
				return true
			}
			// What counts is a match in what may be shown, or a search could spell out a secret.
			line := s.scrub(part)
			at := wanted.Find(line)
			if at < 0 {
				return true
			}
			if limit > 0 && len(found.Matches) == limit {
				found.More = true
				return false
			}
			found.Matches = append(found.Matches, Line{o.ID, n, text.Excerpt(line, at, maxExcerpt)})
			return true
		})
		if err != nil || found.More {
			return found, err
		}
	}
	return found, nil
}
