// Package arena makes many small strings and lists with few allocations.
package arena

import (
	"slices"
	"unsafe"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// Strings copies strings into shared chunks of memory. A chunk is never reused, so a copy
// is an ordinary string. The zero value is ready to use.
type Strings struct {
	chunk []byte
}

// Clone returns a copy of text.
func (s *Strings) Clone(text string) string {
	s.reserve(len(text))
	start := len(s.chunk)
	s.chunk = append(s.chunk, text...)
	return bytestring.View(s.chunk[start:])
}

// Concat returns text + more. If text is the latest result, it copies only more, so that
// a string which is built from many pieces takes linear time.
func (s *Strings) Concat(text, more string) string {
	start := len(s.chunk) - len(text)
	isLatest := start >= 0 && unsafe.StringData(text) == unsafe.SliceData(s.chunk[start:])
	if !isLatest || len(more) > cap(s.chunk)-len(s.chunk) {
		s.reserve(2 * (len(text) + len(more)))
		start = len(s.chunk)
		s.chunk = append(s.chunk, text...)
	}
	s.chunk = append(s.chunk, more...)
	return bytestring.View(s.chunk[start:])
}

// reserve makes sure that size more bytes fit in the chunk.
func (s *Strings) reserve(size int) {
	const chunkSize = 32 << 10
	if size > cap(s.chunk)-len(s.chunk) {
		s.chunk = make([]byte, 0, max(size, chunkSize))
	}
}

// Lists keeps many short lists in one slice. The zero value is ready to use.
type Lists[T any] struct {
	items []T
}

// Append returns list with item added. It grows in place if it is the latest result, and is
// copied otherwise.
func (l *Lists[T]) Append(list []T, item T) []T {
	const minCapacity = 256
	isLatest := len(list) == 0 || len(l.items) > 0 && &list[len(list)-1] == &l.items[len(l.items)-1]
	if !isLatest || len(l.items) == cap(l.items) {
		if cap(l.items)-len(l.items) <= len(list) {
			l.items = make([]T, 0, max(2*cap(l.items), 2*len(list), minCapacity))
		}
		l.items = append(l.items, list...)
	}
	l.items = append(l.items, item)
	return slices.Clip(l.items[len(l.items)-len(list)-1:])
}

// Reset makes the memory available again. The lists made so far must no longer be used.
func (l *Lists[T]) Reset() { l.items = l.items[:0] }
