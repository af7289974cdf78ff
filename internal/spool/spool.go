// Package spool keeps a stream in a spill.Store, so that it can be read again at any offset.
package spool

import (
	"io"

	"github.com/tracewalk/tracewalk/internal/spill"
)

// pageSize is how much is compressed at a time, and so the least that a read decompresses.
const pageSize = 64 << 10

// Buffer is an io.Writer and an io.ReaderAt for one goroutine.
type Buffer struct {
	Store *spill.Store // takes the full pages

	pages    []*spill.Piece
	lastPage []byte // not yet full
	scratch  []byte
}

// Write appends p. It never fails.
func (b *Buffer) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), pageSize-len(b.lastPage))
		b.lastPage = append(b.lastPage, rest[:n]...)
		rest = rest[n:]
		if len(b.lastPage) == pageSize {
			b.pages = append(b.pages, b.Store.Put(b.lastPage))
			b.lastPage = b.lastPage[:0]
		}
	}
	return len(p), nil
}

// ReadAt fills p with what was written from offset on. It returns io.EOF if there is too little.
func (b *Buffer) ReadAt(p []byte, offset int64) (int, error) {
	n := 0
	for n < len(p) {
		page, err := b.page(int(offset / pageSize))
		if err != nil {
			return n, err
		}
		start := int(offset % pageSize)
		if start >= len(page) {
			return n, io.EOF
		}
		copied := copy(p[n:], page[start:])
		n += copied
		offset += int64(copied)
	}
	return n, nil
}

// page returns the bytes of a page, which last until the next call.
func (b *Buffer) page(number int) (page []byte, err error) {
	switch {
	case number < len(b.pages):
		b.scratch, err = b.pages[number].Read(b.scratch)
		return b.scratch, err
	case number == len(b.pages):
		return b.lastPage, nil
	}
	return nil, io.EOF
}
