package arena_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tracewalk/tracewalk/internal/arena"
)

func TestValuesThatGrowInTurnStayApart(t *testing.T) {
	var (
		texts               arena.Strings
		lists               arena.Lists[int]
		gotTexts, wantTexts [3]string
		gotLists, wantLists [3][]int
		random              = rand.New(rand.NewPCG(1, 2))
		current             int
	)
	for n := range 5000 {
		if random.IntN(20) == 0 {
			current = random.IntN(3)
		}
		piece := texts.Clone(strconv.Itoa(n))
		for range 2 {
			gotTexts[current] = texts.Concat(gotTexts[current], piece)
			wantTexts[current] += strconv.Itoa(n)
		}
		gotLists[current] = lists.Append(gotLists[current], n)
		wantLists[current] = append(wantLists[current], n)
	}
	if gotTexts != wantTexts || !slices.EqualFunc(gotLists[:], wantLists[:], slices.Equal) {
		t.Error("a string or a list was overwritten")
	}
}

func TestAppendCopiesAListFromElsewhere(t *testing.T) {
	var lists arena.Lists[int]
	if got := lists.Append([]int{1}, 2); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("got %v", got)
	}
}
