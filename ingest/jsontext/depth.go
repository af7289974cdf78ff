package jsontext

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

// maxDepth is how deeply JSON may nest.
const maxDepth = 256

// The parser has a looser limit of its own, which also counts the innermost value.
// Arrays around a text use up the difference.
const padding = fastjson.MaxDepth - maxDepth

var (
	openers, closers = strings.Repeat("[", padding), strings.Repeat("]", padding)
	errSeveral       = errors.New("not one value")
)

// parseWithinDepth parses one value. It fails for any that nests deeper than
// maxDepth, and may for one that reaches it.
func (d *decoder) parseWithinDepth(text []byte) (*fastjson.Value, error) {
	if !mayBeTooDeep(text) {
		return d.parser.ParseBytes(text)
	}
	d.padded = append(append(append(d.padded[:0], openers...), text...), closers...)
	v, err := d.parser.ParseBytes(d.padded)
	for i := 0; i < padding && err == nil; i++ {
		inner := v.GetArray()
		if len(inner) != 1 {
			return nil, errSeveral
		}
		v = inner[0]
	}
	return v, err
}

func mayBeTooDeep(text []byte) bool {
	if len(text) <= 2*maxDepth {
		return false
	}
	brackets := 0
	for part := range slices.Chunk(text, 8<<10) {
		if brackets += bytes.Count(part, []byte("{")) + bytes.Count(part, []byte("[")); brackets > maxDepth {
			return true
		}
	}
	return false
}
