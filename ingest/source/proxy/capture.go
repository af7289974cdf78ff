package proxy

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/ingest/source/internal/serve"
)

// maxBody is the most of a body that is copied, and the most that is read of it once it is
// decompressed. The rest is still passed on.
const maxBody = 64 << 20

var errTooLarge = fmt.Errorf("it is larger than %d MiB", maxBody>>20)

// capture collects a body as it passes. It is safe for concurrent use.
type capture struct {
	mu   sync.Mutex
	body body
}

// body is a sequence of pieces, each with the time at which it came.
type body struct {
	data     []byte
	pieces   []piece
	encoding string // the Content-Encoding
	tooLarge bool
}

type piece struct {
	end int // in the body's data
	at  time.Time
}

func (c *capture) begin(header http.Header) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.body.encoding = header.Get("Content-Encoding")
}

func (c *capture) add(data []byte) {
	if len(data) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.body.add(data, time.Now())
}

// current returns what has come so far. Later pieces do not change it.
func (c *capture) current() body {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.body
}

func (b *body) add(data []byte, at time.Time) {
	if b.tooLarge || len(b.data)+len(data) > maxBody {
		b.tooLarge = true
		return
	}
	b.data = append(b.data, data...)
	b.pieces = append(b.pieces, piece{end: len(b.data), at: at})
}

// timeAt returns when the first length bytes had come.
func (b body) timeAt(length int) time.Time {
	for _, p := range b.pieces {
		if p.end >= length {
			return p.at
		}
	}
	return time.Time{}
}

// unpacked returns the body decompressed, and keeps the times of its pieces. A body that
// is cut off gives as much as there is.
func (b body) unpacked() (body, error) {
	plain := b
	var err error
	if b.encoding != "" && len(b.data) > 0 {
		plain, err = b.decompress()
	}
	switch {
	case b.tooLarge || plain.tooLarge:
		return plain, errTooLarge
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return plain, nil
	}
	return plain, err
}

func (b body) decompress() (plain body, err error) {
	packed := &pieceReader{body: b}
	unpacker, err := serve.Unpack(packed, b.encoding)
	if err != nil {
		return plain, err
	}
	defer unpacker.Close()
	buffer := copyBuffers.Get()
	defer copyBuffers.Put(buffer)
	for err == nil && !plain.tooLarge {
		var n int
		n, err = unpacker.Read(buffer)
		plain.add(buffer[:n], packed.latest)
	}
	return plain, err
}

// pieceReader reads at most one piece at a time, so that what is made of it can be timed.
type pieceReader struct {
	body   body
	offset int
	latest time.Time // when the piece that was last read from came
}

func (r *pieceReader) Read(p []byte) (int, error) {
	if len(r.body.pieces) == 0 {
		return 0, io.EOF
	}
	next := r.body.pieces[0]
	n := copy(p, r.body.data[r.offset:next.end])
	r.offset += n
	r.latest = next.at
	if r.offset == next.end {
		r.body.pieces = r.body.pieces[1:]
	}
	return n, nil
}
