package session

import (
	"iter"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// StoredRequests is a [RequestSet] as the cache keeps it.
type StoredRequests struct {
	List []storedRequest
	// First and Last are the times of the earliest and the latest, in Unix milliseconds.
	First, Last int64
	// Copies means that the log says of some that they were made by another session.
	Copies bool
	Models []privacy.Text
}

// storedRequest is a [TimedRequest] with its model as an index into [StoredRequests.Models].
type storedRequest struct {
	Tokens          transcript.Tokens
	ID              uint64
	UnixMilli       int64
	Model, Searches int
	Tier            transcript.Tier
	Aside, Copied   bool
}

// Stored returns the requests so far.
func (set *RequestSet) Stored() StoredRequests {
	stored := StoredRequests{List: make([]storedRequest, len(set.List))}
	for i, r := range set.List {
		if !slices.Contains(stored.Models, r.ModelName) {
			stored.Models = append(stored.Models, r.ModelName)
		}
		if i == 0 || r.UnixMilli < stored.First {
			stored.First = r.UnixMilli
		}
		stored.Last = max(stored.Last, r.UnixMilli)
		stored.Copies = stored.Copies || r.Copied
		stored.List[i] = storedRequest{
			Tokens: r.Tokens, ID: r.ID, UnixMilli: r.UnixMilli, Model: slices.Index(stored.Models, r.ModelName),
			Searches: r.Searches, Tier: r.Tier, Aside: r.Aside, Copied: r.Copied,
		}
	}
	return stored
}

func (s StoredRequests) hasUnusualModel() bool {
	return slices.ContainsFunc(s.Models, func(name privacy.Text) bool { return !isUsualModel(name.String()) })
}

// All yields the requests in their order.
func (s StoredRequests) All() iter.Seq[TimedRequest] {
	return func(yield func(TimedRequest) bool) {
		for _, r := range s.List {
			model := s.Models[r.Model]
			request := transcript.Request{
				Tokens: r.Tokens, ID: r.ID, Model: model.String(), Searches: r.Searches, Tier: r.Tier, Aside: r.Aside, Copied: r.Copied,
			}
			if !yield(TimedRequest{request, model, r.UnixMilli}) {
				return
			}
		}
	}
}
