package stats

import (
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Bin counts the durations that are at least From and less than To.
type Bin struct {
	From, To time.Duration
	Count    int
}

// edges are the round lengths of time at which bins meet, from 0 to the longest
// duration. From a millisecond up to a minute there are ten to each power of ten.
var edges = func() []time.Duration {
	const second, minute, hour, day = time.Second, time.Minute, time.Hour, query.Day
	list := []time.Duration{0}
	for tenth := time.Millisecond / 10; tenth <= second; tenth *= 10 {
		for _, tenths := range []time.Duration{10, 12, 15, 20, 25, 30, 40, 50, 60, 80} {
			if edge := tenths * tenth; edge <= minute {
				list = append(list, edge)
			}
		}
	}
	return append(list,
		90*second, 2*minute, 3*minute, 4*minute, 5*minute, 7*minute,
		10*minute, 15*minute, 20*minute, 30*minute, 45*minute,
		hour, 90*minute, 2*hour, 3*hour, 6*hour, 12*hour,
		day, 2*day, 7*day, 30*day, 90*day, 365*day, math.MaxInt64,
	)
}()

// histogram counts spans by duration. The zero value is empty.
type histogram struct {
	counts []int // counts[i] is for the durations from edges[i] up to edges[i+1]
}

func (h *histogram) add(span model.Span) {
	if _, timed := query.SpanSeconds(span); !timed {
		return
	}
	if h.counts == nil {
		h.counts = make([]int, len(edges)-1)
	}
	i, onEdge := slices.BinarySearch(edges[:len(h.counts)], span.Duration())
	if !onEdge {
		i--
	}
	h.counts[i]++
}

// bins leaves out the empty ends, and joins neighbours until there are no more than most.
func (h *histogram) bins(most int) []Bin {
	from := 0
	to := len(h.counts)
	for from < to && h.counts[from] == 0 {
		from++
	}
	for from < to && h.counts[to-1] == 0 {
		to--
	}
	width := perPoint(to-from, most)
	var bins []Bin
	for start := from; start < to; start += width {
		end := min(start+width, to)
		bin := Bin{From: edges[start], To: edges[end]}
		for _, count := range h.counts[start:end] {
			bin.Count += count
		}
		bins = append(bins, bin)
	}
	return bins
}
