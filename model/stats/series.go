package stats

import (
	"context"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Period is the totals of the spans that began in one step of a series.
type Period struct {
	Start int64 // Unix nanoseconds
	model.Totals
}

// series totals the spans, which began from first to last, in steps that fit the frame.
func series(ctx context.Context, selection *query.Selection, first, last int64, frame Frame) ([]Period, time.Duration) {
	step := roundStep(time.Duration(last-first) / time.Duration(max(frame.Points-1, 1)))

	// Steps begin at round local times. Steps of days follow the zone's changes, so that
	// they begin at midnight in summer too. Shorter ones keep one offset, and so one length.
	clock := &query.WallClock{Zone: frame.Zone}
	firstOffset := clock.OffsetAt(first)
	offsetAt := func(at int64) int64 {
		if step >= query.Day {
			return clock.OffsetAt(at)
		}
		return firstOffset
	}
	stepOf := func(at int64) int64 { return (at + offsetAt(at)) / int64(step) }

	firstStep := stepOf(first)
	periods := make([]Period, stepOf(last)-firstStep+1)
	for i := range periods {
		localStart := (firstStep + int64(i)) * int64(step)
		periods[i].Start = localStart - offsetAt(localStart-firstOffset)
	}
	selection.Walk(ctx, func(_ int, span model.Span) {
		if at := span.Time(); at != 0 && !query.IsStandIn(span) {
			i := min(max(stepOf(at)-firstStep, 0), int64(len(periods)-1))
			periods[i].AddSpan(span)
		}
	})
	return periods, step
}

// shortSteps each divide a day evenly.
var shortSteps = []time.Duration{
	100 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 15 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour,
}

// roundStep returns the first of shortSteps that is longer than least, or else whole days.
func roundStep(least time.Duration) time.Duration {
	for _, step := range shortSteps {
		if step > least {
			return step
		}
	}
	return (least/query.Day + 1) * query.Day
}
