package history

import (
	"slices"
	"time"

	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// Billed is a request and when it was made.
type Billed struct {
	transcript.Request
	// ModelName is the request's Model, which is scrubbed too, for showing.
	ModelName privacy.Text
	UnixMilli int64
}

// Time returns when the request was made.
func (b Billed) Time() time.Time { return time.UnixMilli(b.UnixMilli) }

// Bill collects a session's requests, each once.
type Bill struct {
	Requests []Billed
	index    map[uint64]int
	// loggedModel is the last request's, and model that name scrubbed.
	loggedModel string
	model       privacy.Text
}

// Add takes the record of one of the session's requests. It returns its place in the list, and whether it is new there.
func (b *Bill) Add(s *Session, r *transcript.Record) (int, bool) {
	i, seen := b.index[r.Request.ID]
	if !seen {
		if b.index == nil {
			b.index = map[uint64]int{}
		}
		i, b.Requests = len(b.Requests), append(b.Requests, Billed{UnixMilli: r.Time.UnixMilli()})
		b.index[r.Request.ID] = i
	}
	if r.Request.Model != b.loggedModel {
		b.loggedModel, b.model = r.Request.Model, s.modelName(r.Request.Model)
	}
	if have := &b.Requests[i]; r.Request.Total() > have.Total() {
		have.Request = r.Request
		have.Model, have.ModelName = b.model.String(), b.model
	}
	return i, !seen
}

// Bills returns the requests in each session's logs, those that it only copied included.
func (h *History) Bills(sessions []*Session) []Packed {
	return gather(h, "usage", sessions, nil, func(s *Session) Packed {
		var bill Bill
		for r := range s.Records(transcript.Usage) {
			if r.Kind == transcript.Requested {
				bill.Add(s, r)
			}
		}
		return bill.Pack()
	}, Packed.hasUnusualModel)
}

// SettleSome is [Settle] for the bills that are wanted, which it asks about in order. The others are never unpacked whole.
func SettleSome(bills []Packed, wanted func(int) bool) [][]Billed {
	var chosen []int
	ids := map[uint64]bool{}
	for i, bill := range bills {
		if wanted(i) {
			chosen = append(chosen, i)
			for b := range bill.All() {
				ids[b.ID] = true
			}
		}
	}
	lists := make([][]Billed, len(bills))
	InParallel(len(bills), func(i int) {
		for b := range bills[i].All() {
			if ids[b.ID] {
				lists[i] = append(lists[i], b)
			}
		}
	})
	lists = settle(lists)
	for n, i := range chosen {
		lists[n] = lists[i]
	}
	return lists[:len(chosen)]
}

// Settle leaves each request only in the list of the session that made it, with
// the largest counts that any copy has. The bills are in the order in which the sessions began.
func Settle(bills []Packed) [][]Billed {
	lists := make([][]Billed, len(bills))
	InParallel(len(bills), func(i int) { lists[i] = slices.AppendSeq(make([]Billed, 0, bills[i].Count), bills[i].All()) })
	return settle(lists)
}

func settle(lists [][]Billed) [][]Billed {
	n := 0
	for _, list := range lists {
		n += len(list)
	}
	owners := make(map[uint64]*Billed, n)
	for _, list := range lists {
		for i := range list {
			this := &list[i]
			owner := owners[this.ID]
			if owner == nil {
				owners[this.ID] = this
				continue
			}
			if owner.Copied && !this.Copied {
				owners[this.ID], owner, this = this, this, owner
			}
			if this.Total() > owner.Total() {
				owner.Tokens = this.Tokens
			}
			this.Tokens = transcript.Tokens{}
		}
	}
	for i, list := range lists {
		lists[i] = slices.DeleteFunc(list, func(b Billed) bool { return b.Total() == 0 })
	}
	return lists
}
