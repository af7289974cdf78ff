package scalar

import (
	"errors"
	"math"
	"strings"
	"time"

	"github.com/valyala/fastjson/fastfloat"

	"github.com/tracewalk/tracewalk/internal/digits"
	"github.com/tracewalk/tracewalk/model/record"
)

// The errors of Count. Each completes a sentence that begins with the value.
var (
	ErrNotCount = errors.New("is not a whole number")
	ErrNegative = errors.New("is negative")
	ErrTooLarge = errors.New("is more than a billion")
)

// Count reads a number of tokens, written as 1922, as 1922.0, or with its thousands
// marked in any way. A count is whole, so 1.922 can only be the last of these.
func Count(text string) (uint32, error) {
	const safeDigits = 9 // any number of this length is below record.MaxTokens
	if value, length := digits.Prefix(text); length == len(text) && length <= safeDigits {
		return uint32(value), nil
	}
	count, ok := Number(withoutGrouping(strings.TrimSpace(text)))
	switch {
	case !ok:
		return 0, ErrNotCount
	case count < 0:
		return 0, ErrNegative
	case count > record.MaxTokens:
		return 0, ErrTooLarge
	case count != math.Trunc(count):
		return 0, ErrNotCount
	}
	return uint32(count), nil
}

// groupMarks are what may stand between the thousands of a number.
const groupMarks = ",. '_\u00a0\u202f\u2019"

// withoutGrouping returns the digits of a whole number that has its thousands marked,
// or has only zeros for decimals. It returns any other text unchanged.
func withoutGrouping(text string) string {
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(groupMarks, r) })
	if last := len(groups) - 1; last > 0 && isZeroDecimals(text, groups[last]) {
		groups = groups[:last]
	}
	for i, group := range groups {
		if !isDigits(group) || i > 0 && len(group) != 3 {
			return text
		}
	}
	if len(groups) > 1 && (len(groups[0]) > 3 || groups[0][0] == '0') {
		return text
	}
	return strings.Join(groups, "")
}

// isZeroDecimals reports whether the last group of a number is zeros that stand for
// decimals. Three zeros are thousands, unless they follow the only point, as in 412.000.
func isZeroDecimals(text, lastGroup string) bool {
	if lastGroup == "000" {
		return strings.Count(text, ".") == 1 && strings.HasSuffix(text, ".000")
	}
	return strings.Trim(lastGroup, "0") == ""
}

// isDigits reports whether text has nothing but decimal digits. It may be empty.
func isDigits(text string) bool {
	_, length := digits.Prefix(text)
	return length == len(text)
}

// Number reads a finite number, which may have a dollar or plus sign.
func Number(text string) (float64, bool) {
	if value, ok := digits.Decimal(text); ok {
		return value, true
	}
	value, err := fastfloat.Parse(strings.Trim(text, " $+"))
	return value, err == nil && math.Abs(value) <= math.MaxFloat64
}

// maxDuration is about ten years, in nanoseconds. No span is longer.
const maxDuration = 3e17

// Duration reads a number of units, or text such as "1.5s".
func Duration(text string, unit time.Duration) (time.Duration, bool) {
	value, ok := digits.Decimal(text)
	if !ok && endsInUnit(text) {
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		return duration, err == nil && duration >= 0 && duration < maxDuration
	}
	if !ok {
		value, ok = Number(text)
	}
	nanos := value * float64(unit)
	return time.Duration(nanos + 0.5), ok && nanos >= 0 && nanos < maxDuration
}

func endsInUnit(text string) bool {
	for i := len(text) - 1; i >= 0; i-- {
		if c := text[i]; c != ' ' {
			return c == 's' || c == 'm' || c == 'h'
		}
	}
	return false
}
