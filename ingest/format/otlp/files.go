package otlp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// MaxRequest is the size of the largest export request, after decompression.
const MaxRequest = 64 << 20

const (
	frameHeader = 4
	zstdMagic   = "\x28\xb5\x2f\xfd"
	// maxExpansion bounds what a block of frames may unpack to, beyond one full request.
	maxExpansion = 200
)

// The syntaxes of protobuf export requests, one or several joined end to end.
var (
	ProtoTraces reader.Syntax = &plain{holds: spanSignal}
	ProtoLogs   reader.Syntax = &plain{holds: logSignal}
	plainFile   reader.Syntax = &plain{holds: anySignal}
	framedFile  reader.Syntax = &framed{}
	lostFile    reader.Syntax = &lost{}
)

// Sniff recognises a protobuf file, plain or in the Collector's frames.
func Sniff(head []byte, _ reader.Flow) reader.Syntax {
	if beginsRequest(head) {
		return plainFile
	}
	if len(head) > frameHeader && head[0] <= MaxRequest>>24 {
		if frame := head[frameHeader:]; beginsRequest(frame) || bytes.HasPrefix(frame, []byte(zstdMagic)) {
			return framedFile
		}
	}
	return nil
}

// beginsRequest tells a request from text that begins with a line break, which is the
// same byte. Text has no 0x12, the tag of both a list of scopes and an attribute's value.
func beginsRequest(head []byte) bool {
	if len(head) == 0 || tag(head[0]) != 1<<3|delimited {
		return false
	}
	_, length := protowire.ConsumeVarint(head[1:])
	if length < 0 {
		return false
	}
	number, wireType, _ := protowire.ConsumeTag(head[1+length:])
	return wireType == protowire.BytesType && (number <= 3 || number == 1000) &&
		bytes.IndexByte(head[:min(len(head), 512)], 0x12) >= 0
}

// A splitter returns the payload and length of the record that data begins with. The
// error is io.ErrUnexpectedEOF if that is not all there yet.
type splitter func(data []byte) (payload []byte, length int, err error)

// cut returns the length of the whole records in data. After a broken one, nothing
// says where the next begins, so it takes everything.
func cut(data []byte, flow reader.Flow, split splitter) int {
	at := 0
	for at < len(data) && flow != reader.Ended {
		_, length, err := split(data[at:])
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return at
		}
		if at += length; err != nil {
			break
		}
	}
	return len(data)
}

// decode reads each record of a block, and reports whether the file can be read further.
func decode(b *reader.Batch, block []byte, split splitter, read func(payload []byte)) bool {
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

func protoState(b *reader.Batch) *protoDecoder {
	d := reader.State[protoDecoder](b)
	d.batch = b
	return d
}

type binaryFile struct{}

// IsBinary implements reader.Binary.
func (binaryFile) IsBinary() {}

// plain is a request with no frame. It is cut between its resources.
type plain struct {
	binaryFile
	holds signal
}

func splitPlain(data []byte) ([]byte, int, error) {
	if size, length := protowire.ConsumeVarint(data[1:]); tag(data[0]) == 1<<3|delimited && length > 0 && size > MaxRequest {
		return nil, 0, errTooLarge
	}
	f, length := consume(data)
	switch err := protowire.ParseError(length); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, 0, err
	case err != nil, f.tag&7 > delimited:
		return nil, 0, errors.New("this is not OTLP protobuf")
	}
	return data[:length], length, nil
}

// Cut implements reader.Syntax.
func (*plain) Cut(data []byte, _ int, flow reader.Flow) int { return cut(data, flow, splitPlain) }

// Decode implements reader.Syntax.
func (p *plain) Decode(b *reader.Batch, block []byte) reader.Syntax {
	d := protoState(b)
	// A broken request says nothing about the next, which comes in a block of its own.
	if !decode(b, block, splitPlain, func(message []byte) { d.message(message, p.holds) }) && p.holds == anySignal {
		return lostFile
	}
	return p
}

// framed is the Collector's file exporter's layout: a big-endian length before each
// request, which may be a zstd frame of protobuf or of JSON.
type framed struct{ binaryFile }

var errTooLarge = errors.New("an OTLP request is larger than 64 MiB, the most that tracewalk reads")

func splitFramed(data []byte) ([]byte, int, error) {
	if len(data) < frameHeader {
		return nil, 0, io.ErrUnexpectedEOF
	}
	size := binary.BigEndian.Uint32(data)
	if size > MaxRequest {
		return nil, 0, errTooLarge
	}
	length := frameHeader + int(size)
	if length > len(data) {
		return nil, 0, io.ErrUnexpectedEOF
	}
	return data[frameHeader:length], length, nil
}

// Cut implements reader.Syntax.
func (*framed) Cut(data []byte, _ int, flow reader.Flow) int { return cut(data, flow, splitFramed) }

// Decode implements reader.Syntax.
func (f *framed) Decode(b *reader.Batch, block []byte) reader.Syntax {
	u := reader.State[unpacker](b)
	u.budget = MaxRequest + maxExpansion*len(block)
	if !decode(b, block, splitFramed, func(frame []byte) { u.read(b, frame) }) {
		return lostFile
	}
	return f
}

// unpacker is one goroutine's means of reading frames.
type unpacker struct {
	zstd   *zstd.Decoder
	parser reader.Parser
	buffer []byte
	budget int
}

func (u *unpacker) read(b *reader.Batch, frame []byte) {
	if bytes.HasPrefix(frame, []byte(zstdMagic)) {
		var err error
		if frame, err = u.unpack(frame); err != nil {
			b.Skip("%v", err)
			return
		}
	}
	if !bytes.HasPrefix(frame, []byte("{")) {
		protoState(b).message(frame, anySignal)
		return
	}
	if b.Format = JSON; decodeAsWritten(b, frame) {
		return
	}
	request, err := u.parser.Parse(reader.View(frame))
	switch {
	case reader.IsLimit(err):
		b.Skip("%v", err)
	case err != nil:
		b.Skip("the JSON in a frame is broken")
	default:
		decodeRespelled(b, request)
	}
}

func (u *unpacker) unpack(frame []byte) (unpacked []byte, err error) {
	if u.budget <= 0 {
		return nil, errors.New("the zstd frames unpack to more than 200 times their size, the most that tracewalk reads")
	}
	if u.zstd == nil {
		if u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxRequest), zstd.WithDecoderConcurrency(1)); err != nil {
			return nil, err
		}
	}
	u.buffer, err = u.zstd.DecodeAll(frame, u.buffer[:0])
	u.budget -= len(u.buffer)
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, zstd.ErrWindowSizeExceeded):
		return nil, errTooLarge
	case err != nil:
		return nil, errors.New("a zstd frame is broken")
	}
	return u.buffer, nil
}

// lost is the rest of a file in which the start of the next record is unknown.
type lost struct{ binaryFile }

// Cut implements reader.Syntax.
func (*lost) Cut(data []byte, _ int, _ reader.Flow) int { return len(data) }

// Decode implements reader.Syntax.
func (l *lost) Decode(*reader.Batch, []byte) reader.Syntax { return l }
