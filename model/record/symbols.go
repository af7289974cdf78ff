package record

import (
	"hash/maphash"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/internal/textlog"
)

// Symbol stands for a text in a Symbols table. The zero Symbol is "".
type Symbol uint32

// Symbols keeps one copy of each name and id. It is safe for concurrent use.
type Symbols struct{ *symbolTable }

type symbolTable struct {
	seed maphash.Seed

	texts  *intern.Table[string]
	keys   chunked.Stable[Key]    // the KeyOf each text
	titles chunked.Stable[uint32] // for each text, 0 or one more than its TitleStart; atomic
	arena  strings.Builder        // holds the newest texts, which spares each an allocation
	size   int64                  // about how many bytes the texts take
	// mu is held to add to those five. It lies far from texts and keys, which every core reads.
	mu sync.Mutex

	idTexts   textlog.Log
	directIDs sharedIDLog
}

const arenaSize = 64 << 10

// NewSymbols returns an empty table.
func NewSymbols() *Symbols {
	t := newSymbols()
	t.texts = intern.New(t.hash)
	return t
}

// newSymbols returns a table that still lacks its texts.
func newSymbols() *Symbols {
	t := &Symbols{&symbolTable{seed: maphash.MakeSeed()}}
	t.setKey(0, 0)
	t.idTexts.Hash = func(text string) uint64 { return uint64(hashID(text)) }
	return t
}

func (t *symbolTable) hash(text *string) uint64 { return maphash.String(t.seed, *text) }

// Switch makes t another name for a table, such as one that Held has made from it. No other
// goroutine may be using t.
func (t *Symbols) Switch(to *Symbols) { t.symbolTable = to.symbolTable }

// Intern returns the symbol of text, which it copies.
func (t *Symbols) Intern(text string) Symbol {
	if text == "" {
		return 0
	}
	hash := maphash.String(t.seed, text)
	t.mu.Lock()
	defer t.mu.Unlock()
	if number, ok := t.texts.Find(&text, hash); ok {
		return Symbol(number)
	}
	s := Symbol(t.texts.Add(t.copyText(text)))
	t.setKey(s, KeyOf(text))
	return s
}

func (t *Symbols) setKey(s Symbol, key Key) {
	for t.keys.Len() <= uint32(s) {
		t.keys.Add(0)
		t.titles.Add(0)
	}
	*t.keys.At(uint32(s)) = key
}

// Has reports whether s stands for a text. Unlike Text, it takes a symbol of any table.
func (t *Symbols) Has(s Symbol, text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return uint32(s) < t.texts.Len() && t.Text(s) == text
}

// count is one more than the highest symbol.
func (t *Symbols) count() uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.texts.Len()
}

// Size estimates the bytes that the table takes.
func (t *Symbols) Size() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.size + t.idTexts.Size()*3/2 // the half is for their index
}

func (t *Symbols) copyText(text string) string {
	const overhead = 48
	t.size += int64(len(text)) + overhead
	if len(text) > t.arena.Cap()-t.arena.Len() {
		t.arena.Reset()
		t.arena.Grow(max(arenaSize, len(text)))
	}
	start := t.arena.Len()
	t.arena.WriteString(text)
	return t.arena.String()[start:]
}

// Text returns the text that s stands for.
func (t *Symbols) Text(s Symbol) string { return *t.texts.At(uint32(s)) }

// Key is KeyOf the text that s stands for.
func (t *Symbols) Key(s Symbol) Key { return *t.keys.At(uint32(s)) }

// MarkTitle says that the text of s, from the byte at start, is a title: the user's own
// text, which is not passed on even where it serves as a name.
func (t *Symbols) MarkTitle(s Symbol, start int) {
	if s != 0 {
		atomic.StoreUint32(t.titles.At(uint32(s)), uint32(start)+1)
	}
}

// TitleStart returns what MarkTitle was given for s, or false if it was never marked.
func (t *Symbols) TitleStart(s Symbol) (start int, isTitle bool) {
	mark := atomic.LoadUint32(t.titles.At(uint32(s)))
	return int(mark) - 1, mark != 0
}
