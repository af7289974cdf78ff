package redact

import (
	"slices"
	"testing"
)

func TestPartsEndWithBlocksUnlessThoseAreHuge(t *testing.T) {
	places := make([]place, 16000)
	for i := range places {
		places[i] = place(i) << 32
	}
	var sizes []int
	for _, part := range divide(places, func(p place) uint32 { return min(p.arrival()/1500, 4) }) {
		sizes = append(sizes, len(part))
	}
	if want := []int{3000, 3000, largestPart, 10000 - largestPart}; !slices.Equal(sizes, want) {
		t.Errorf("the parts have %v spans, want %v", sizes, want)
	}
}
