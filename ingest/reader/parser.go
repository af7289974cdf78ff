package reader

import (
	"errors"
	"fmt"
	"strings"

	"github.com/valyala/fastjson"
)

const (
	// MaxDepth is how deeply JSON and protobuf values may nest.
	MaxDepth = 256
	// maxValues bounds the values that are parsed at once. Each takes a hundred times
	// the two bytes that can spell it.
	maxValues = 4_000_000
)

// What can be wrong with the outline of a JSON value.
var (
	ErrCutOff  = errors.New("the JSON record is cut off")
	ErrTooDeep = fmt.Errorf("JSON is nested more than %d levels deep", MaxDepth)
	ErrCrowded = fmt.Errorf("one JSON record holds more than %d million values, the most that tracewalk reads", maxValues/1_000_000)
)

// Parser parses JSON within the limits. Its zero value is ready.
type Parser struct {
	parser fastjson.Parser
	padded []byte
}

// The parser has a looser limit of its own, which also counts the innermost value.
// Arrays around a text use up the difference.
const padding = fastjson.MaxDepth - MaxDepth

var (
	openers, closers = strings.Repeat("[", padding), strings.Repeat("]", padding)
	errSeveral       = errors.New("not one value")
)

// Parse parses one value, which lasts until the next call.
func (p *Parser) Parse(text string) (*fastjson.Value, error) {
	if MayBeCrowded(text) && text[0] != '"' {
		if _, err := Extent(text); err != nil {
			return nil, err
		}
	} else if mayBeTooDeep(text) {
		return p.parsePadded(text)
	}
	return p.parser.Parse(text)
}

func (p *Parser) parsePadded(text string) (*fastjson.Value, error) {
	p.padded = append(append(append(p.padded[:0], openers...), text...), closers...)
	v, err := p.parser.ParseBytes(p.padded)
	for i := 0; i < padding && err == nil; i++ {
		inner := v.GetArray()
		if len(inner) != 1 {
			return nil, errSeveral
		}
		v = inner[0]
	}
	if err == nil {
		return v, nil
	}
	if _, err := Extent(text); err != nil {
		return nil, err
	}
	return p.parser.Parse(text) // it may just reach the limit
}

// CheckLimits returns the limit that a valid object or array is past, or nil.
func CheckLimits(text string) error {
	if !MayBeCrowded(text) && !mayBeTooDeep(text) {
		return nil
	}
	_, err := Extent(text)
	return err
}

// MayBeCrowded reports whether text is long enough to hold too many values.
func MayBeCrowded(text string) bool { return len(text) > 2*maxValues }

func mayBeTooDeep(text string) bool {
	if len(text) <= 2*MaxDepth {
		return false
	}
	for brackets := 0; text != ""; {
		part := text[:min(len(text), 8<<10)]
		if brackets += strings.Count(part, "{") + strings.Count(part, "["); brackets > MaxDepth {
			return true
		}
		text = text[len(part):]
	}
	return false
}

// Extent returns the length of the object or array that text begins with, going by
// brackets and quotes alone. With an error, it is how far the value could be followed.
func Extent(text string) (int, error) {
	depth, values := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\n' {
					return i, ErrCutOff
				}
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > MaxDepth {
				return i, ErrTooDeep
			}
			fallthrough
		case ',':
			if values++; values > maxValues {
				return i, ErrCrowded
			}
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, nil
			}
		}
	}
	return len(text), ErrCutOff
}

// IsLimit reports whether err is a Parser's refusal of JSON that may well be valid.
func IsLimit(err error) bool { return errors.Is(err, ErrTooDeep) || errors.Is(err, ErrCrowded) }
