package otlp

import (
	"bytes"
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// MaxRequest is the size of the largest export request, after decompression.
const MaxRequest = 64 << 20

var errTooLarge = errors.New("an OTLP request is larger than 64 MiB, the most that tracewalk reads")

// The syntaxes of protobuf export requests, one or several joined end to end.
var (
	ProtoTraces reader.Syntax = &plainSyntax{holds: spanSignal}
	ProtoLogs   reader.Syntax = &plainSyntax{holds: logSignal}
)

// The syntaxes of files, which do not say what signal they hold.
var (
	plainFile      reader.Syntax = &plainSyntax{holds: unknownSignal}
	framedFile     reader.Syntax = &framedSyntax{}
	unreadableRest reader.Syntax = &skipSyntax{}
)

// Sniff recognises a protobuf file, plain or in the Collector's frames.
func Sniff(head []byte, _ reader.Flow) reader.Syntax {
	switch {
	case beginsRequest(head):
		return plainFile
	case beginsFrame(head):
		return framedFile
	}
	return nil
}

// beginsRequest reports whether head looks like the start of a request.
func beginsRequest(head []byte) bool {
	if len(head) == 0 || tag(head[0]) != requestResources {
		return false
	}
	_, sizeLength := protowire.ConsumeVarint(head[1:])
	if sizeLength < 0 {
		return false
	}
	switch first, _ := protowire.ConsumeVarint(head[1+sizeLength:]); tag(first) {
	case resourcesResource, resourcesScopes, resourcesSchemaURL, resourcesLegacyScopes:
		// The first tag is also a line break, so text may begin like this. But text never
		// has the tag that stands before both a list of scopes and the value of an attribute.
		const searched = 512
		return bytes.IndexByte(head[:min(len(head), searched)], byte(resourcesScopes)) >= 0
	}
	return false
}

// splitFunc returns the payload and the length of the record that data begins with. The
// error is io.ErrUnexpectedEOF if the record is not all there yet.
type splitFunc func(data []byte) (payload []byte, length int, err error)

// cutRecords returns the length of the whole records in data. After a broken one, nothing
// says where the next begins, so it returns the length of all of data.
func cutRecords(data []byte, flow reader.Flow, split splitFunc) int {
	for at := 0; at < len(data) && flow != reader.Ended; {
		_, length, err := split(data[at:])
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return at
		}
		if err != nil {
			break
		}
		at += length
	}
	return len(data)
}

// readRecords calls read for each record of a block, and reports whether the file can be
// read any further.
func readRecords(b *reader.Batch, block []byte, split splitFunc, read func(payload []byte)) bool {
	for b.Offset = 0; b.Offset < len(block); {
		payload, length, err := split(block[b.Offset:])
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			b.Skip("the OTLP protobuf message is cut off")
			return true
		case err != nil:
			b.Skip("%v; the rest of the file cannot be read", err)
			return false
		case len(b.Faults) >= maxFaults:
			b.Skip("too many OTLP messages are broken; the rest of the file is not read")
			return false
		}
		read(payload)
		b.Offset += length
	}
	return true
}

type binarySyntax struct{}

// IsBinary implements reader.Binary.
func (binarySyntax) IsBinary() {}

// plainSyntax is that of requests without frames. Each resource in a request is a valid
// request by itself, so the bytes are cut between resources.
type plainSyntax struct {
	binarySyntax
	holds signal
}

// splitPlain is the splitFunc of plainSyntax. The payload is one field, with its tag.
func splitPlain(data []byte) ([]byte, int, error) {
	if size, _ := protowire.ConsumeVarint(data[1:]); tag(data[0]) == requestResources && size > MaxRequest {
		return nil, 0, errTooLarge
	}
	f, length := consumeField(data)
	switch err := protowire.ParseError(length); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, 0, err
	case err != nil, f.tag.wireType() > delimited:
		return nil, 0, errors.New("this is not OTLP protobuf")
	}
	return data[:length], length, nil
}

// Cut implements reader.Syntax.
func (*plainSyntax) Cut(data []byte, _ int, flow reader.Flow) int {
	return cutRecords(data, flow, splitPlain)
}

// Decode implements reader.Syntax.
func (p *plainSyntax) Decode(b *reader.Batch, block []byte) reader.Syntax {
	d := protoDecoderOf(b)
	canGoOn := readRecords(b, block, splitPlain, func(request []byte) { d.readRequest(request, p.holds) })
	// A fault ends a file. A request that was received has a block of its own, so it
	// says nothing about the next.
	if isFile := p.holds == unknownSignal; isFile && !canGoOn {
		return unreadableRest
	}
	return p
}

// skipSyntax reads nothing. It is for the rest of a file in which the start of the next
// record is unknown.
type skipSyntax struct{ binarySyntax }

// Cut implements reader.Syntax.
func (*skipSyntax) Cut(data []byte, _ int, _ reader.Flow) int { return len(data) }

// Decode implements reader.Syntax.
func (s *skipSyntax) Decode(*reader.Batch, []byte) reader.Syntax { return s }
