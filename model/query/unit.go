package query

import (
	"strconv"
	"strings"
	"time"
)

// Unit is what a measured number counts.
type Unit uint8

// The units.
const (
	Count Unit = iota
	Seconds
	Dollars
	Share // a fraction of 1
)

func (u Unit) String() string { return [...]string{"count", "seconds", "dollars", "share"}[u] }

var (
	multiples = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "b": 1e9}
	// timeUnits are in nanoseconds, so that whole numbers of them are exact.
	timeUnits = map[string]float64{
		"ns": 1, "us": 1e3, "µs": 1e3, "ms": 1e6, "s": 1e9, "sec": 1e9, "m": 60e9, "min": 60e9,
		"h": 3600e9, "d": 86400e9, "w": 7 * 86400e9,
	}
)

// Parse reads a quantity such as 200k, 1.5s, $0.50 or 10%.
func (u Unit) Parse(t Token) (float64, error) {
	text := strings.ToLower(t.Text)
	if u == Dollars {
		text = strings.TrimPrefix(text, "$")
	}
	number, suffix, ok := CutNumber(text)
	switch {
	case !ok:
	case u == Seconds && suffix == "" && number != 0:
		err := t.Mistake("a time needs a unit: ms, s, m, h or d")
		err.Suggestion = text + "s or " + text + "ms"
		return 0, err
	case u == Seconds:
		if seconds, ok := parseSeconds(text); ok {
			return seconds, nil
		}
	case u == Share && suffix == "%":
		return number / 100, nil
	case u == Share && suffix == "" && number >= 1:
		err := t.Mistake("a rate is a percentage, or a fraction below 1")
		err.Suggestion = text + "%"
		return 0, err
	case suffix == "", u != Share && multiples[suffix] != 0:
		return number * multiples[suffix], nil
	}
	return 0, t.Mistake("%q is not %s", t.Text, [...]string{
		Count: "a number, such as 500 or 200k", Seconds: "a length of time, such as 500ms, 2s or 1m30s",
		Dollars: "an amount in dollars, such as 0.01", Share: "a rate, such as 0.1%",
	}[u])
}

// parseSeconds is time.ParseDuration with days and weeks.
func parseSeconds(text string) (float64, bool) {
	if number, suffix, ok := CutNumber(text); ok && timeUnits[suffix] != 0 {
		return number * timeUnits[suffix] / 1e9, true
	}
	d, err := time.ParseDuration(text)
	return d.Seconds(), err == nil
}

// CutNumber splits text after the number that it starts with. Commas may group thousands.
func CutNumber(text string) (number float64, suffix string, ok bool) {
	end := strings.LastIndexAny(text, "0123456789") + 1
	digits, suffix := text[:end], text[end:]
	if groups := strings.Split(digits, ","); len(groups) > 1 {
		for _, group := range groups[1:] {
			if whole, _, _ := strings.Cut(group, "."); len(whole) != 3 || groups[0] == "0" {
				return 0, "", false
			}
		}
		digits = strings.Join(groups, "")
	}
	number, err := strconv.ParseFloat(digits, 64)
	if _, compound := time.ParseDuration(text); err != nil && compound == nil {
		return 0, text, true
	}
	return number, suffix, err == nil
}
