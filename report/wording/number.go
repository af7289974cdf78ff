package wording

import (
	"math"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
)

// Integer is any count.
type Integer interface {
	~int | ~int32 | ~int64 | ~uint32
}

// Count writes a whole number in full: "1,500".
func Count[N Integer](n N) string { return grouped(strconv.FormatInt(int64(n), 10)) }

// Plural writes a count with its noun: "1 call", "1,200 calls".
func Plural[N Integer](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Count(n) + " " + noun + "s"
}

// Decimal writes a number with a fixed count of decimals, and commas between thousands.
func Decimal(value float64, decimals int) string {
	// Halves round up, as on paper, although binary holds 0.01815 as a little less.
	const nudge = 1 + 1e-14
	return grouped(strconv.FormatFloat(value*nudge, 'f', decimals, 64))
}

// grouped puts commas between the thousands of a number.
func grouped(number string) string {
	end := strings.IndexByte(number, '.')
	if end < 0 {
		end = len(number)
	}
	for end -= 3; end > 0 && number[end-1] != '-'; end -= 3 {
		number = number[:end] + "," + number[end:]
	}
	return number
}

// Tokens writes a count in at most four cells: "610", "3.0k", "135k", "1.2M".
func Tokens[N Integer](n N) string {
	value := float64(n)
	if math.Abs(value) < 1000 {
		return strconv.Itoa(int(n))
	}
	const units = "kMBT"
	unit := 0
	value /= 1000
	for math.Abs(value) >= 999.5 && unit < len(units)-1 { // it would round to four digits
		value /= 1000
		unit++
	}
	return twoDigits(value) + units[unit:unit+1]
}

// twoDigits writes a number with one decimal if it stays below ten, and else with none.
func twoDigits(value float64) string {
	if math.Abs(value) < 9.95 {
		return Decimal(value, 1)
	}
	return Decimal(value, 0)
}

// Flow writes input and output tokens as "3.0k→610", or "" if there are none.
func Flow(t model.Totals) string {
	if t.Tokens() == 0 {
		return ""
	}
	return Tokens(t.Input) + "→" + Tokens(t.Output)
}

// inputParts writes input tokens with their parts: "1,350 in (120 new + 1,230 cached)".
func inputParts(t model.Totals) string {
	text := Count(t.Input) + " in"
	if t.CacheRead+t.CacheWrite == 0 {
		return text
	}
	text += " (" + Count(t.NewInput()) + " new"
	if t.CacheRead > 0 {
		text += " + " + Count(t.CacheRead) + " cached"
	}
	if t.CacheWrite > 0 {
		text += " + " + Count(t.CacheWrite) + " written to cache"
	}
	return text + ")"
}

// outputParts writes output tokens with their part: "2,100 out (1,500 reasoning)".
func outputParts(t model.Totals) string {
	if t.Reasoning == 0 {
		return Count(t.Output) + " out"
	}
	return Count(t.Output) + " out (" + Count(t.Reasoning) + " reasoning)"
}

// TokenParts writes input and output in full, with their parts: "3,000 in, 610 out".
func TokenParts(t model.Totals) string {
	return inputParts(t) + ", " + outputParts(t)
}

// Percent writes a share, where 1 is the whole: "73%", "4.5%", "<0.1%". Only none
// is "0%", and only all is "100%".
func Percent(share float64) string {
	switch percent := share * 100; {
	case math.IsNaN(percent), math.IsInf(percent, 0):
		return ""
	case percent == 0:
		return "0%"
	case percent > 0 && percent < 0.05:
		return "<0.1%"
	case percent >= 99.5 && percent < 100-1e-7:
		return ">99%"
	default:
		return twoDigits(percent) + "%"
	}
}

// ThreeDigits writes a number with at least three significant digits: "0.0123", "4.50", "1,200".
func ThreeDigits(value float64) string {
	decimals := 0
	for scaled := value; scaled > 0 && scaled < 100 && decimals < 9; scaled *= 10 {
		decimals++
	}
	return Decimal(value, decimals)
}

// Average writes a count per trace, with decimals only where they matter.
func Average(count float64) string {
	switch {
	case count >= 10 || count == math.Round(count):
		return Tokens(int64(math.Round(count)))
	case count < 0.005:
		return "<0.01"
	}
	return strings.TrimSuffix(Decimal(count, 2), "0")
}

// Unrounded writes a number for a machine: unrounded, with no exponent or commas.
func Unrounded[N Integer | ~float64](n N) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }
