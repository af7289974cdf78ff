package stats

import (
	"math"
	"time"

	"github.com/tracewalk/tracewalk/internal/percentile"
)

func latencyOf(seconds *percentile.Samples) Latency {
	if seconds.Len() == 0 {
		return Latency{}
	}
	at := seconds.At(50, 95, 99, 100)
	nanoseconds := math.Round(seconds.Sum() * float64(time.Second))
	return Latency{Count: seconds.Len(), Sum: nanoseconds / float64(time.Second), P50: at[0], P95: at[1], P99: at[2], Max: at[3]}
}
