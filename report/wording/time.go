package wording

import (
	"cmp"
	"fmt"
	"strconv"
	"time"
)

const day = 24 * time.Hour

// Duration writes a length of time in at most six cells: "410ms", "4.21s",
// "2m05s", "3h20m". Zero, which means unknown, is "".
func Duration(d time.Duration) string {
	switch {
	case d == 0:
		return ""
	case d < 0:
		return "-" + Duration(d.Abs())
	case d < time.Microsecond:
		return "<1µs"
	case d.Round(time.Microsecond) < time.Millisecond:
		return strconv.Itoa(int(d.Round(time.Microsecond).Microseconds())) + "µs"
	case d.Round(time.Millisecond) < time.Second:
		return strconv.Itoa(int(d.Round(time.Millisecond).Milliseconds())) + "ms"
	case d.Round(10*time.Millisecond) < 10*time.Second:
		return Decimal(d.Seconds(), 2) + "s"
	case d.Round(100*time.Millisecond) < time.Minute:
		return Decimal(d.Seconds(), 1) + "s"
	case d.Round(time.Second) < time.Hour:
		return twoUnits(d, time.Minute, time.Second, "%dm%02ds")
	case d.Round(time.Minute) < 2*day:
		return twoUnits(d, time.Hour, time.Minute, "%dh%02dm")
	case d.Round(time.Hour) < 100*day:
		return twoUnits(d, day, time.Hour, "%dd%02dh")
	}
	return strconv.Itoa(int(d/day)) + "d"
}

func twoUnits(d, large, small time.Duration, format string) string {
	d = d.Round(small)
	return fmt.Sprintf(format, int64(d/large), int64(d%large/small))
}

// Stamp writes Unix nanoseconds as a local time with its zone:
// "2026-10-05 14:03:22 CEST". Like the others here, it writes 0 as "".
func Stamp(at int64) string { return LocalTime(at, "2006-01-02 15:04:05 MST") }

// Clock writes the local time of day: "14:03:22". Name the Zone somewhere near it.
func Clock(at int64) string { return LocalTime(at, time.TimeOnly) }

// DayAndClock writes a local time for a list: "Oct 05 14:03:22". Name the Zone somewhere near it.
func DayAndClock(at int64) string { return LocalTime(at, "Jan 02 15:04:05") }

// Zone names the local time zone at that moment: "CEST".
func Zone(at int64) string { return LocalTime(at, "MST") }

// LocalTime writes Unix nanoseconds in the local zone by a layout, or "" for 0.
func LocalTime(at int64, layout string) string {
	if at == 0 {
		return ""
	}
	return time.Unix(0, at).Format(layout)
}

// Seconds writes a length of time that is given in seconds, as Duration does.
func Seconds(seconds float64) string {
	const longest = 1 << 62 // nanoseconds, safely short of overflow
	return Duration(time.Duration(min(seconds*float64(time.Second), longest)))
}

// MachineLayout is the layout of MachineTime.
const MachineLayout = time.RFC3339Nano

// MachineTime writes Unix nanoseconds for JSON and CSV: RFC 3339 with the local offset, or "" for 0.
func MachineTime(at int64) string { return LocalTime(at, MachineLayout) }

// Milliseconds is a duration as JSON and CSV give it.
func Milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// orZero is for a duration that is known to be zero rather than unknown.
func orZero(duration string) string { return cmp.Or(duration, "0s") }

var durationUnits = []struct {
	name   string
	length time.Duration
}{{"d", day}, {"h", time.Hour}, {"m", time.Minute}, {"s", time.Second}, {"ms", time.Millisecond}}

// RoundDuration writes a round length of time with no needless digits: "1.5s", "2m".
func RoundDuration(d time.Duration) string {
	if d == 0 {
		return "0"
	}
	for _, unit := range durationUnits {
		if d >= unit.length && d%(unit.length/10) == 0 {
			return Unrounded(float64(d)/float64(unit.length)) + unit.name
		}
	}
	return d.String()
}

// Elapsed writes a length of time that is still growing, no finer than is worth watching:
// "40s", "12m", "3h05m", "2d".
func Elapsed(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd", d/day)
}

// nearClock writes a local time as briefly as it can be understood now: "14:00" for today,
// "Mon 14:00" within the week, and else "Oct 05 14:00".
func nearClock(at, now time.Time) string {
	switch {
	case at.Local().Format(time.DateOnly) == now.Local().Format(time.DateOnly):
		return at.Local().Format("15:04")
	case at.Sub(now).Abs() < 6*day:
		return at.Local().Format("Mon 15:04")
	}
	return at.Local().Format("Jan 02 15:04")
}
