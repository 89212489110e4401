package session

import (
	"slices"
	"time"

	"enforce/internal/parallel"
	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// TimedRequest is a request and when it was made.
type TimedRequest struct {
	transcript.Request
	// ModelName is the request's Model, which is scrubbed too, for showing.
	ModelName privacy.Text
	UnixMilli int64
}

// Time returns when the request was made.
func (b TimedRequest) Time() time.Time { return time.UnixMilli(b.UnixMilli) }

// RequestSet collects a session's requests, each once.
type RequestSet struct {
	List  []TimedRequest
	index map[uint64]int
	// loggedModel is the last request's, and model that name scrubbed.
	loggedModel string
	model       privacy.Text
}

// Add takes the record of one of the session's requests. It returns its index in the list, and whether it is new there.
func (b *RequestSet) Add(s *Session, r *transcript.Record) (int, bool) {
	i, seen := b.index[r.Request.ID]
	if !seen {
		if b.index == nil {
			b.index = map[uint64]int{}
		}
		i = len(b.List)
		b.List = append(b.List, TimedRequest{UnixMilli: r.Time.UnixMilli()})
		b.index[r.Request.ID] = i
	}
	if r.Request.Model != b.loggedModel {
		b.loggedModel = r.Request.Model
		b.model = s.modelName(r.Request.Model)
	}
	have := &b.List[i]
	if r.Request.Total() > have.Total() {
		have.Request = r.Request
		have.Model = b.model.String()
		have.ModelName = b.model
	}
	return i, !seen
}

// Requests returns the requests in each session's logs, those that it only copied included.
func (h *History) Requests(sessions []*Session) []StoredRequests {
	return gather(h, "usage", sessions, nil, func(s *Session) StoredRequests {
		var requests RequestSet
		for r := range s.Records(transcript.Usage) {
			if r.Kind == transcript.Requested {
				requests.Add(s, r)
			}
		}
		return requests.Stored()
	}, StoredRequests.hasUnusualModel)
}

// dropCopiesOfSome is [DropCopies] for the lists that are wanted, which it asks about in order.
// Of the others it looks only at the requests that the wanted ones have too.
func dropCopiesOfSome(stored []StoredRequests, wanted func(int) bool) [][]TimedRequest {
	var chosen []int
	ids := map[uint64]bool{}
	for i, requests := range stored {
		if wanted(i) {
			chosen = append(chosen, i)
			for b := range requests.All() {
				ids[b.ID] = true
			}
		}
	}
	lists := make([][]TimedRequest, len(stored))
	parallel.For(len(stored), func(i int) {
		for b := range stored[i].All() {
			if ids[b.ID] {
				lists[i] = append(lists[i], b)
			}
		}
	})
	lists = keepInOwner(lists)
	for n, i := range chosen {
		lists[n] = lists[i]
	}
	return lists[:len(chosen)]
}

// DropCopies leaves each request only in the list of the session that made it, with
// the largest counts that any copy has. The lists are in the order in which the sessions began.
func DropCopies(stored []StoredRequests) [][]TimedRequest {
	lists := make([][]TimedRequest, len(stored))
	parallel.For(len(stored), func(i int) {
		lists[i] = slices.AppendSeq(make([]TimedRequest, 0, len(stored[i].List)), stored[i].All())
	})
	return keepInOwner(lists)
}

// keepInOwner removes each request from all lists but the first in which it is not marked as a copy.
func keepInOwner(lists [][]TimedRequest) [][]TimedRequest {
	n := 0
	for _, list := range lists {
		n += len(list)
	}
	owners := make(map[uint64]*TimedRequest, n)
	for _, list := range lists {
		for i := range list {
			this := &list[i]
			owner := owners[this.ID]
			if owner == nil {
				owners[this.ID] = this
				continue
			}
			if owner.Copied && !this.Copied {
				owners[this.ID] = this
				owner, this = this, owner
			}
			if this.Total() > owner.Total() {
				owner.Tokens = this.Tokens
			}
			this.Tokens = transcript.Tokens{}
		}
	}
	for i, list := range lists {
		lists[i] = slices.DeleteFunc(list, func(b TimedRequest) bool { return b.Total() == 0 })
	}
	return lists
}
