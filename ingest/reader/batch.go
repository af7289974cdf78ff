package reader

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/internal/memo"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Decoded is what one block held.
type Decoded struct {
	Drafts  []Draft
	Details []record.Detail // one for each draft, if they were asked for
	Faults  []Fault
	// MayHoldInputs is false if the details, whether asked for or not, have no step's input.
	MayHoldInputs bool

	attrs []record.Attribute // where the lists of the Details lie
}

// Fault is something wrong with a record.
type Fault struct {
	Offset  int // in its block
	Cause   string
	Skipped bool // false if the record was kept without the faulty part
}

// Batch collects the drafts of a block. It belongs to one goroutine, and keeps its
// caches from one block to the next.
type Batch struct {
	Decoded
	// Offset and Format describe the record being decoded. Its Syntax sets them.
	Offset int
	Format *Format
	// Witness, if set, is shown each JSON record that made one draft, the newest.
	Witness func(record *fastjson.Value)
	// DetailsOnly says that the drafts will be thrown away, which spares reading
	// titles and the like.
	DetailsOnly bool
	// IDs makes the ids of spans.
	IDs *record.IDLog
	// Unwanted attributes may be left out of the details. Decode clears it when it meets
	// a record that turns out to be a log, since those come whole.
	Unwanted record.Unwanted

	symbols  *record.Symbols
	detailed bool
	sawInput bool // in any block so far
	builder  Builder
	aside    *Batch
	title    [maxTitle + len("…")]byte
	scratch  []byte
	arena    []byte
	states   map[any]any
	parsers  []*jsontree.Parser // for JSON inside text
	parsed   int                // how many of them the draft is using
	reply    []byte             // a copy of the draft's Reply attribute

	keys     keys
	members  []Member
	traces   memo.Memo[record.Symbol]
	texts    memo.Memo[record.Symbol]
	kinds    memo.Memo[record.Kind]
	finishes memo.Memo[finish]
	hints    [1024]nameHint // by name
}

// NewBatch returns a batch whose drafts take their symbols from symbols. A detailed
// one also collects every attribute and event.
func NewBatch(symbols *record.Symbols, detailed bool) *Batch {
	b := &Batch{symbols: symbols, detailed: detailed, IDs: new(record.IDLog), states: map[any]any{}}
	b.initKeys()
	b.texts.Compute = func(text string) (string, record.Symbol) {
		symbol := symbols.Intern(text)
		return symbols.Text(symbol), symbol
	}
	b.traces.Compute = func(text string) (string, record.Symbol) {
		symbol := symbols.Intern(scalar.TraceID(text))
		if kept := symbols.Text(symbol); kept == text {
			return kept, symbol
		}
		return strings.Clone(text), symbol
	}
	b.kinds.Compute = func(word string) (string, record.Kind) { return strings.Clone(word), KindOf(word) }
	b.finishes.Compute = func(text string) (string, finish) {
		reason, word := FinishOf(text)
		return strings.Clone(text), finish{reason, symbols.Intern(word)}
	}
	return b
}

// Decode decodes a block, reusing the memory of spare. It also returns the Syntax
// of the next block.
func (b *Batch) Decode(syntax Syntax, block []byte, spare Decoded) (Decoded, Syntax) {
	b.Decoded = Decoded{Drafts: spare.Drafts[:0], Details: spare.Details[:0], Faults: spare.Faults[:0], attrs: spare.attrs[:0]}
	b.Offset, b.Format = 0, nil
	unwanted := b.Unwanted
	next := syntax.Decode(b, block)
	b.symbols.Keep(b.IDs)
	decoded := b.Decoded
	if b.Decoded = (Decoded{}); b.Unwanted != unwanted {
		return b.Decode(syntax, block, decoded)
	}
	decoded.MayHoldInputs = b.sawInput
	return decoded, next
}

// Rewind forgets what has been added since there were this many drafts and faults.
func (b *Batch) Rewind(drafts, faults int) {
	if b.Drafts, b.Faults = b.Drafts[:drafts], b.Faults[:faults]; b.detailed {
		b.Details = b.Details[:drafts]
	}
}

