package chunked_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/internal/chunked"
)

const chunk = chunked.VersionedChunk

// counting returns an array whose items equal their indexes.
func counting(length uint32) *chunked.Versioned[uint32, uint32] {
	array := chunked.NewVersioned[uint32, uint32]()
	for array.Len() < length {
		i, item := array.Add()
		*item = i
	}
	return &array
}

func TestAFrozenVersionKeepsItsItems(t *testing.T) {
	array := counting(2*chunk + 5)
	version := array.Freeze()
	array.Add()
	for i := range array.Len() {
		*array.Edit(i) = 7
	}
	for i := range uint32(2*chunk + 5) {
		if *version.At(i) != i || *array.At(i) != 7 {
			t.Fatalf("item %d is %d in the version and %d in the array", i, *version.At(i), *array.At(i))
		}
	}
	if !version.Reaches(2*chunk) || version.Reaches(3*chunk) {
		t.Error("the version does not reach just its three chunks")
	}
}

func TestStableItemsNeverMove(t *testing.T) {
	array := new(chunked.Stable[int])
	first := array.At(array.Add(1))
	for i := range 20_000 {
		if got := *array.At(array.Add(i)); got != i {
			t.Fatalf("added %d, read %d", i, got)
		}
	}
	if first != array.At(0) || array.Len() != 20_001 {
		t.Error("the first item moved, or the length is wrong")
	}
}
