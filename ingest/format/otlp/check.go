package otlp

import (
	"errors"
	"fmt"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// shape says which fields of a message hold messages, by their numbers.
type shape [16]*shape

var (
	leafShape, valueShape = new(shape), new(shape)
	pairShape             = &shape{2: valueShape}
	spanShape             = &shape{9: pairShape, 11: {3: pairShape}, 13: {4: pairShape}, 15: leafShape}
	logShape              = &shape{5: valueShape, 6: pairShape}
)

func init() { *valueShape = shape{5: {1: valueShape}, 6: {1: pairShape}} }

var (
	errCorrupt = errors.New("a field runs past the end of its message, or is not protobuf")
	errTooDeep = fmt.Errorf("a value is nested more than %d levels deep", reader.MaxDepth)
)

// Check returns what is wrong with a request in the syntax ProtoTraces or ProtoLogs, at
// any depth. Decoding skips the parts that it has no use for, and keeps what it can.
func Check(syntax reader.Syntax, request []byte) error {
	record := spanShape
	if syntax == ProtoLogs {
		record = logShape
	}
	resource := &shape{1: {1: pairShape}, 2: {1: {3: pairShape}, 2: record}}
	for len(request) > 0 {
		message, length, err := splitPlain(request)
		if err != nil {
			return errCorrupt
		}
		if err := (&shape{1: resource}).check(message, 0); err != nil {
			return err
		}
		request = request[length:]
	}
	return nil
}

func (s *shape) check(message []byte, depth int) error {
	if s == valueShape {
		if depth++; depth > reader.MaxDepth+1 {
			return errTooDeep
		}
	}
	for len(message) > 0 {
		f, length := consume(message)
		if length < 0 {
			return errCorrupt
		}
		if number := int(f.tag >> 3); number < len(s) && s[number] != nil {
			if err := s[number].check(f.bytes, depth); err != nil {
				return err
			}
		}
		message = message[length:]
	}
	return nil
}
