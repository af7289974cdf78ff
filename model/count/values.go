package count

import (
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Handle is the store's number for a record. A later arrival has a higher one, and zero is "none".
type Handle uint32

// TraceKey is the store's number for a trace.
type TraceKey uint32

// clockTolerance is how far two reports of one call may differ in time. They come from
// different processes, and some round to the second.
const clockTolerance = int64(2 * time.Second)

// Interval is a start and an end in Unix nanoseconds. Either may be 0, which is unknown.
type Interval struct{ Start, End int64 }

// OnClock returns the interval of a record, which is unknown if it has only a duration.
func OnClock(start, end int64, flags record.Flags) Interval {
	if flags.Has(record.DurationOnly) {
		return Interval{}
	}
	return Interval{start, end}
}

// Time is the start, or the end where the start is unknown.
func (i Interval) Time() int64 {
	if i.Start == 0 {
		return i.End
	}
	return i.Start
}

// Cover returns the interval from the earlier known start to the later known end.
func (i Interval) Cover(other Interval) Interval {
	return Interval{Earliest(i.Start, other.Start), max(i.End, other.End)}
}

// Bounds returns the interval from the first known time to the last. If only one is known,
// it stands for both.
func (i Interval) Bounds() Interval { return Interval{i.Time(), max(i.Start, i.End)} }

func (i Interval) isComplete() bool { return i.Start != 0 && i.End != 0 }

// Earliest returns the earlier of two times, where 0 is unknown.
func Earliest(a, b int64) int64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// equalOrUnknown reports whether two values do not contradict each other. Zero is unknown.
func equalOrUnknown[T ~uint32 | ~int64](a, b T) bool { return a == b || a == 0 || b == 0 }
