package percentile_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/internal/percentile"
)

func TestPercentilesAreThoseOfSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, count := range []int{1, 16, 17, 100, 4096, 4097, 30_000} {
		var parts [3]percentile.Samples
		values := make([]float64, count)
		for i := range values {
			values[i] = float64(random.IntN(90_000)) / 1000
			parts[random.IntN(len(parts))].Add(values[i])
		}
		parts[0].Merge(&parts[1])
		parts[0].Merge(&parts[2])
		slices.Sort(values)
		var want []float64
		for _, percent := range []int{1, 50, 95, 100} {
			want = append(want, values[(percent*count+99)/100-1])
		}
		if got := parts[0].At(1, 50, 95, 100); !slices.Equal(got, want) {
			t.Errorf("of %d values: got %v, want %v", count, got, want)
		}
	}
}
