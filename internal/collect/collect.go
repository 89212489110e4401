package collect

import (
	"cmp"
	"maps"
	"slices"
)

// Rank orders false before true.
func Rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// NonNil makes a slice that is [] in JSON, not null.
func NonNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Sorted returns a map's values in the given order, and where that ties, in the order of their keys.
func Sorted[K cmp.Ordered, V any](m map[K]*V, order func(a, b *V) int) []V {
	keys := slices.Sorted(maps.Keys(m))
	slices.SortStableFunc(keys, func(a, b K) int { return order(m[a], m[b]) })
	values := make([]V, len(keys))
	for i, key := range keys {
		values[i] = *m[key]
	}
	return values
}

// At returns the map's value for a key, which it makes if there is none.
func At[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}
