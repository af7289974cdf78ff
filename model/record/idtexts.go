package record

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tracewalk/tracewalk/internal/chunked"
)

// The ID of a text is its hash, so that decoders need not take turns at a table. They
// only write the texts down, and those are indexed when one is first asked for.

// IDLog makes IDs for one goroutine. Their texts can be had once it has been given to Keep.
type IDLog struct {
	// Repeats says that the input has been read before, so that its texts are known.
	Repeats bool

	texts  []byte   // each after its length
	recent [1024]ID // an id soon comes again, in a later part or as a parent
}

// ID returns the ID of a span id as written. Hex digits must be in lower case to stand as a number.
func (l *IDLog) ID(text string) ID {
	if id, ok := HexID(text); ok || text == "" {
		return id
	}
	id := hashID(text)
	if recent := &l.recent[id>>1%ID(len(l.recent))]; *recent != id && !l.Repeats {
		*recent, l.texts = id, append(binary.AppendUvarint(l.texts, uint64(len(text))), text...)
	}
	return id
}

// idTexts finds the text of an ID. Finding takes no lock.
type idTexts struct {
	mu      sync.Mutex
	direct  IDLog // of Symbols.ID
	pages   chunked.Stable[[]byte]
	indexed uint32 // pages
	count   int    // the texts in those, repeats included
	behind  atomic.Bool
	table   atomic.Pointer[[]atomic.Uint64]
}

// A slot of the table has an id's low bits above the page and the offset of its text.
const (
	pageBits, offsetBits = 27, 16
	placeBits            = pageBits + offsetBits
)

// Keep takes over the texts of a log, which may then be used further.
func (t *Symbols) Keep(log *IDLog) {
	if len(log.texts) > 0 {
		t.ids.mu.Lock()
		defer t.ids.mu.Unlock()
		t.ids.keep(log)
	}
}

func (x *idTexts) keep(log *IDLog) {
	for rest := log.texts; len(rest) > 0; {
		size := len(rest)
		if size > 1<<offsetBits {
			for size = 0; size < min(1<<offsetBits, len(rest)); {
				_, size = textAt(rest, size)
			}
		}
		x.pages.Add(append(make([]byte, 0, size), rest[:size]...))
		rest = rest[size:]
	}
	log.texts = log.texts[:0]
	x.behind.Store(true)
}

func textAt(page []byte, offset int) (text string, next int) {
	length, size := binary.Uvarint(page[offset:])
	return unsafe.String(&page[offset+size], length), offset + size + int(length)
}

// ID is IDLog.ID for a caller that has few ids to make.
func (t *Symbols) ID(text string) ID {
	t.ids.mu.Lock()
	defer t.ids.mu.Unlock()
	id := t.ids.direct.ID(text)
	if len(t.ids.direct.texts) > 0 {
		t.ids.behind.Store(true)
	}
	return id
}

// TextOf returns the text of an id that was written as anything but 16 hex digits.
func (t *Symbols) TextOf(id ID) (string, bool) {
	behind := t.ids.behind.Load()
	text, found := t.ids.find(id)
	if found || !behind {
		return text, found
	}
	t.ids.index()
	return t.ids.find(id)
}

func (x *idTexts) find(id ID) (text string, found bool) {
	if table := x.table.Load(); table != nil {
		_, text = x.probe(*table, id)
	}
	return text, text != ""
}

// probe returns the slot and the text of an id, or else the free slot where it belongs.
func (x *idTexts) probe(table []atomic.Uint64, id ID) (*atomic.Uint64, string) {
	for i := uint64(id >> 32); ; i++ {
		slot := &table[i&uint64(len(table)-1)]
		held := slot.Load()
		if held == 0 {
			return slot, ""
		}
		if held>>placeBits == tagged(id, 0)>>placeBits {
			page := x.pages.At(uint32(held >> offsetBits % (1 << pageBits)))
			if text, _ := textAt(*page, int(held%(1<<offsetBits))); hashID(text) == id {
				return slot, text
			}
		}
	}
}

// tagged is never zero, since an ID that is a hash is odd.
func tagged(id ID, place uint64) uint64 { return uint64(id)<<placeBits | place }

// index catches up with the texts that have been kept.
func (x *idTexts) index() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.keep(&x.direct)
	for range x.texts(x.indexed) {
		x.count++
	}
	// A larger table is filled from the pages, which lie in order, before anyone sees it.
	table := x.table.Load()
	if x.count > 0 && (table == nil || x.count*4 > len(*table)*3) {
		table, x.indexed = new(make([]atomic.Uint64, 1<<bits.Len(uint(x.count*3/2)))), 0
	}
	for place, text := range x.texts(x.indexed) {
		id := hashID(text)
		if slot, _ := x.probe(*table, id); slot.Load() == 0 {
			slot.Store(tagged(id, place))
		}
	}
	x.table.Store(table)
	x.indexed = x.pages.Len()
	x.behind.Store(false)
}

// texts yields those of the pages from one on, each with its place.
func (x *idTexts) texts(from uint32) iter.Seq2[uint64, string] {
	return func(yield func(uint64, string) bool) {
		for number := from; number < x.pages.Len(); number++ {
			for page, offset := *x.pages.At(number), 0; offset < len(page); {
				text, next := textAt(page, offset)
				if !yield(uint64(number)<<offsetBits|uint64(offset), text) {
					return
				}
				offset = next
			}
		}
	}
}

// IndexIDs indexes the texts of the ids that have been kept so far.
func (t *Symbols) IndexIDs() { t.ids.index() }

// IndexedIDText is IDText for an id that was kept before the last IndexIDs. It never waits.
func (t *Symbols) IndexedIDText(id ID) string {
	text, _ := t.ids.find(id)
	return id.spelled(text)
}
