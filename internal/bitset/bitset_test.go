package bitset_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/internal/bitset"
)

func TestRangesAgreeWithAListOfMembers(t *testing.T) {
	const size = 300
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		from := random.IntN(size)
		to := from + random.IntN(size-from+1)
		set := bitset.New(size)
		var members []int
		for i := random.IntN(90); i < size; i += 1 + random.IntN(90) {
			set.Add(i)
			if from <= i && i < to {
				members = append(members, i)
			}
		}
		bounded := slices.Concat([]int{from - 1}, members, []int{to})
		want := [...]int{bounded[1], bounded[len(members)], len(members)}
		if got := [...]int{set.Next(from, to), set.Previous(from, to), set.Count(from, to)}; got != want {
			t.Fatalf("[%d, %d) of %v: next, previous and count are %v, want %v", from, to, members, got, want)
		}
		shifted := bitset.New(size)
		shifted.AddRange(0, set, from, to-from)
		for i := range size {
			if shifted.Has(i) != slices.Contains(members, from+i) {
				t.Fatalf("[%d, %d) of %v: the shifted copy is wrong at %d", from, to, members, i)
			}
		}
	}
}
