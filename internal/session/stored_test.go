package session

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestStoringLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		requests := RequestSet{List: rapid.SliceOf(rapid.Make[TimedRequest]()).Draw(t, "requests")}
		for i := range requests.List {

			requests.List[i].Model = requests.List[i].ModelName.String()
		}
		if got := slices.Collect(requests.Stored().All()); !slices.Equal(got, requests.List) {
			t.Errorf("got %v", got)
		}
	})
}
