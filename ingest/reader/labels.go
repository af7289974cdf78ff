package reader

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	// maxLabel bounds the bytes of a name, so that no name makes drawing slow.
	maxLabel = 400
	// maxTitle bounds the bytes of the text that a title is made from.
	maxTitle = 160
	ellipsis = "…"
)

// labelCache remembers what recent names, ids and words stand for. The table of symbols
// is shared between goroutines, so it is much slower to ask.
type labelCache struct {
	symbols       memo.Memo[record.Symbol]
	promotedNames memo.Memo[record.Symbol]
	traces        memo.Memo[record.Symbol]
	kinds         memo.Memo[record.Kind]
	finishes      memo.Memo[finish]
	names         recent.Cache[record.Symbol, nameParts]
	title         [maxTitle + len(ellipsis)]byte
}

func (c *labelCache) init(symbols *record.Symbols) {
	c.symbols.Compute = func(text string) (string, record.Symbol) {
		symbol := symbols.Intern(text)
		return symbols.Text(symbol), symbol
	}
	c.promotedNames.Compute = func(text string) (string, record.Symbol) {
		symbol := internPromotedName(symbols, text)
		return symbols.Text(symbol), symbol
	}
	c.traces.Compute = func(text string) (string, record.Symbol) {
		symbol := symbols.Intern(scalar.TraceID(text))
		if interned := symbols.Text(symbol); interned == text {
			return interned, symbol
		}
		return strings.Clone(text), symbol
	}
	c.kinds.Compute = func(word string) (string, record.Kind) {
		return strings.Clone(word), KindOf(word)
	}
	c.finishes.Compute = func(text string) (string, finish) {
		reason, word := finishOf(text)
		return strings.Clone(text), finish{reason, symbols.Intern(word)}
	}
}

// Symbol interns a name, shortening a very long one. It keeps no reference to text.
func (b *Batch) Symbol(text string) record.Symbol { return *b.labels.symbols.Get(shortened(text)) }

func shortened(name string) string {
	if len(name) > maxLabel {
		return strings.ToValidUTF8(name[:maxLabel], "") + ellipsis
	}
	return name
}

// Symbols returns the table that the drafts take their symbols from.
func (b *Batch) Symbols() *record.Symbols { return b.symbols }

// Text returns the text of a symbol.
func (b *Batch) Text(symbol record.Symbol) string { return b.symbols.Text(symbol) }

// TraceID returns the symbol of a trace id in hex, base64 or any other text. An id of
// zeros is none.
func (b *Batch) TraceID(text string) record.Symbol { return *b.labels.traces.Get(text) }

// SpanID returns the ID of a span id in hex, base64 or any other text. An id of zeros is none.
func (b *Batch) SpanID(text string) record.ID {
	if id, ok := record.HexID(text); ok {
		return id
	}
	return b.IDs.ID(scalar.SpanID(text))
}

// clipped returns as much of text as a label may have.
func clipped(text string) string { return text[:min(len(text), maxLabel)] }

// title returns the symbol of the start of text, with white space collapsed and broken
// characters removed.
func (b *Batch) title(text string) record.Symbol {
	text = strings.TrimSpace(text)
	line := b.labels.title[:0]
	needsSpace := false
	at := plainPrefix(text[:min(len(text), maxTitle)])
	line = append(line, text[:at]...)
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if at+size > maxTitle {
			line = append(line, ellipsis...)
			break
		}
		at += size
		switch {
		case unicode.IsSpace(r):
			needsSpace = true
		case r == utf8.RuneError:
		case needsSpace:
			line = append(line, ' ')
			needsSpace = false
			fallthrough
		default:
			line = utf8.AppendRune(line, r)
		}
	}
	return b.Symbol(bytestring.View(line))
}

// plainPrefix returns the length of the start of text that a title takes unchanged: words of
// printable ASCII, with single spaces between them.
func plainPrefix(text string) int {
	end := 0
	for end < len(text) && text[end] >= ' ' && text[end] < utf8.RuneSelf {
		end++
	}
	words, _, _ := strings.Cut(text[:end], "  ")
	return len(strings.TrimSuffix(words, " "))
}
