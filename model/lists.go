package model

import (
	"cmp"
	"maps"
	"slices"
)

// appendNew appends an item unless the list has it.
func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// without deletes an item from a list, in place.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}

func sortedKeys[K cmp.Ordered](set map[K]struct{}) []K { return slices.Sorted(maps.Keys(set)) }

// zeroed returns size zero items, in buffer if it is large enough.
func zeroed[T any](buffer []T, size int) []T {
	buffer = slices.Grow(buffer[:0], size)[:size]
	clear(buffer)
	return buffer
}

// emptied returns an empty map, which is m if that is small. Clearing takes time in
// proportion to the largest size that a map has had.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > maxScanned {
		return map[K]V{}
	}
	clear(m)
	return m
}
