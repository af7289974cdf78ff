package proxy

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// The proxy has its own table of symbols, because that of the store changes when the store
// drops its oldest spans.

// maxSymbolBytes is how large the table grows before it starts afresh.
const maxSymbolBytes = 4 << 20

func (t *tracer) useSymbols(symbols *record.Symbols) {
	t.symbols = symbols
	t.out.symbols = symbols
	t.replies = replyReader{batch: reader.NewBatch(symbols, true)}
}

// flush hands over the collected spans, and then lets go of old texts if there are many.
func (t *tracer) flush() {
	t.out.flush()
	if t.symbols.Size() < maxSymbolBytes {
		return
	}
	held := record.NewHeld(t.symbols)
	held.Exclude((*exchange)(nil)) // other goroutines write these, and they have no symbols
	held.AddAll([]any{t.root, t.open, t.histories})
	t.useSymbols(held.Symbols())
}

// block is some spans with the texts of their symbols.
type block struct {
	Spans       []span
	Texts       map[record.Symbol]string
	TitleStarts map[record.Symbol]int
}

func newBlock(spans []span, symbols *record.Symbols) block {
	b := block{Spans: spans, Texts: map[record.Symbol]string{}, TitleStarts: map[record.Symbol]int{}}
	for i := range spans {
		spans[i].Record.MapSymbols(func(s record.Symbol) record.Symbol {
			b.Texts[s] = symbols.Text(s)
			if start, isTitle := symbols.TitleStart(s); isTitle {
				b.TitleStarts[s] = start
			}
			return s
		})
	}
	return b
}

// moveTo gives the spans the symbols of a table.
func (b block) moveTo(symbols *record.Symbols) {
	for i := range b.Spans {
		b.Spans[i].Record.MapSymbols(func(s record.Symbol) record.Symbol {
			moved := symbols.Intern(b.Texts[s])
			if start, isTitle := b.TitleStarts[s]; isTitle {
				symbols.MarkTitle(moved, start)
			}
			return moved
		})
	}
}
