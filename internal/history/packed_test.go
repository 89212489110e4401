package history

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"enforce/internal/transcript"
)

func TestPackingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bill := Bill{Requests: rapid.SliceOf(rapid.Make[Billed]()).Draw(t, "requests")}
		for i := range bill.Requests {
			bill.Requests[i].Tier &= transcript.OtherTier
			bill.Requests[i].Model = bill.Requests[i].ModelName.String()
		}
		if got := slices.Collect(bill.Pack().All()); !slices.Equal(got, bill.Requests) {
			t.Errorf("got %v", got)
		}
	})
}
