package stats

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Charts are the shapes of a selection, as numbers to draw.
type Charts struct {
	// Latency counts model calls by duration, or spans if there is no call.
	Latency []Bin
	OfCalls bool

	// Series has the totals of each Step of time, from the first span to the last.
	Series  []Period
	Step    time.Duration
	Measure Measure // what the series is best drawn by

	// Sizes has the input of the first call of each trace, then of the second, and so
	// on, which shows context growing. Where no trace has a second call, it has the
	// calls one after another instead, and ByPlace is false.
	Sizes   []Size
	ByPlace bool
}

// Bin counts the durations that are at least From and less than To.
type Bin struct {
	From, To time.Duration
	Count    int
}

// Period is the totals of the spans that began in one step of a series.
type Period struct {
	Start int64 // Unix nanoseconds
	model.Totals
}

// Size is the input tokens of the calls from the First to the Last, counting from 1.
type Size struct {
	First, Last int
	Calls       int
	Sum, Max    int64
}

// Mean is the average input of a call.
func (s Size) Mean() float64 { return ratio(float64(s.Sum), float64(s.Calls)) }

// Frame is the room that charts have: at most Bins bins, and Points in the others.
type Frame struct {
	Bins, Points int
	Zone         *time.Location
}

// Chart measures the shapes of a selection. It fails only when ctx ends.
func Chart(ctx context.Context, s *query.Selection, frame Frame) (*Charts, error) {
	var calls, others histogram
	var growth growth
	first, last := int64(math.MaxInt64), int64(0)
	charts := new(Charts)
	s.Walk(ctx, func(_ int, span model.Span) {
		if query.IsStandIn(span) {
			return
		}
		if at := span.Time(); at != 0 {
			first, last = min(first, at), max(last, at)
		}
		if span.IsCall() {
			charts.OfCalls = true
			calls.add(span)
			growth.add(span)
		} else if !charts.OfCalls {
			others.add(span)
		}
	})
	if charts.Latency = others.bins(frame.Bins); charts.OfCalls {
		charts.Latency = calls.bins(frame.Bins)
	}
	charts.Sizes, charts.ByPlace = growth.sizes(max(frame.Points, 1))
	if first <= last {
		charts.Series, charts.Step = series(ctx, s, first, last, frame)
	}
	var sum model.Totals
	for i := range charts.Series {
		sum.Add(&charts.Series[i].Totals)
	}
	charts.Measure = measureOf(&sum)
	return charts, ctx.Err()
}

// edges are round lengths of time. Up to a minute there are ten to each power of ten.
var edges = func() (edges [74]time.Duration) {
	const s, m, h = time.Second, time.Minute, time.Hour
	list := edges[:1]
	for tenth := time.Millisecond / 10; tenth <= s; tenth *= 10 {
		for _, tenths := range []time.Duration{10, 12, 15, 20, 25, 30, 40, 50, 60, 80} {
			if tenths*tenth <= m {
				list = append(list, tenths*tenth)
			}
		}
	}
	copy(edges[len(list):], []time.Duration{
		90 * s, 2 * m, 3 * m, 4 * m, 5 * m, 7 * m, 10 * m, 15 * m, 20 * m, 30 * m, 45 * m,
		h, 90 * m, 2 * h, 3 * h, 6 * h, 12 * h, day, 2 * day, 7 * day, 30 * day, 90 * day, 365 * day, math.MaxInt64,
	})
	return edges
}()

type histogram [len(edges) - 1]int

func (h *histogram) add(span model.Span) {
	if _, ok := query.SpanSeconds(span); ok {
		i, exact := slices.BinarySearch(edges[:len(h)], span.Duration())
		h[i-int(one(!exact))]++
	}
}

// bins leaves out the empty ends, and joins neighbours until the rest fits.
func (h *histogram) bins(most int) (bins []Bin) {
	from, to := 0, len(h)
	for from < to && h[from] == 0 {
		from++
	}
	for from < to && h[to-1] == 0 {
		to--
	}
	for each := (to-from-1)/max(most, 1) + 1; from < to; from += each {
		bin := Bin{From: edges[from], To: edges[min(from+each, to)]}
		for _, count := range h[from:min(from+each, to)] {
			bin.Count += count
		}
		bins = append(bins, bin)
	}
	return bins
}

func series(ctx context.Context, s *query.Selection, first, last int64, frame Frame) ([]Period, time.Duration) {
	step := roundStep(time.Duration(last-first) / time.Duration(max(frame.Points-1, 1)))
	wall := &query.WallClock{Zone: frame.Zone}
	offset := wall.OffsetAt(first)
	index := func(at int64) int64 {
		if step >= day { // days begin at midnight in summer too
			return (at + wall.OffsetAt(at)) / int64(step)
		}
		return (at + offset) / int64(step)
	}
	origin := index(first)
	periods := make([]Period, index(last)-origin+1)
	for i := range periods {
		local := (origin + int64(i)) * int64(step)
		if periods[i].Start = local - offset; step >= day {
			periods[i].Start = local - wall.OffsetAt(periods[i].Start)
		}
	}
	s.Walk(ctx, func(_ int, span model.Span) {
		if at := span.Time(); at != 0 && !query.IsStandIn(span) {
			periods[min(max(index(at)-origin, 0), int64(len(periods)-1))].AddSpan(span)
		}
	})
	return periods, step
}

// roundStep returns a step longer than least that divides a day, or is some days.
func roundStep(least time.Duration) time.Duration {
	const s, m, h = time.Second, time.Minute, time.Hour
	for _, step := range []time.Duration{
		s / 10, s / 2, s, 2 * s, 5 * s, 10 * s, 15 * s, 30 * s, m, 2 * m, 5 * m, 10 * m, 15 * m, 30 * m, h, 2 * h, 3 * h, 6 * h, 12 * h,
	} {
		if step > least {
			return step
		}
	}
	return (least/day + 1) * day
}
