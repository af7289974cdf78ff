package reader

import (
	"fmt"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/arena"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Decoded is what one block held.
type Decoded struct {
	Drafts  []Draft
	Details []record.Detail // one for each draft, if details were asked for
	Faults  []Fault
	// Hits has, for each draft, one for each phrase. It is nil unless the block was searched.
	Hits []record.Hit
	// HasUnspelledText says that the details may have words which the block's bytes do not
	// spell, because those are packed or have the text in pieces. A decoder sets it.
	HasUnspelledText bool
	// MayHoldInputs is false if no step's input is in the details, whether or not those
	// were asked for.
	MayHoldInputs bool
	// HasUnplacedPart says that a record's cache or reasoning was placed without evidence from its file.
	HasUnplacedPart bool
	// Revised is set if the block showed where such a part lies. It is the Syntax that the
	// block was then decoded in.
	Revised Syntax
	// Sections is for AppendSections. It is empty unless the batch NotesSections.
	Sections []Section

	attributeLists arena.Lists[record.Attribute] // the memory of the lists in Details
}

// Release makes the memory of the Details' lists available again. They must no longer be used.
func (d *Decoded) Release() { d.attributeLists.Reset() }

// Fault is something wrong with a record.
type Fault struct {
	Offset int    // of the record in its block
	Cause  string // empty if the doubt says it all
	Doubt  record.Doubt
	// TimesInOriginal is set if the record only reports the doubt, as a redacted copy does.
	TimesInOriginal int
	// OfFallback is set by DoubtLeftOut.
	OfFallback bool
}

// Skipped reports whether the whole record was left out.
func (f Fault) Skipped() bool { return f.Doubt.Kind == record.Skipped && f.TimesInOriginal == 0 }

// Batch collects the drafts of a block. It belongs to one goroutine, and keeps its caches
// from one block to the next.
type Batch struct {
	Decoded
	// Offset and Format describe the record being decoded. Its Syntax sets them.
	Offset int
	Format *Format
	// OnRecord, if set, is called with each JSON record that made exactly one draft, while
	// that draft is the newest.
	OnRecord func(record *fastjson.Value)
	// DetailsOnly says that the drafts will be thrown away, so that titles and the like
	// need not be read.
	DetailsOnly bool
	// NoToolTitles says that the titles of tools need not be read.
	NoToolTitles bool
	// NotesSections says that parts of the block may be decoded again.
	NotesSections bool
	// IDs makes the ids of spans.
	IDs *record.IDLog
	// Unwanted attributes may be left out of the details. It is cleared when a record
	// turns out to be a log line, since those are always shown whole.
	Unwanted record.Unwanted
	// Piece has Parts if the block is a piece of a large record.
	Piece Piece

	symbols     *record.Symbols
	detailed    bool
	search      *record.Search // see Search
	sawInput    bool           // in any block so far
	builder     Builder
	keys        keyCache
	labels      labelCache
	times       scalar.TimeParser
	states      map[any]any // see State
	addedDoubts map[addedDoubt]record.Symbol
	unreadKeys  []unreadKey  // of the draft being built; see noteUnread
	guesses     []*guess     // of the file, up to the record being decoded
	nestedBatch *Batch       // see DecodeApart
	besideParts []besidePart // of the file; see placeParts

	sectionStart int // the offset of the latest section

	detailTexts arena.Strings
	members     []Member           // see ListMembers
	scratch     []byte             // the text of the latest Value
	replyText   []byte             // a copy of the draft's reply, if that came as text
	parsers     []*jsontree.Parser // for JSON inside text
	parsersUsed int                // by the draft being built
}

// NewBatch returns a batch whose drafts take their symbols from symbols. A detailed batch
// also collects every attribute and event.
func NewBatch(symbols *record.Symbols, detailed bool) *Batch {
	b := &Batch{symbols: symbols, detailed: detailed, IDs: new(record.IDLog), states: map[any]any{}}
	b.addedDoubts = map[addedDoubt]record.Symbol{}
	b.ResetKeys(nil)
	b.labels.init(symbols)
	return b
}

// Decode decodes a block, reusing the memory of spare. It also returns the Syntax of the
// next block.
func (b *Batch) Decode(syntax Syntax, block []byte, spare Decoded) (Decoded, Syntax) {
	spare.Release()
	return b.DecodeMore(syntax, block, spare)
}

// DecodeMore is Decode, but copies of the Details of spare stay valid.
func (b *Batch) DecodeMore(syntax Syntax, block []byte, spare Decoded) (Decoded, Syntax) {
	b.Decoded = Decoded{
		Drafts:         spare.Drafts[:0],
		Details:        spare.Details[:0],
		Faults:         spare.Faults[:0],
		Sections:       spare.Sections[:0],
		attributeLists: spare.attributeLists,
	}
	b.Offset = 0
	b.sectionStart = 0
	b.Format = nil
	unwanted := b.Unwanted

	next := b.decodeWithGuesses(syntax, block)
	b.symbols.Keep(b.IDs)
	decoded := b.Decoded
	b.Decoded = Decoded{}

	if b.Unwanted != unwanted {
		// The block has a log line, some of whose attributes were left out. Start again.
		return b.DecodeMore(syntax, block, decoded)
	}
	if earlier := guessesOf(syntax); len(b.besideParts) > len(earlier.besideParts) {
		revised := &guessedSyntax{Syntax: earlier.Syntax, guesses: earlier.guesses, besideParts: b.besideParts}
		decoded, next = b.DecodeMore(revised, block, decoded)
		decoded.Revised = revised
	}
	decoded.MayHoldInputs = b.sawInput
	return decoded, next
}

// Rewind forgets what has been added since there were this many drafts and faults.
func (b *Batch) Rewind(drafts, faults int) {
	b.Drafts = b.Drafts[:drafts]
	b.Faults = b.Faults[:faults]
	b.rewindSections()
	if b.detailed {
		b.Details = b.Details[:drafts]
	}
}

// DecodeApart returns the last draft that decode makes, but for side calls, and adds nothing to the block.
// It may be called while a draft is being built.
func (b *Batch) DecodeApart(decode func(*Batch)) (r record.Record, ok bool) {
	if b.nestedBatch == nil {
		b.nestedBatch = NewBatch(b.symbols, false)
		b.nestedBatch.IDs = b.IDs
	}
	nested := b.nestedBatch
	nested.Rewind(0, 0)
	nested.guesses = b.guesses
	nested.besideParts = nil // what one record shows apart must not reach another
	nested.DetailsOnly = b.DetailsOnly
	decode(nested)
	for i := len(nested.Drafts) - 1; i >= 0; i-- {
		if nested.Drafts[i].SideCall == 0 {
			return nested.Drafts[i].Record, true
		}
	}
	return r, false
}

// State returns the batch's own T, in which a decoder can keep a parser or buffers.
func State[T any](b *Batch) *T { return stateIn[T](b.states) }

// Skip reports that the record, or one span of it, cannot be read. The cause must not
// quote content.
func (b *Batch) Skip(format string, args ...any) {
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Cause: fmt.Sprintf(format, args...), Doubt: SkippedRecord})
}

// Warn reports that a part of the record was left out. The cause must not quote content.
func (b *Batch) Warn(format string, args ...any) {
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Cause: fmt.Sprintf(format, args...), Doubt: partlyRead})
}

// leaveOut is Warn for a value that bears on only some figures.
func (b *Batch) leaveOut(figures record.Figures, format string, args ...any) {
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Cause: fmt.Sprintf(format, args...), Doubt: leftOut(figures)})
}

// AddPayload adds a draft that is no span, and only carries data to the format's Reducer.
func (b *Batch) AddPayload(payload any) {
	s := b.Span()
	s.Payload = payload
	s.Done()
}
