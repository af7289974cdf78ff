package otlp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

const (
	frameHeaderSize = 4
	zstdMagic       = "\x28\xb5\x2f\xfd"
	// maxExpansion bounds how many times its size a block may unpack to, beyond one full request.
	maxExpansion = 200
)

// framedSyntax is the layout of the Collector's file exporter: a big-endian length before
// each request. A request is protobuf, or a zstd frame of protobuf or of JSON.
type framedSyntax struct{ binarySyntax }

// beginsFrame reports whether head looks like the start of a framed file.
func beginsFrame(head []byte) bool {
	const maxFirstByte = MaxRequest >> 24 // of a length
	if len(head) <= frameHeaderSize || head[0] > maxFirstByte {
		return false
	}
	payload := head[frameHeaderSize:]
	return beginsRequest(payload) || bytes.HasPrefix(payload, []byte(zstdMagic))
}

// splitFramed is the splitFunc of framedSyntax.
func splitFramed(data []byte) ([]byte, int, error) {
	if len(data) < frameHeaderSize {
		return nil, 0, io.ErrUnexpectedEOF
	}
	size := binary.BigEndian.Uint32(data)
	if size > MaxRequest {
		return nil, 0, errTooLarge
	}
	length := frameHeaderSize + int(size)
	if length > len(data) {
		return nil, 0, io.ErrUnexpectedEOF
	}
	return data[frameHeaderSize:length], length, nil
}

// Cut implements reader.Syntax.
func (*framedSyntax) Cut(data []byte, _ int, flow reader.Flow) int {
	return cutRecords(data, flow, splitFramed)
}

// Decode implements reader.Syntax.
func (f *framedSyntax) Decode(b *reader.Batch, block []byte) reader.Syntax {
	d := reader.State[frameDecoder](b)
	d.budget = MaxRequest + maxExpansion*len(block)
	if !readRecords(b, block, splitFramed, func(payload []byte) { d.read(b, payload) }) {
		return unreadableRest
	}
	return f
}

// frameDecoder is one goroutine's state for reading frames.
type frameDecoder struct {
	zstd     *zstd.Decoder
	parser   jsontree.Parser
	unpacked []byte
	budget   int // the bytes that the rest of the block may unpack to
}

func (d *frameDecoder) read(b *reader.Batch, payload []byte) {
	if bytes.HasPrefix(payload, []byte(zstdMagic)) {
		if err := d.unpack(payload); err != nil {
			b.Skip("%v", err)
			return
		}
		payload = d.unpacked
		b.HasUnspelledText = true
	}
	if !bytes.HasPrefix(payload, []byte("{")) {
		protoDecoderOf(b).readRequest(payload, unknownSignal)
		return
	}
	b.Format = JSON
	if decodeAsWritten(b, payload) {
		return
	}
	switch request, err := d.parser.Parse(bytestring.View(payload)); {
	case jsontree.IsLimit(err):
		b.Skip("%v", err)
	case err != nil:
		b.Skip("the JSON in a frame is broken")
	default:
		decodeRespelled(b, request)
	}
}

// unpack decompresses a zstd frame into d.unpacked.
func (d *frameDecoder) unpack(frame []byte) (err error) {
	if d.budget <= 0 {
		return fmt.Errorf("the zstd frames unpack to more than %d times their size, the most that tracewalk reads", maxExpansion)
	}
	if d.zstd == nil {
		d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxRequest), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
	}
	d.unpacked, err = d.zstd.DecodeAll(frame, d.unpacked[:0])
	d.budget -= len(d.unpacked)
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, zstd.ErrWindowSizeExceeded):
		return errTooLarge
	case err != nil:
		return errors.New("a zstd frame is broken")
	}
	return nil
}
