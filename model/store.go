package model

import (
	"fmt"
	"slices"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/hashindex"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/model/record"
)

// MaxSpans is how many spans a store holds unless Options says otherwise.
const MaxSpans = 20_000_000

// Options are what a store is given from outside.
type Options struct {
	Pricer  Pricer         // nil leaves every call unpriced
	Content record.Content // nil leaves every span without details
	// SpanLimit replaces MaxSpans. At the limit Upsert fails, unless DropOldest
	// lets it drop the oldest finished traces and keep only their totals.
	SpanLimit  int
	DropOldest bool
	// Live has each snapshot index the texts of its ids, so that no reader waits for that.
	Live bool
}

// LimitError says that a store is full.
type LimitError struct{ Limit int }

func (e LimitError) Error() string {
	return fmt.Sprintf("the input has more than %d spans, the most that tracewalk holds in memory; open fewer files at a time", e.Limit)
}

// Store keeps what was read. Only one goroutine may use it.
type Store struct {
	tables
	options Options

	entries versioned[entry]
	rare    versioned[rareParts]
	held    int // entries that have not been dropped

	traces  versioned[trace] // never frozen; chunks keep growth cheap
	byID    traceIndex
	current uint32 // the trace of the last record, which the next one usually shares
	dirty   []uint32
	trees   []*tree // by trace, as of the last snapshot

	fileOfBlock []uint32
	repeats     map[repeat]record.ID

	calls   callIndex
	ledger  ledger
	spawns  spawnIndex
	tariffs tariffs
	dropped dropped
	last    *Snapshot
}

// trace is the writer's account of the records that share a trace id.
type trace struct {
	id      record.Symbol
	rows    uint32
	dirty   bool
	sieve   sieve
	members []Handle // in order of arrival
	links   *traceLinks
}

// traceIndex finds a trace by its id. Symbols are numbered as they come, so a new
// trace's place is beside the last one's.
type traceIndex []uint32

func (x traceIndex) of(id record.Symbol) uint32 {
	if int(id) < len(x) {
		return x[id]
	}
	return 0
}

func (x *traceIndex) set(id record.Symbol, ti uint32) {
	for int(id) >= len(*x) {
		*x = append(*x, 0)
	}
	(*x)[id] = ti
}

// traceLinks holds what most traces lack.
type traceLinks struct {
	index  hashindex.Index     // members by ID, once there are too many to scan
	runs   []record.Symbol     // the runs that its spans name, other than its own id
	guests map[Handle]struct{} // records of other traces that fill in or join this one
	seeks  []record.Key        // the keys of the span that started it
	host   Handle              // that span
	halves bool                // some member is Shared
	grafts []uint32            // the traces that its spans started
}

func (t *trace) linked() *traceLinks {
	if t.links == nil {
		t.links = new(traceLinks)
	}
	return t.links
}

// NewStore returns an empty store.
func NewStore(options Options) *Store {
	if options.SpanLimit == 0 {
		options.SpanLimit = MaxSpans
	}
	s := &Store{
		tables:  tables{record.NewSymbols(), intern.New((*record.Labels).Hash), intern.New((*record.Scope).Hash), new(chunked.Stable[originLink]), newMeasureTable()},
		options: options,
		entries: newVersioned[entry](),
		rare:    newVersioned[rareParts](),
		traces:  newVersioned[trace](),
		repeats: map[repeat]record.ID{},
	}
	s.origins.Add(originLink{})
	return s
}

// Symbols is the table that records for this store must take their symbols from.
func (s *Store) Symbols() *record.Symbols { return s.symbols }

// SpanLimit is how many spans the store holds at most.
func (s *Store) SpanLimit() int { return s.options.SpanLimit }

// Upsert adds r, or merges it into the span that it is a copy or a part of.
func (s *Store) Upsert(r *record.Record) error {
	if s.held >= s.options.SpanLimit && !s.makeRoom() {
		return LimitError{s.options.SpanLimit}
	}
	s.noteFile(r.Origin)
	ti := s.traceOf(r.Trace)
	t := s.traces.at(ti)
	position, found := s.find(t, r.ID)
	if found && r.Flags.Has(record.Anonymous) {
		position, found = s.findRepeat(ti, r, position)
	}
	var h Handle
	if found {
		h = t.members[position]
		s.update(h, r)
	} else {
		h = s.insert(ti, r)
	}
	s.touch(ti)
	s.ledger.note(t, ti, r, !found)
	if r.Spawns|r.SpawnedBy != 0 {
		s.spawns.note(t, ti, h, r)
	}
	return nil
}

