package reader

import (
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/valyala/fastjson/fastfloat"

	"github.com/tracewalk/tracewalk/model/record"
)

// IsBlank reports whether text is one of the ways to write "no value".
func IsBlank(text string) bool { return text == "" || beginsBlank[text[0]] && isBlankWord(text) }

var beginsBlank = [256]bool{'n': true, 'N': true, '#': true, '<': true, 'u': true, '-': true}

func isBlankWord(text string) bool {
	switch text {
	case "null", "NULL", "None", "none", "nil", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaT", "undefined", "-":
		return true
	}
	return false
}

// digits reads the run of digits that text begins with.
func digits(text string) (value uint64, length int) {
	// Times have up to 19, so they go eight at once, one in each byte of a word.
	const ones = 0x0101010101010101
	for ; len(text)-length >= 8; length += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[length:length+8])) ^ ('0' * ones)
		if (word|(word+6*ones))&(0xF0*ones) != 0 {
			break
		}
		word = (word*10 + word>>8) & 0x00FF00FF00FF00FF
		word = (word*100 + word>>16) & 0x0000FFFF0000FFFF
		value = value*1e8 + (word*10000+word>>32)&0xFFFFFFFF
	}
	for length < len(text) && text[length]-'0' <= 9 {
		value = value*10 + uint64(text[length]-'0')
		length++
	}
	return value, length
}

var (
	errNotCount = errors.New("is not a whole number")
	errNegative = errors.New("is negative")
	errAbsurd   = errors.New("is more than a billion")
)

// Count reads a number of tokens, written as 1922, 1922.0 or with its thousands
// marked in any way. A count is whole, so 1.922 can only be the last of these.
func Count(text string) (uint32, error) {
	if value, length := digits(text); length == len(text) && length <= 9 {
		return uint32(value), nil
	}
	count, ok := Number(ungrouped(strings.TrimSpace(text)))
	switch {
	case !ok:
		return 0, errNotCount
	case count < 0:
		return 0, errNegative
	case count > record.MaxTokens:
		return 0, errAbsurd
	case count != math.Trunc(count):
		return 0, errNotCount
	}
	return uint32(count), nil
}

// ungrouped removes the marks between a whole number's thousands.
func ungrouped(text string) string {
	const marks = ",. '_\u00a0\u202f\u2019"
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(marks, r) })
	last := len(groups) - 1
	// Zeros after a point are decimals, as in 412.000; so are fewer than three.
	if last > 0 && strings.Trim(groups[last], "0") == "" &&
		(len(groups[last]) != 3 || strings.Count(text, ".") == 1 && strings.HasSuffix(text, ".000")) {
		groups = groups[:last]
	}
	for i, group := range groups {
		if _, length := digits(group); length != len(group) || i > 0 && length != 3 ||
			i == 0 && len(groups) > 1 && (length > 3 || group[0] == '0') {
			return text
		}
	}
	return strings.Join(groups, "")
}

// Number reads a finite number.
func Number(text string) (float64, bool) {
	value, err := fastfloat.Parse(text)
	if err != nil {
		value, err = fastfloat.Parse(strings.Trim(text, " $+"))
	}
	return value, err == nil && math.Abs(value) <= math.MaxFloat64
}

// maxDuration is about ten years; no span is longer.
const maxDuration = 3e17

// Duration reads a number of units, or text such as "1.5s". Where neither gives
// the unit, a fraction below 100 is seconds and anything else is milliseconds.
func Duration(text string, unit time.Duration) (time.Duration, bool) {
	if endsInUnit(text) {
		duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		return duration, err == nil && duration >= 0 && duration < maxDuration
	}
	value, ok := Number(text)
	if !ok {
		return 0, false
	}
	if unit == 0 {
		if unit = time.Millisecond; value < 100 && strings.Contains(text, ".") {
			unit = time.Second
		}
	}
	value *= float64(unit)
	return time.Duration(value + 0.5), value >= 0 && value < maxDuration
}

func endsInUnit(text string) bool {
	for i := len(text) - 1; i >= 0; i-- {
		if c := text[i]; c != ' ' {
			return c == 's' || c == 'm' || c == 'h'
		}
	}
	return false
}
