package stats

import (
	"context"
	"math"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Charts are the distributions of a selection, as numbers to draw.
type Charts struct {
	// Latency counts model calls by duration if OfCalls, and otherwise all spans.
	Latency []Bin
	OfCalls bool

	// Series has the totals of each Step of time, from the first span to the last.
	Series []Period
	Step   time.Duration
	Basis  Basis // what the series is best drawn by

	// Sizes has the input of the first call of each trace, then of the second, and so
	// on, which shows context growing. Where no trace has a second call, it has the
	// calls one after another instead, and ByPlace is false.
	Sizes   []Size
	ByPlace bool
}

// Frame is the room that charts have: at most Bins bins in the histogram, and Points
// points in each of the others.
type Frame struct {
	Bins, Points int
	Zone         *time.Location
}

// Chart measures the distributions of a selection. It fails only when ctx ends.
func Chart(ctx context.Context, selection *query.Selection, frame Frame) (*Charts, error) {
	charts := new(Charts)
	var durations histogram
	var inputs inputSizes
	var first, last int64 = math.MaxInt64, 0
	selection.Walk(ctx, func(_ int, span model.Span) {
		if query.IsStandIn(span) {
			return
		}
		if at := span.Time(); at != 0 {
			first = min(first, at)
			last = max(last, at)
		}
		if span.IsCall() && !charts.OfCalls {
			charts.OfCalls = true
			durations = histogram{} // other spans are counted only until there is a call
		}
		if span.IsCall() || !charts.OfCalls {
			durations.add(span)
		}
		if span.IsCall() {
			inputs.add(span)
		}
	})
	charts.Latency = durations.bins(max(frame.Bins, 1))
	charts.Sizes, charts.ByPlace = inputs.sizes(max(frame.Points, 1))
	if first <= last {
		charts.Series, charts.Step = series(ctx, selection, first, last, frame)
	}
	var sum model.Totals
	for i := range charts.Series {
		sum.Add(&charts.Series[i].Totals)
	}
	charts.Basis = basisFor(&sum)
	return charts, ctx.Err()
}

// perPoint returns how many of count neighbours each point must cover, to make at most points.
func perPoint(count, points int) int { return max((count+points-1)/points, 1) }
