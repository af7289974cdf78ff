// Package jsontree adds to the trees of fastjson a parser with limits on depth and size,
// short ways to get a member, and a way to write a tree back as valid JSON.
package jsontree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/valyala/fastjson"
)

const (
	// MaxDepth is how deeply values may nest.
	MaxDepth = 256
	// maxValues bounds the values in one tree. In memory, a value takes a hundred times
	// the two bytes that can spell it.
	maxValues = 4_000_000
)

// The errors of Extent. Parse also returns them.
var (
	errCutOff        = errors.New("the JSON record is cut off")
	errTooDeep       = fmt.Errorf("JSON is nested more than %d levels deep", MaxDepth)
	errTooManyValues = fmt.Errorf("one JSON record holds more than %d million values, the most that tracewalk reads", maxValues/1_000_000)
)

// IsLimit reports whether err refuses JSON for its depth or size, and not its syntax.
func IsLimit(err error) bool { return errors.Is(err, errTooDeep) || errors.Is(err, errTooManyValues) }

// Parser parses JSON within the limits. Its zero value is ready to use.
type Parser struct {
	parser fastjson.Parser
	padded []byte
}

// Parse parses one value. The tree is valid until the next call.
func (p *Parser) Parse(text string) (*fastjson.Value, error) {
	if strings.HasPrefix(text, `"`) { // a string is one value, whatever brackets it holds
		return p.parser.Parse(text)
	}
	if MayHaveTooManyValues(text) {
		if _, err := Extent(text); err != nil {
			return nil, err
		}
	} else if mayBeTooDeep(text) {
		return p.parsePadded(text)
	}
	return p.parser.Parse(text)
}

// padding is the difference between fastjson's limit on depth and ours.
const padding = fastjson.MaxDepth - MaxDepth

var (
	openingPadding = strings.Repeat("[", padding)
	closingPadding = strings.Repeat("]", padding)
	errNotOneValue = errors.New("not one value")
)

// parsePadded wraps text in arrays, so that fastjson's own limit on depth enforces
// ours. That spares a second pass over every long record.
func (p *Parser) parsePadded(text string) (*fastjson.Value, error) {
	p.padded = append(p.padded[:0], openingPadding...)
	p.padded = append(p.padded, text...)
	p.padded = append(p.padded, closingPadding...)
	v, err := p.parser.ParseBytes(p.padded)
	if err != nil {
		if _, err := Extent(text); err != nil {
			return nil, err
		}
		// fastjson also counts the innermost value, so it refuses text that just reaches the limit.
		return p.parser.Parse(text)
	}
	for range padding {
		items := v.GetArray()
		if len(items) != 1 {
			return nil, errNotOneValue
		}
		v = items[0]
	}
	return v, nil
}

// CheckLimits returns the limit that a valid object or array exceeds, or nil.
func CheckLimits(text string) error {
	if !MayHaveTooManyValues(text) && !mayBeTooDeep(text) {
		return nil
	}
	_, err := Extent(text)
	return err
}

// MayHaveTooManyValues reports whether text is long enough to exceed the limit on values.
func MayHaveTooManyValues(text string) bool { return len(text) > 2*maxValues }

// mayBeTooDeep reports whether text has enough opening brackets to exceed MaxDepth.
func mayBeTooDeep(text string) bool {
	if len(text) <= 2*MaxDepth {
		return false
	}
	// Counting in steps gives an early answer for a long text.
	const step = 8 << 10
	brackets := 0
	for start := 0; start < len(text) && brackets <= MaxDepth; start += step {
		part := text[start:min(start+step, len(text))]
		brackets += strings.Count(part, "{") + strings.Count(part, "[")
	}
	return brackets > MaxDepth
}

// Extent returns the length of the object or array that text begins with, going by
// brackets and quotes alone. It fails if the value is cut off or exceeds a limit, and
// then returns how far the value could be followed.
func Extent(text string) (int, error) {
	var depth, values int
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\n' {
					return i, errCutOff
				}
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
			values++
		case ',':
			values++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1, nil
			}
		default:
			continue
		}
		if depth > MaxDepth {
			return i, errTooDeep
		}
		if values > maxValues {
			return i, errTooManyValues
		}
	}
	return len(text), errCutOff
}
