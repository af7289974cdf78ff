package otlp

import (
	"errors"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// Messages are read in place with protowire. The generated types would take many times
// the input's size in memory, and cannot tell which signal a file holds.

var errCorrupt = errors.New("a field runs past the end of its message, or is not protobuf")

// protoField holds a field's value as bytes or as a number, as its wire type says.
type protoField struct {
	tag    tag
	bytes  []byte
	number uint64
}

func (f protoField) text() string { return bytestring.View(f.bytes) }

// time returns the field as Unix nanoseconds, or 0 if it is too large to be that.
func (f protoField) time() int64 { return max(int64(f.number), 0) }

// consumeField reads the field that message begins with. A negative length is a protowire
// error code.
func consumeField(message []byte) (f protoField, length int) {
	number, wireType, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return f, tagLength
	}
	f.tag = tag(protowire.EncodeTag(number, wireType))
	rest := message[tagLength:]
	switch wireType {
	case protowire.BytesType:
		f.bytes, length = protowire.ConsumeBytes(rest)
	case protowire.VarintType:
		f.number, length = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		f.number, length = protowire.ConsumeFixed64(rest)
	default:
		length = protowire.ConsumeFieldValue(number, wireType, rest)
	}
	if length < 0 {
		return f, length
	}
	return f, tagLength + length
}

// fields yields the fields of a message. It stops once d.err is set, here or deeper down.
func (d *protoDecoder) fields(message []byte) iter.Seq[protoField] {
	return func(yield func(protoField) bool) {
		for len(message) > 0 && d.err == nil {
			f, length := consumeField(message)
			if length < 0 {
				d.err = errCorrupt
				return
			}
			message = message[length:]
			if !yield(f) {
				return
			}
		}
	}
}

// find returns the first field of a message with this tag, or an empty one.
func (d *protoDecoder) find(message []byte, wanted tag) protoField {
	for f := range d.fields(message) {
		if f.tag == wanted {
			return f
		}
	}
	return protoField{}
}
