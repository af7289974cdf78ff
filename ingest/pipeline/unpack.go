package pipeline

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// magicSize is how many bytes it takes to tell whether an input is packed.
	magicSize = 4
	// maxLayers is how many times over an input may be packed.
	maxLayers = 3
	// maxZstdWindow is the most memory that a zstd frame may ask for.
	maxZstdWindow = 128 << 20
)

// unpackedReader reads an input without its compression or text encoding.
type unpackedReader struct {
	io.Reader
	zstdDecoders []*zstd.Decoder
}

// Close ends the goroutines of the decoders. It does not close the input.
func (u *unpackedReader) Close() {
	for _, decoder := range u.zstdDecoders {
		decoder.Close()
	}
}

// peekMagic returns the next magicSize bytes, or as many as there are, and leaves them to be read.
func (u *unpackedReader) peekMagic() ([]byte, error) {
	magic := make([]byte, magicSize)
	n, err := io.ReadFull(u.Reader, magic)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	u.Reader = io.MultiReader(bytes.NewReader(magic[:n]), u.Reader)
	return magic[:n], nil
}

// unpack takes off what the first bytes of the input announce: gzip, zstd, a byte order
// mark. The input is the pending bytes, and then r.
func (s *Stream) unpack(r io.Reader) (*unpackedReader, error) {
	unpacked := &unpackedReader{Reader: r}
	if s.pending != nil {
		unpacked.Reader = io.MultiReader(bytes.NewReader(bytes.Clone(s.pending.data)), r)
		s.pending.data = s.pending.data[:0]
	}
	for range maxLayers {
		magic, err := unpacked.peekMagic()
		if err != nil {
			return nil, err
		}
		switch {
		case hasMagic(magic, gzipMagic):
			unpacked.Reader, err = gzip.NewReader(unpacked.Reader)
			if err != nil {
				s.packed = true // its header may be half written, so the next read starts again
				return nil, fmt.Errorf("broken gzip data: %w", err)
			}
		case hasMagic(magic, zstdMagic):
			decoder, err := zstd.NewReader(unpacked.Reader, zstd.WithDecoderMaxWindow(maxZstdWindow))
			if err != nil {
				return nil, fmt.Errorf("broken zstd data: %w", err)
			}
			unpacked.Reader = decoder
			unpacked.zstdDecoders = append(unpacked.zstdDecoders, decoder)
		case hasMagic(magic, utf16LittleEndianMark), hasMagic(magic, utf16BigEndianMark):
			unpacked.Reader = transform.NewReader(unpacked.Reader, wholeCharacters{unicode.BOMOverride(transform.Nop)})
		case hasMagic(magic, utf8Mark):
			// Skipping it keeps the file's offsets, which decoding it would not.
			s.offset, err = io.CopyN(io.Discard, unpacked.Reader, int64(len(utf8Mark)))
			return unpacked, err
		default:
			return unpacked, nil
		}
		s.packed = true
		s.file.onDisk = false
	}
	return unpacked, nil
}

// wholeCharacters leaves out half a character at the end, whose rest may yet be written.
type wholeCharacters struct{ transform.Transformer }

func (w wholeCharacters) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = w.Transformer.Transform(dst, src, false)
	if atEOF && errors.Is(err, transform.ErrShortSrc) {
		return written, len(src), nil
	}
	return written, read, err
}
