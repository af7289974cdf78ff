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
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	magicSize = 4
	maxLayers = 3
	// maxWindow is the most memory that a zstd frame may ask for.
	maxWindow = 128 << 20
)

// unpacked is an input without its compression or text encoding.
type unpacked struct {
	io.Reader
	decoders []*zstd.Decoder
}

func (u *unpacked) Close() {
	for _, decoder := range u.decoders {
		decoder.Close()
	}
}

// wholeCharacters leaves out half a character at the end, whose rest may yet be written.
type wholeCharacters struct{ transform.Transformer }

func (w wholeCharacters) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if written, read, err = w.Transformer.Transform(dst, src, false); atEOF && errors.Is(err, transform.ErrShortSrc) {
		return written, len(src), nil
	}
	return written, read, err
}

// unpack takes off what the first bytes of r announce: gzip, zstd, a byte order mark.
func (st *Stream) unpack(r io.Reader) (*unpacked, error) {
	u := &unpacked{Reader: r}
	if st.pending != nil {
		u.Reader = io.MultiReader(bytes.NewReader(bytes.Clone(st.pending.data)), r)
		st.pending.data = st.pending.data[:0]
	}
	for range maxLayers {
		magic := make([]byte, magicSize)
		n, err := io.ReadFull(u.Reader, magic)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, err
		}
		u.Reader = io.MultiReader(bytes.NewReader(magic[:n]), u.Reader)
		switch starts := func(with string) bool { return bytes.HasPrefix(magic[:n], []byte(with)) }; {
		case starts(gzipMagic):
			if u.Reader, err = gzip.NewReader(u.Reader); err != nil {
				st.packed = true // its header may be half written
				return nil, fmt.Errorf("broken gzip data: %w", err)
			}
		case starts(zstdMagic):
			decoder, err := zstd.NewReader(u.Reader, zstd.WithDecoderMaxWindow(maxWindow))
			if err != nil {
				return nil, fmt.Errorf("broken zstd data: %w", err)
			}
			u.Reader, u.decoders = decoder, append(u.decoders, decoder)
		case starts("\xff\xfe"), starts("\xfe\xff"):
			u.Reader = transform.NewReader(u.Reader, wholeCharacters{unicode.BOMOverride(transform.Nop)})
		case starts("\xef\xbb\xbf"):
			// Skipping it keeps the file's offsets, which decoding it would not.
			st.offset, err = io.CopyN(io.Discard, u.Reader, 3)
			return u, err
		default:
			return u, nil
		}
		st.packed, st.file.onDisk = true, false
	}
	return u, nil
}
