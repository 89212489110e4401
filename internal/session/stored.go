package session

import (
	"encoding/binary"
	"iter"
	"slices"

	"enforce/internal/privacy"
	"enforce/internal/transcript"
)

// StoredRequests is a [RequestSet] as the cache keeps it. There can be a million requests, most of which a report does not need.
type StoredRequests struct {
	Count int
	// First and Last are the times of the earliest and the latest, in Unix milliseconds.
	First, Last int64
	// Copies means that the log says of some that they were made by another session.
	Copies bool
	Models []privacy.Text
	Data   []byte
}

// numbers lists what is stored of a request besides its id, its time and its flags.
func numbers(b *TimedRequest) [6]*int {
	return [...]*int{&b.Input, &b.CacheRead, &b.CacheWrite, &b.CacheWriteHour, &b.Output, &b.Searches}
}

// The flags of a packed request. Its tier is below them, and the place of its model above.
const (
	aside = 4 << iota
	copied
	firstModel
)

// Stored returns the requests so far.
func (b *RequestSet) Stored() StoredRequests {
	p := StoredRequests{Count: len(b.List)}
	for i := range b.List {
		r := &b.List[i]
		if !slices.Contains(p.Models, r.ModelName) {
			p.Models = append(p.Models, r.ModelName)
		}
		if i == 0 || r.UnixMilli < p.First {
			p.First = r.UnixMilli
		}
		flags := uint64(r.Tier) + firstModel*uint64(slices.Index(p.Models, r.ModelName))
		if r.Aside {
			flags += aside
		}
		if r.Copied {
			flags += copied
			p.Copies = true
		}
		p.Data = binary.LittleEndian.AppendUint64(p.Data, r.ID)
		p.Last = max(p.Last, r.UnixMilli)
		p.Data = binary.AppendUvarint(binary.LittleEndian.AppendUint64(p.Data, uint64(r.UnixMilli)), flags)
		for _, n := range numbers(r) {
			p.Data = binary.AppendUvarint(p.Data, uint64(*n))
		}
	}
	return p
}

func (p StoredRequests) hasUnusualModel() bool {
	return slices.ContainsFunc(p.Models, func(name privacy.Text) bool { return !isUsualModel(name.String()) })
}

// All yields the requests in their order.
func (p StoredRequests) All() iter.Seq[TimedRequest] {
	return func(yield func(TimedRequest) bool) {
		data := p.Data
		next := func() uint64 {
			n, size := binary.Uvarint(data)
			data = data[size:]
			return n
		}
		for len(data) > 0 {
			var b TimedRequest
			b.ID = binary.LittleEndian.Uint64(data)
			b.UnixMilli = int64(binary.LittleEndian.Uint64(data[8:]))
			data = data[16:]
			flags := next()
			b.Tier = transcript.Tier(flags % aside)
			b.Aside = flags&aside != 0
			b.Copied = flags&copied != 0
			b.ModelName = p.Models[flags/firstModel]
			b.Model = b.ModelName.String()
			for _, n := range numbers(&b) {
				*n = int(next())
			}
			if !yield(b) {
				return
			}
		}
	}
}
