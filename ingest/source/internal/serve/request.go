package serve

import (
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// FromWebPage reports whether a request has one of the headers that a browser adds to what
// a page sends. The page cannot prevent that.
func FromWebPage(r *http.Request) bool {
	return r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil
}

// ErrEncoding is the error of Unpack for an encoding that it does not know.
var ErrEncoding = errors.New("the Content-Encoding must be gzip, deflate, br, zstd or none")

// maxWindow bounds the memory that a zstd body can ask for.
const maxWindow = 64 << 20

// Unpack decompresses a body that has this Content-Encoding.
func Unpack(packed io.Reader, encoding string) (io.ReadCloser, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return io.NopCloser(packed), nil
	case "gzip":
		return gzip.NewReader(packed)
	case "deflate":
		return zlib.NewReader(packed)
	case "br":
		return io.NopCloser(brotli.NewReader(packed)), nil
	case "zstd":
		decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		return decoder.IOReadCloser(), err
	}
	return nil, ErrEncoding
}
