package scalar

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/digits"
	"github.com/tracewalk/tracewalk/internal/rfc3339"
)

// The errors of Time. Each completes a sentence that begins with the value.
var (
	errNotTime       = errors.New("is not a time that tracewalk can read; write it as 2026-10-05T14:03:22Z")
	errAmbiguousDate = errors.New("could be day/month or month/day; write it as 2026-10-05T14:03:22Z")
)

// TimeParser reads moments, and is quickest when they share their day. The zero value is ready
// for one goroutine.
type TimeParser struct{ standard rfc3339.Parser }

// Time is the Time method of a new TimeParser.
func Time(text string, unit time.Duration, zone *time.Location) (int64, error) {
	return new(TimeParser).Time(text, unit, zone)
}

// Time reads a moment as Unix nanoseconds. The text is one of these:
//
//   - A date and time in ISO 8601 or another common spelling. If it names no zone, it
//     is in zone. A year before 1970, as in Go's zero time, gives 0, which means unknown.
//   - If unit is zero, the digits of a date, with or without its time: 20261005, 20261005140322.
//   - A count of units since 1970. If unit is zero, the size of the count decides it.
func (p *TimeParser) Time(text string, unit time.Duration, zone *time.Location) (int64, error) {
	if at, ok := p.standard.Parse(text); ok {
		return at, nil
	}
	whole, length := digits.Prefix(text)
	rest := text[length:]
	switch {
	case length == len("2026") && continuesDate(rest):
		return yearFirstTime(text, zone)
	case length > maxEpochDigits:
		return 0, errNotTime
	case length > 0 && (rest == "" || rest == ".0"):
		if at, ok := compactTime(text[:length], zone); ok && unit == 0 {
			return at, nil
		}
		return epochTime(whole, "", unit)
	case length > 0 && rest[0] == '.' && isDigits(rest[1:]):
		return epochTime(whole, rest[1:], unit)
	}
	if value, ok := Number(text); ok && value >= 0 && value < math.MaxInt64 {
		return p.Time(strconv.FormatUint(uint64(value), 10), unit, zone)
	}
	return yearLastTime(text, zone)
}

// continuesDate reports whether what follows four digits makes them a year. One point
// alone would make them a number.
func continuesDate(rest string) bool {
	if len(rest) < len("-1-5") {
		return false
	}
	return rest[0] == '-' || rest[0] == '/' || rest[0] == '.' && strings.Count(rest, ".") > 1
}

// compactTime reads digits that spell a day of this century, and perhaps its minute or second.
// As a count since 1970, no such number would be a time in this century.
func compactTime(text string, zone *time.Location) (int64, bool) {
	const layout = "20060102150405"
	if !strings.HasPrefix(text, "20") {
		return 0, false
	}
	switch len(text) {
	case len("20060102"), len("200601021504"), len(layout):
		at, err := time.ParseInLocation(layout[:len(text)], text, zone)
		return at.UnixNano(), err == nil
	}
	return 0, false
}

// maxEpochDigits is the length of the largest count of nanoseconds.
const maxEpochDigits = 19

// epochTime converts a count of units since 1970, with the digits after its point.
func epochTime(whole uint64, fraction string, unit time.Duration) (int64, error) {
	if unit == 0 {
		unit = epochUnit(whole)
	}
	overflow, at := bits.Mul64(whole, uint64(unit))
	if overflow != 0 || at >= math.MaxInt64-uint64(time.Second) {
		return 0, errNotTime
	}
	billionths, _ := digits.Billionths(fraction)
	return int64(at) + int64(billionths)*int64(unit)/1e9, nil
}

// epochUnit returns the largest unit in which count is a time before the year 5000.
func epochUnit(count uint64) time.Duration {
	switch {
	case count < 1e11:
		return time.Second
	case count < 1e14:
		return time.Millisecond
	case count < 1e17:
		return time.Microsecond
	}
	return time.Nanosecond
}
