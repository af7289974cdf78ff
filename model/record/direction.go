package record

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
)

// Direction says whether a value went into a step or came out of it.
type Direction uint8

// The directions. Most attributes have Neither.
const (
	Neither Direction = iota
	Inward
	Outward
)

// Direction says whether the attribute is part of its step's input or result. It
// also knows the parts of a flattened object, such as "arguments.city".
func (a Attribute) Direction() Direction {
	if _, part, _ := strings.Cut(a.Key, "put."); part == "mime_type" || part == "length" {
		return Neither // these describe an input or output that may not be there
	}
	if a.Key == field.InputDigestKey {
		return Inward // it stands for the input in a redacted copy
	}
	key := a.Key
	for {
		meaning := field.Lookup(key).Meaning
		lastDot := strings.LastIndexByte(key, '.')
		switch {
		case meaning == field.ToolArguments, meaning == field.Input:
			return Inward
		case meaning == field.ToolResult, meaning == field.Output, meaning == field.Documents:
			return Outward
		case meaning != field.None, lastDot < 0:
			return Neither
		}
		key = key[:lastDot]
	}
}
