package record

import (
	"hash/maphash"
	"strings"
	"sync"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/internal/textlog"
)

// Symbol stands for a text in a Symbols table. The zero Symbol is "".
type Symbol uint32

// Symbols keeps one copy of each name and id. It is safe for concurrent use.
type Symbols struct {
	seed maphash.Seed

	mu    sync.Mutex // held to add to the next three
	texts *intern.Table[string]
	keys  chunked.Stable[Key] // the KeyOf each text
	arena strings.Builder     // holds the newest texts, which spares each an allocation

	idTexts   textlog.Log
	directIDs sharedIDLog
}

const arenaSize = 64 << 10

// NewSymbols returns an empty table.
func NewSymbols() *Symbols {
	t := &Symbols{seed: maphash.MakeSeed()}
	t.texts = intern.New(func(text *string) uint64 { return maphash.String(t.seed, *text) })
	t.keys.Add(0)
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