// Aside returns the last draft that decode makes, without adding it to the block. It
// can be called while a draft is being built.
func (b *Batch) Aside(decode func(*Batch)) (r record.Record, ok bool) {
	if b.aside == nil {
		b.aside = NewBatch(b.symbols, false)
		b.aside.IDs = b.IDs
	}
	aside := b.aside
	aside.Drafts, aside.Faults, aside.DetailsOnly = aside.Drafts[:0], aside.Faults[:0], b.DetailsOnly
	if decode(aside); len(aside.Drafts) == 0 {
		return r, false
	}
	return aside.Drafts[len(aside.Drafts)-1].Record, true
}

// State returns the batch's own T, for a decoder's parser or buffers.
func State[T any](b *Batch) *T { return stateIn[T](b.states) }

func stateIn[T any](states map[any]any) *T {
	key := (*T)(nil)
	state, ok := states[key].(*T)
	if !ok {
		state = new(T)
		states[key] = state
	}
	return state
}

// Detailed reports whether attributes and events are wanted. When they are not, a
// decoder can save the work of fetching content, so a block whose decoder asks is
// taken to hold some.
func (b *Batch) Detailed() bool {
	b.sawInput = true
	return b.detailed
}

// shows reports whether an attribute with this meaning goes into the details.
func (b *Batch) shows(m field.Meaning) bool {
	return b.detailed && (!b.Unwanted[m] || b.builder.inEvent)
}

// shown returns the key of an attribute that goes into the details, or else nil.
func (b *Batch) shown(text string) *Key {
	// Looking a key up is also how a batch learns that it holds inputs.
	if b.detailed || !b.sawInput {
		if key := b.Key(text); b.shows(key.Meaning) {
			return key
		}
	}
	return nil
}

// Skip reports that the record, or a span of it, cannot be read. The cause must
// not quote content.
func (b *Batch) Skip(format string, args ...any) {
	b.Faults = append(b.Faults, Fault{b.Offset, fmt.Sprintf(format, args...), true})
}

// Warn reports a part of a record that was left out.
func (b *Batch) Warn(format string, args ...any) {
	b.Faults = append(b.Faults, Fault{b.Offset, fmt.Sprintf(format, args...), false})
}

// Note adds a draft that is only a note for the format's Folder.
func (b *Batch) Note(note any) {
	s := b.Span()
	s.Note = note
	s.Done()
}

// maxLabel bounds the bytes of a name, so that no label makes a frame slow.
const maxLabel = 400

// Symbol interns a name. It keeps no reference to text.
func (b *Batch) Symbol(text string) record.Symbol {
	if len(text) > maxLabel {
		text = strings.ToValidUTF8(text[:maxLabel], "") + "…"
	}
	return *b.texts.Get(text)
}

// Symbols is the table that the drafts take their symbols from.
func (b *Batch) Symbols() *record.Symbols { return b.symbols }

// Text returns the text of a symbol.
func (b *Batch) Text(symbol record.Symbol) string { return b.symbols.Text(symbol) }

// keep copies text into memory that is never reused.
func (b *Batch) keep(text string) string {
	b.reserve(len(text))
	b.arena = append(b.arena, text...)
	return View(b.arena[len(b.arena)-len(text):])
}

// extend is keep for the two texts joined. It copies only the second, if the first is
// the last that was kept.
func (b *Batch) extend(kept, more string) string {
	start := len(b.arena) - len(kept)
	if start < 0 || len(more) > cap(b.arena)-len(b.arena) || unsafe.StringData(kept) != unsafe.SliceData(b.arena[start:]) {
		b.reserve(2 * (len(kept) + len(more)))
		start, b.arena = len(b.arena), append(b.arena, kept...)
	}
	b.arena = append(b.arena, more...)
	return View(b.arena[start:])
}

func (b *Batch) reserve(size int) {
	if size > cap(b.arena)-len(b.arena) {
		b.arena = make([]byte, 0, max(size, 32<<10))
	}
}

// appendAttribute is append for a list that is usually the newest in b.attrs, where
// it grows without an allocation of its own.
func (b *Batch) appendAttribute(list []record.Attribute, a record.Attribute) []record.Attribute {
	newest := len(list) == 0 || &list[len(list)-1] == &b.attrs[len(b.attrs)-1]
	if !newest || len(b.attrs) == cap(b.attrs) {
		if cap(b.attrs)-len(b.attrs) <= len(list) {
			b.attrs = make([]record.Attribute, 0, max(2*cap(b.attrs), 256))
		}
		b.attrs = append(b.attrs, list...)
	}
	b.attrs = append(b.attrs, a)
	return slices.Clip(b.attrs[len(b.attrs)-len(list)-1:])
}
