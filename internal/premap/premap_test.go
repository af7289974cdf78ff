package premap_test

import (
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/internal/premap"
)

func TestSlicesOfASlabAreZeroAndApart(t *testing.T) {
	var slab premap.Slab[int]
	var made [][]int
	for length := range 600 {
		items := slab.Make(length)
		if len(items) != length || cap(items) != length || !slices.Equal(items, make([]int, length)) {
			t.Fatalf("Make(%d) gave %v, with room for %d", length, items, cap(items))
		}
		copy(items, slices.Repeat([]int{length}, length))
		made = append(made, items)
	}
	for length, items := range made {
		if !slices.Equal(items, slices.Repeat([]int{length}, length)) {
			t.Fatalf("the slice of %d was written over", length)
		}
	}
}
