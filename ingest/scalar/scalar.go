// Package scalar reads single values from text, in the spellings that programs and
// spreadsheets really write: counts, numbers and durations (numbers.go), times
// (time.go and loosetime.go), and ids (id.go).
package scalar

import (
	"strings"

	"github.com/valyala/fastjson/fastfloat"

	"github.com/tracewalk/tracewalk/internal/digits"
	"github.com/tracewalk/tracewalk/model/field"
)

// IsBlank reports whether text is one of the ways to write "no value".
func IsBlank(text string) bool {
	return text == "" || !digits.Is(text[0]) && isBlankWord(text)
}

func isBlankWord(text string) bool {
	switch text {
	case "null", "NULL", "None", "none", "nil", "NaN", "nan", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaT", "undefined", "-":
		return true
	}
	return false
}

// TypeOf returns the type that a value appears to have, in a format that has only text.
func TypeOf(text string) field.Type {
	// The parser builds a costly error, so it is given only what may be a number.
	if mayBeNumber(text) {
		if _, err := fastfloat.Parse(text); err == nil {
			return field.Number
		}
	}
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return field.Bool
	}
	return field.Text
}

// mayBeNumber reports whether text ends in a digit and has only the characters of a number.
func mayBeNumber(text string) bool {
	for i := range len(text) {
		if c := text[i]; !digits.Is(c) && strings.IndexByte(".-+eE", c) < 0 {
			return false
		}
	}
	return text != "" && digits.Is(text[len(text)-1])
}
