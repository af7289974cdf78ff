package columns

import (
	"slices"
	"testing"
)

func TestFit(t *testing.T) {
	name := Column{Width: 20, Least: 5, Readable: 10}
	table := []Column{name, {Width: 8, Rank: 1}, {}, {Width: 2, Rank: 2, Most: 6}}
	for _, c := range []struct {
		name string
		line Line
		want []int
	}{
		{"no limit", Line{Gap: 1}, []int{20, 8, 0, 2}},
		{"room to grow", Line{Width: 34, Gap: 1}, []int{20, 8, 0, 4}},
		{"growth has a limit", Line{Width: 99, Gap: 1}, []int{20, 8, 0, 6}},
		{"a name is cut first", Line{Width: 22, Gap: 1}, []int{10, 8, 0, 2}},
		{"then the highest rank goes", Line{Width: 21, Gap: 1}, []int{12, 8, 0, 0}},
		{"higher ranks go with a lower", Line{Width: 15, Gap: 1}, []int{15, 0, 0, 0}},
		{"unless they may backfill", Line{Width: 15, Gap: 1, Backfill: true}, []int{12, 0, 0, 2}},
		{"rank 0 stays", Line{Width: 3, Gap: 1}, []int{5, 0, 0, 0}},
	} {
		if got := c.line.Fit(table); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
