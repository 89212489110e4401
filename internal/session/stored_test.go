package session

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"enforce/internal/transcript"
)

func TestPackingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bill := RequestSet{List: rapid.SliceOf(rapid.Make[TimedRequest]()).Draw(t, "requests")}
		for i := range bill.List {
			bill.List[i].Tier &= transcript.OtherTier
			bill.List[i].Model = bill.List[i].ModelName.String()
		}
		if got := slices.Collect(bill.Stored().All()); !slices.Equal(got, bill.List) {
			t.Errorf("got %v", got)
		}
	})
}
