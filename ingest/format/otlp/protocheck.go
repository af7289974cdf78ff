package otlp

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// shape has, by their tags, the fields of a message that hold messages, and the shapes of those.
type shape [spanStatus + 1]*shape

var (
	valueShape = new(shape) // it refers to itself, so init fills it in
	pairShape  = &shape{pairValue: valueShape}

	spanRequestShape = requestShape(&shape{
		spanAttributes: pairShape,
		spanEvents:     {eventAttributes: pairShape},
		spanLinks:      {linkAttributes: pairShape},
		spanStatus:     {},
	})
	logRequestShape = requestShape(&shape{logBody: valueShape, logAttributes: pairShape})
)

func init() {
	*valueShape = shape{arrayValue: {listValues: valueShape}, kvlistValue: {listValues: pairShape}}
}

func requestShape(record *shape) *shape {
	return &shape{requestResources: {
		resourcesResource: {resourceAttributes: pairShape},
		resourcesScopes:   {scopesScope: {scopeAttributes: pairShape}, scopesRecords: record},
	}}
}

// Check returns what is wrong with a request in the syntax ProtoTraces or ProtoLogs, at any
// depth. Decoding is more lenient: it skips what it has no use for, and keeps what it can.
func Check(syntax reader.Syntax, request []byte) error {
	expected := spanRequestShape
	if syntax == ProtoLogs {
		expected = logRequestShape
	}
	for len(request) > 0 {
		resource, length, err := splitPlain(request)
		if err != nil {
			return errCorrupt
		}
		if err := expected.check(resource, 0); err != nil {
			return err
		}
		request = request[length:]
	}
	return nil
}

// check checks a message that lies inside depth AnyValues.
func (s *shape) check(message []byte, depth int) error {
	if s == valueShape {
		if depth > jsontree.MaxDepth {
			return errTooDeep
		}
		depth++
	}
	for len(message) > 0 {
		f, length := consumeField(message)
		if length < 0 {
			return errCorrupt
		}
		if f.tag < tag(len(s)) && s[f.tag] != nil {
			if err := s[f.tag].check(f.bytes, depth); err != nil {
				return err
			}
		}
		message = message[length:]
	}
	return nil
}
