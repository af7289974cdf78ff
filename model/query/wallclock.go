package query

import (
	"math"
	"time"
)

// WallClock converts Unix nanoseconds to a zone's local time. It caches the zone's
// offset for as long as that is in force, so it is for one goroutine.
type WallClock struct {
	Zone *time.Location

	offset   int64
	from, to int64 // when offset is in force
}

// OffsetAt returns how many nanoseconds the zone is ahead of UTC at a time.
func (w *WallClock) OffsetAt(at int64) int64 {
	if at >= w.from && at < w.to {
		return w.offset
	}
	local := time.Unix(0, at).In(w.Zone)
	_, seconds := local.Zone()
	w.offset = int64(seconds) * int64(time.Second)
	from, to := local.ZoneBounds()
	w.from = unixNanos(from)
	w.to = unixNanos(to)
	if to.IsZero() {
		w.to = math.MaxInt64
	}
	return w.offset
}

func (w *WallClock) timeOfDay(at int64) int64 { return (at + w.OffsetAt(at)) % int64(Day) }

// unixNanos is Time.UnixNano, except that a year out of range gives the nearest limit.
func unixNanos(t time.Time) int64 { return int64(t.Sub(time.Unix(0, 0))) }
