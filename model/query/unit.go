package query

import (
	"strconv"
	"strings"
	"time"
)

// Unit is what a number in a filter or a rule counts.
type Unit uint8

// The units.
const (
	Count Unit = iota
	Seconds
	Dollars
	Share  // a fraction of 1
	Number // a score or an attribute, which may be a fraction or negative
)

var units = [...]struct{ name, description string }{
	Count:   {"count", "a number, such as 500 or 200k"},
	Seconds: {"seconds", "a length of time, such as 500ms, 2s or 1m30s"},
	Dollars: {"dollars", "an amount in dollars, such as 0.01"},
	Share:   {"share", "a rate, such as 0.1%"},
	Number:  {"number", "a number, such as 0.8, 90% or 400"},
}

func (u Unit) String() string { return units[u].name }

// Day is 24 hours, whatever the clocks do.
const Day = 24 * time.Hour

var (
	multiples = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "b": 1e9}
	timeUnits = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "ms": time.Millisecond,
		"s": time.Second, "sec": time.Second, "m": time.Minute, "min": time.Minute,
		"h": time.Hour, "d": Day, "w": 7 * Day,
	}
)

// Parse reads a quantity such as 200k, 1.5s, $0.50 or 10%. An error is a *SyntaxError.
func (u Unit) Parse(t Token) (float64, error) {
	text := strings.ToLower(t.Text)
	if u == Dollars {
		text = strings.TrimPrefix(text, "$")
	}
	number, suffix, ok := CutNumber(text)
	if !ok {
		return 0, u.mismatch(t)
	}
	switch u {
	case Seconds:
		if suffix == "" && number != 0 {
			err := t.Mistake("a time needs a unit: ms, s, m, h or d")
			err.Suggestion = text + "s or " + text + "ms"
			return 0, err
		}
		if seconds, ok := parseSeconds(text); ok {
			return seconds, nil
		}
	case Share:
		switch {
		case suffix == "%":
			return number / 100, nil
		case suffix == "" && number >= 1:
			err := t.Mistake("a rate is a percentage, or a fraction below 1")
			err.Suggestion = text + "%"
			return 0, err
		case suffix == "":
			return number, nil
		}
	case Count, Dollars, Number:
		if u == Number && suffix == "%" {
			return WithoutNoise(number / 100), nil
		}
		if multiple, ok := multiples[suffix]; ok {
			return number * multiple, nil
		}
	}
	return 0, u.mismatch(t)
}

func (u Unit) mismatch(t Token) error {
	return t.Mistake("%q is not %s", t.Text, units[u].description)
}

// parseSeconds is time.ParseDuration with days and weeks, and a result in seconds.
func parseSeconds(text string) (float64, bool) {
	if number, suffix, ok := CutNumber(text); ok && timeUnits[suffix] != 0 {
		return number * float64(timeUnits[suffix]) / float64(time.Second), true
	}
	duration, err := time.ParseDuration(text)
	return duration.Seconds(), err == nil
}

// CutNumber splits text into a number and what follows it. Commas may group thousands.
// A length of time in several units, such as 1m30s, is accepted too, and returned
// whole as the suffix.
func CutNumber(text string) (number float64, suffix string, ok bool) {
	end := strings.LastIndexAny(text, "0123456789") + 1
	digits, ok := withoutThousandsCommas(text[:end])
	if !ok {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err == nil {
		return number, text[end:], true
	}
	if _, err := time.ParseDuration(text); err == nil {
		return 0, text, true
	}
	return number, text[end:], false
}

// withoutThousandsCommas returns false if a comma does anything but group thousands,
// as it does in 0,5.
func withoutThousandsCommas(digits string) (string, bool) {
	groups := strings.Split(digits, ",")
	for _, group := range groups[1:] {
		if whole, _, _ := strings.Cut(group, "."); len(whole) != 3 || groups[0] == "0" {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}
