// Package textlog finds texts by their hash, for a program that writes many and asks for few.
//
// Each goroutine appends texts to a Buffer of its own, and hands it to the Log from time
// to time. Nothing is indexed until Index is called, so a run that never asks for a text
// pays only for copying it.
package textlog

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tracewalk/tracewalk/internal/chunked"
)

// Buffer collects texts for one goroutine. The zero value is empty.
type Buffer struct {
	texts []byte // each after its length
}

// Add appends a text, which must not be empty.
func (b *Buffer) Add(text string) {
	b.texts = binary.AppendUvarint(b.texts, uint64(len(text)))
	b.texts = append(b.texts, text...)
}

// IsEmpty reports whether the buffer has no texts.
func (b *Buffer) IsEmpty() bool { return len(b.texts) == 0 }

// Log keeps texts. It is safe for concurrent use, and Find takes no lock.
type Log struct {
	// Hash gives the hash of a text. It must be odd, and is set before the first use.
	Hash func(text string) uint64

	mu           sync.Mutex
	pages        chunked.Stable[[]byte]
	indexedPages uint32
	indexedTexts int // in those pages, repeats included
	unindexed    atomic.Bool
	size         atomic.Int64
	table        atomic.Pointer[[]atomic.Uint64]
}

// A slot of the table holds the low bits of a text's hash, then the number of its page,
// then its offset in that page. A free slot is zero; no other is, since hashes are odd.
const (
	pageBits   = 27
	offsetBits = 16
	placeBits  = pageBits + offsetBits
	pageSize   = 1 << offsetBits
)

// Take moves the texts of a buffer into the log. The buffer may then be used further.
func (l *Log) Take(b *Buffer) {
	if b.IsEmpty() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for rest := b.texts; len(rest) > 0; {
		page := make([]byte, pageLength(rest))
		copy(page, rest)
		l.pages.Add(page)
		rest = rest[len(page):]
	}
	l.size.Add(int64(len(b.texts)))
	b.texts = b.texts[:0]
	l.unindexed.Store(true)
}

// pageLength returns the length of the texts that begin within the first pageSize bytes.
func pageLength(texts []byte) int {
	if len(texts) <= pageSize {
		return len(texts)
	}
	length := 0
	for length < pageSize {
		_, length = textAt(texts, length)
	}
	return length
}

func textAt(page []byte, offset int) (text string, next int) {
	length, size := binary.Uvarint(page[offset:])
	start := offset + size
	return unsafe.String(&page[start], length), start + int(length)
}

// Size is the bytes of the texts that have been taken.
func (l *Log) Size() int64 { return l.size.Load() }

// Unindexed reports whether texts have been taken since the last Index.
func (l *Log) Unindexed() bool { return l.unindexed.Load() }

// Find returns the text with a hash, if it was taken before the last Index.
func (l *Log) Find(hash uint64) (text string, found bool) {
	if table := l.table.Load(); table != nil {
		_, text = l.probe(*table, hash)
	}
	return text, text != ""
}

// probe returns the slot and the text of a hash, or else the free slot where it belongs.
func (l *Log) probe(table []atomic.Uint64, hash uint64) (*atomic.Uint64, string) {
	mask := uint64(len(table) - 1)
	tag := hash % (1 << (64 - placeBits))
	for i := hash >> 32; ; i++ {
		slot := &table[i&mask]
		content := slot.Load()
		if content == 0 {
			return slot, ""
		}
		if content>>placeBits != tag {
			continue
		}
		page := l.pages.At(uint32(content >> offsetBits % (1 << pageBits)))
		if text, _ := textAt(*page, int(content%pageSize)); l.Hash(text) == hash {
			return slot, text
		}
	}
}

// Index makes all texts that have been taken known to Find.
func (l *Log) Index() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for range l.textsFrom(l.indexedPages) {
		l.indexedTexts++
	}
	if l.indexedTexts == 0 {
		return
	}
	table := l.table.Load()
	if table == nil || l.indexedTexts > len(*table)*3/4 {
		// A larger table is filled from the first page on, before any reader sees it.
		table = new(make([]atomic.Uint64, 1<<bits.Len(uint(l.indexedTexts*3/2))))
		l.indexedPages = 0
	}
	for place, text := range l.textsFrom(l.indexedPages) {
		hash := l.Hash(text)
		if slot, _ := l.probe(*table, hash); slot.Load() == 0 {
			slot.Store(hash<<placeBits | place)
		}
	}
	l.table.Store(table)
	l.indexedPages = l.pages.Len()
	l.unindexed.Store(false)
}

// textsFrom yields the texts of a page and all later ones, each with its page and offset.
func (l *Log) textsFrom(firstPage uint32) iter.Seq2[uint64, string] {
	return func(yield func(uint64, string) bool) {
		for number := firstPage; number < l.pages.Len(); number++ {
			page := *l.pages.At(number)
			for offset := 0; offset < len(page); {
				text, next := textAt(page, offset)
				if !yield(uint64(number)<<offsetBits|uint64(offset), text) {
					return
				}
				offset = next
			}
		}
	}
}