func (s *Store) traceOf(id record.Symbol) uint32 {
	if s.current != 0 && s.traces.at(s.current).id == id {
		return s.current
	}
	ti := s.byID.of(id)
	if ti == 0 {
		var t *trace
		ti, t = s.traces.add()
		// Neighbouring traces tend to be alike in size.
		t.id, t.members = id, make([]Handle, 0, min(cap(s.traces.at(ti-1).members), 2*len(s.traces.at(ti-1).members), scanLimit))
		s.byID.set(id, ti)
	}
	s.current = ti
	return ti
}

func (s *Store) touch(ti uint32) {
	if t := s.traces.at(ti); !t.dirty {
		t.dirty = true
		s.dirty = append(s.dirty, ti)
	}
}

// scanLimit is the size up to which scanning a trace beats indexing it.
const scanLimit = 64

func (s *Store) entry(h Handle) *entry { return s.entries.at(uint32(h)) }

func (s *Store) flags(e *entry) record.Flags { return s.labels.At(e.labels).Flags }

// find returns the position of a span among its trace's members.
func (s *Store) find(t *trace, id record.ID) (int, bool) {
	if len(t.members) > scanLimit {
		position, ok := t.links.index.Find(id.Hash(), func(i uint32) bool { return s.entry(t.members[i]).id == id })
		return int(position), ok
	}
	if !t.sieve.mayHold(id) {
		return 0, false
	}
	entries := s.entries.chunks
	for i := len(t.members) - 1; i >= 0; i-- {
		if entries.at(uint32(t.members[i])).id == id {
			return i, true
		}
	}
	return 0, false
}

func (s *Store) insert(ti uint32, r *record.Record) Handle {
	i, e := s.entries.add()
	e.trace, e.block, e.index = ti, r.Origin.Block, r.Origin.Index
	s.pack(Handle(i), e, r)
	s.held++

	t := s.traces.at(ti)
	t.members = append(t.members, Handle(i))
	t.sieve.add(r.ID)
	if r.Flags.Has(record.Shared) {
		t.linked().halves = true
	}
	s.indexNewest(t)
	return Handle(i)
}

func (s *Store) indexNewest(t *trace) {
	if len(t.members) > scanLimit {
		t.linked().index.Extend(uint32(len(t.members)), func(i uint32) uint64 { return s.entry(t.members[i]).id.Hash() })
	}
}

func (s *Store) update(h Handle, r *record.Record) {
	old, next := s.record(h), *r
	e := s.entries.edit(uint32(h))
	s.pack(h, e, merged(&old, &next))
	switch {
	case r.Origin.Block == 0:
	case e.block == 0:
		e.block, e.index = r.Origin.Block, r.Origin.Index
	default:
		rare := s.editRare(h)
		rare.origins = s.origins.Add(originLink{r.Origin.Block, r.Origin.Index, rare.origins})
	}
	if rare := s.rare.at(e.rare); rare.twin != 0 || rare.movedTo != 0 {
		s.touch(s.shownIn(h))
	}
}

func (s *Store) pack(h Handle, e *entry, r *record.Record) {
	e.setMeasures(r)
	if s.measures.at(e.measures) != r.Measures {
		e.measures = s.measures.add(&r.Measures)
	}
	e.labels = s.labels.Intern(&r.Labels, r.Labels.Hash())
	scope := r.Scope
	if scope.Run == r.Trace && scope.Run != 0 {
		scope.Run = runIsTrace
	}
	e.scope = s.scopes.Intern(&scope, scope.Hash())
	if r.Cost != 0 || r.Call != 0 {
		rare := s.editRare(h)
		if r.Call != 0 {
			s.calls.note(r.Call, h)
		}
		rare.cost, rare.call = r.Cost, r.Call
	}
}

func (s *Store) record(h Handle) record.Record {
	e := s.entry(h)
	return s.unpack(e, s.rare.at(e.rare), s.traces.at(e.trace).id)
}

func (s *Store) editRare(h Handle) *rareParts {
	if s.entry(h).rare == 0 {
		s.entries.edit(uint32(h)).rare, _ = s.rare.add()
	}
	return s.rare.edit(s.entry(h).rare)
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
