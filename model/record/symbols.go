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
type Symbols struct {
	seed maphash.Seed

	mu     sync.Mutex // held to add to the next four
	texts  *intern.Table[string]
	keys   chunked.Stable[Key]    // the KeyOf each text
	titles chunked.Stable[uint32] // for each text, 0 or one more than its TitleStart; atomic
	arena  strings.Builder        // holds the newest texts, which spares each an allocation

	idTexts   textlog.Log
	directIDs sharedIDLog
}

const arenaSize = 64 << 10

// NewSymbols returns an empty table.
func NewSymbols() *Symbols {
	t := &Symbols{seed: maphash.MakeSeed()}
	t.texts = intern.New(func(text *string) uint64 { return maphash.String(t.seed, *text) })
	t.keys.Add(0)
	t.titles.Add(0)
	t.idTexts.Hash = func(text string) uint64 { return uint64(hashID(text)) }
	return t
}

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
	t.keys.Add(KeyOf(text))
	t.titles.Add(0)
	return Symbol(t.texts.Add(t.copyText(text)))
}

func (t *Symbols) copyText(text string) string {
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
