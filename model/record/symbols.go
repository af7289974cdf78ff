package record

import (
	"hash/maphash"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/intern"
)

// Symbol stands for a text in a Symbols table. The zero Symbol is "".
type Symbol uint32

// Symbols keeps one copy of each name and id. It is safe for concurrent use.
type Symbols struct {
	mu    sync.Mutex
	texts *intern.Table[string]
	seed  maphash.Seed
	keys  chunked.Stable[Key]
	arena []byte
	ids   idTexts
}

const arenaSize = 64 << 10

// NewSymbols returns an empty table.
func NewSymbols() *Symbols {
	seed := maphash.MakeSeed()
	t := &Symbols{seed: seed, texts: intern.New(func(text *string) uint64 { return maphash.String(seed, *text) })}
	t.keys.Add(0)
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
	if i, ok := t.texts.Find(&text, hash); ok {
		return Symbol(i)
	}
	if len(text) > cap(t.arena)-len(t.arena) {
		t.arena = make([]byte, 0, max(arenaSize, len(text)))
	}
	t.arena = append(t.arena, text...)
	t.keys.Add(KeyOf(text))
	return Symbol(t.texts.Add(unsafe.String(&t.arena[len(t.arena)-len(text)], len(text))))
}

// Text returns the text that s stands for.
func (t *Symbols) Text(s Symbol) string { return *t.texts.At(uint32(s)) }

// Key is KeyOf the text that s stands for.
func (t *Symbols) Key(s Symbol) Key { return *t.keys.At(uint32(s)) }

// Every span's Labels and Scope are interned, so these hashes are spelled out: the
// general one takes three times as long.

func (l *Labels) Hash() uint64 {
	return hashWords(
		pack(l.Name, l.Title), pack(l.Model, l.RequestModel), pack(l.Provider^l.Address<<16, l.Tool^l.Service<<16),
		pack(l.FinishWord^l.ErrorType<<16, Symbol(l.Kind)<<24|Symbol(l.Finish)<<16|Symbol(l.Flags)))
}

func (s *Scope) Hash() uint64 {
	return hashWords(pack(s.Agent, s.Run), pack(s.Session, s.Project), uint64(s.User), 0)
}

func pack(a, b Symbol) uint64 { return uint64(a)<<32 | uint64(b) }

func hashWords(a, b, c, d uint64) uint64 {
	const k = 0x9E3779B97F4A7C15
	return fold(a^k, b^0xE7037ED1A0B428DB) ^ fold(c^0x8EBC6AF09C88C6E3, d^k)
}

func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}
