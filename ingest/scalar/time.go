package scalar

import (
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/digits"
)

// The errors of Time. Each completes a sentence that begins with the value.
var (
	errNotTime       = errors.New("is not a time that tracewalk can read; write it as 2026-10-05T14:03:22Z")
	errAmbiguousDate = errors.New("could be day/month or month/day; write it as 2026-10-05T14:03:22Z")
)

// The years that can be read. Unix nanoseconds overflow soon after the last.
const (
	firstYear = 1970
	lastYear  = 2260
)

// Time reads a moment as Unix nanoseconds. The text is one of these:
//
//   - A date and time in ISO 8601 or another common spelling. If it names no zone, it
//     is in zone. A year before 1970, as in Go's zero time, gives 0, which means unknown.
//   - If unit is zero, the digits of a date, with or without its time: 20261005, 20261005140322.
//   - A count of units since 1970. If unit is zero, the size of the count decides it.
func Time(text string, unit time.Duration, zone *time.Location) (int64, error) {
	if looksLikeRFC3339(text) {
		// The library refuses a leap second and 24:00, which yearFirstTime reads.
		if at, err := time.ParseInLocation(time.RFC3339, text, time.UTC); err == nil {
			return at.UnixNano(), nil
		}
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
		return Time(strconv.FormatUint(uint64(value), 10), unit, zone)
	}
	return yearLastTime(text, zone)
}

// looksLikeRFC3339 reports whether text has the outline of 2026-10-05T14:03:22Z, with a
// zone and a year that can be read. It spares other text the cost of the library's error.
func looksLikeRFC3339(text string) bool {
	if len(text) < len("2026-10-05T14:03:22Z") || text[len("2026-10-05")] != 'T' {
		return false
	}
	sign := text[len(text)-len("+02:00")]
	hasZone := text[len(text)-1] == 'Z' || sign == '+' || sign == '-'
	year, _ := digits.Prefix(text[:len("2026")])
	return hasZone && year >= firstYear && year <= lastYear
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
	billionths, _ := cutFraction(fraction)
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

// cutFraction reads the digits after a decimal point as billionths, and returns the
// text after them. Digits beyond the ninth are dropped.
func cutFraction(text string) (billionths int, rest string) {
	for place := 100_000_000; text != "" && digits.Is(text[0]); place /= 10 {
		billionths += int(text[0]-'0') * place
		text = text[1:]
	}
	return billionths, text
}
