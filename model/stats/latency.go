package stats

import (
	"math"
	"time"

	"github.com/tracewalk/tracewalk/internal/percentile"
)

// Latency describes some lengths of time, in seconds. Percentiles are by nearest rank.
type Latency struct {
	Count                   int
	Sum, P50, P95, P99, Max float64
}

func latencyOf(seconds *percentile.Samples) Latency {
	if seconds.Len() == 0 {
		return Latency{}
	}
	// Rounding the sum to whole nanoseconds removes the error of adding fractions.
	sum := math.Round(seconds.Sum()*float64(time.Second)) / float64(time.Second)
	at := seconds.At(50, 95, 99, 100)
	return Latency{Count: seconds.Len(), Sum: sum, P50: at[0], P95: at[1], P99: at[2], Max: at[3]}
}
