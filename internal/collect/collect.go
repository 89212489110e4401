// Package collect helps to add values up by key, and to turn the result into an ordered list.
package collect

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// At returns the map's value for a key, after adding a zero one if there is none.
func At[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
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

// FalseFirst is [cmp.Compare] for booleans.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// TrueFirst is the reverse of [FalseFirst].
func TrueFirst(a, b bool) int { return FalseFirst(b, a) }

// NonNil returns a slice that is [] in JSON, not null.
func NonNil[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
