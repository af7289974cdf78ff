package model

import (
	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/internal/intern"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Options are what a store is given from outside.
type Options struct {
	Pricer  Pricer         // nil leaves every call unpriced
	Content record.Content // nil leaves every span without details
	// Live has each snapshot index the texts of its ids, so that no reader waits for that.
	Live bool
}

// Store keeps what was read. Only one goroutine may use it.
type Store struct {
	tables
	options Options

	// The records.
	entries     chunked.Versioned[Handle, entry]
	rare        chunked.Versioned[uint32, rareParts]
	measures    chunked.Versioned[measuresIndex, uint32]
	fileOfBlock map[uint32]uint32
	lastBlock   uint32 // the one last put in fileOfBlock
	repeats     count.Repeats
	loggedCalls count.LoggedCalls
	openings    count.Openings
	inputDoubts record.Doubts
	// sessionTitles are by the text of the session's id.
	sessionTitles map[string]record.SessionTitle

	// Their traces.
	traces    chunked.Versioned[TraceKey, storedTrace] // never frozen
	keyByID   traceKeys
	changed   []TraceKey            // since the last snapshot
	movedFrom map[TraceKey]struct{} // those that still list spans which have been moved

	// What the joins need to know.
	equalRows equalRowIndex
	redacted  redactedIndex
	responses responseIndex
	subAgents subAgentIndex
	ledger    ledgerIndex
	scores    scoreIndex
	// proxiedTraces are those that have a Proxied record.
	proxiedTraces map[TraceKey]bool

	// What snapshots have derived.
	trees        []*tree // by TraceKey, the tree that shows each trace
	tariffs      tariffCache
	dropped      Totals // of the spans that made way for newer ones
	lastSnapshot *Snapshot
}

// NewStore returns an empty store.
func NewStore(options Options) *Store {
	s := &Store{
		tables: tables{
			symbols: record.NewSymbols(),
			labels:  intern.New((*record.Labels).Hash),
			scopes:  intern.New((*record.Scope).Hash),
			origins: new(chunked.Stable[originLink]),
		},
		options:       options,
		entries:       chunked.NewVersioned[Handle, entry](),
		rare:          chunked.NewVersioned[uint32, rareParts](),
		measures:      chunked.NewVersioned[measuresIndex, uint32](),
		traces:        chunked.NewVersioned[TraceKey, storedTrace](),
		fileOfBlock:   map[uint32]uint32{},
		redacted:      redactedIndex{files: map[uint32]bool{}},
		proxiedTraces: map[TraceKey]bool{},
		responses:     newResponseIndex(),
		subAgents:     newSubAgentIndex(),
		ledger:        newLedgerIndex(),
		movedFrom:     map[TraceKey]struct{}{},
		tariffs:       tariffCache{pricer: options.Pricer, byRoute: map[Route]Tariff{}},
	}
	s.origins.Add(originLink{}) // so that link 0 is "none"
	return s
}

// Symbols is the table that records for this store must take their symbols from.
func (s *Store) Symbols() *record.Symbols { return s.symbols }

// Upsert adds r, or merges it into the span that it is a copy or a part of. It changes the
// ID of a record that only looks like a copy.
func (s *Store) Upsert(r *record.Record) {
	s.rememberFile(r.Origin)
	key := s.findOrAddTrace(r.Trace)
	h := s.findCopy(key, r)
	isNew := h == 0
	if isNew {
		h = s.insert(key, r)
	} else {
		s.merge(h, r)
	}
	s.markChanged(key)
	s.indexForLedger(key, r, isNew)
	if r.Flags.Has(record.Anonymous) {
		s.indexAnonymous(h, r, isNew)
	}
	if r.Flags.Has(record.Proxied | record.KeyedID) {
		s.indexRare(key, r)
	}
	if r.Spawns != 0 || r.SpawnedBy != 0 {
		s.indexForSubAgents(key, h, r)
	}
}

// indexRare turns on the joins that few inputs need.
func (s *Store) indexRare(key TraceKey, r *record.Record) {
	if r.Flags.Has(record.Proxied) {
		s.proxiedTraces[key] = true
	}
	if r.Flags.Has(record.KeyedID) {
		s.redacted.files[r.Origin.File] = true
	}
}

func (s *Store) insert(key TraceKey, r *record.Record) Handle {
	h, e := s.entries.Add()
	e.trace = key
	e.block = r.Origin.Block
	e.index = r.Origin.Index
	s.pack(h, e, r)
	s.addMember(key, h, r.Flags)
	return h
}

func (s *Store) merge(h Handle, r *record.Record) {
	stored := s.record(h)
	next := *r
	merged := count.Merge(&stored, &next, s.symbols)
	if merged.Call != s.rareOf(s.entry(h)).call {
		s.reopenResponse(h)
	}
	s.pack(h, s.entries.Edit(h), merged)
	s.addOrigin(h, r.Origin)
	s.markChanged(s.shownIn(h))
}

// pack writes a record into the entry e, whose handle is h.
func (s *Store) pack(h Handle, e *entry, r *record.Record) {
	e.setNumbers(r)
	e.labels = s.labels.Intern(&r.Labels, r.Labels.Hash())
	scope := r.Scope
	if scope.Run != 0 && scope.Run == r.Trace {
		scope.Run = runIsTrace
	}
	e.scope = s.scopes.Intern(&scope, scope.Hash())
	if r.Cost != 0 || r.Call != 0 {
		rare := s.editRare(h)
		rare.cost = r.Cost
		rare.call = r.Call
	}
	if r.Call != 0 {
		s.responses.add(r.Call, h)
	}
	if r.Measures != (record.Measures{}) {
		s.setMeasures(e, &r.Measures)
	}
}

// setMeasures stores the measures of an entry that is being edited, unless it has them already.
func (s *Store) setMeasures(e *entry, measures *record.Measures) {
	if e.extra != 0 && *measures == s.measuresOf(e) {
		return
	}
	index := addMeasures(&s.measures, measures)
	if rare := e.rareIndex(); rare != 0 {
		s.rare.Edit(rare).measures = index
	} else {
		e.extra = onlyMeasures | extraIndex(index)
	}
}

// record returns a stored span as a record, without its Origin.
func (s *Store) record(h Handle) record.Record {
	e := s.entry(h)
	r := s.unpack(e, s.rareOf(e), s.trace(e.trace).id)
	r.Measures = s.measuresOf(e)
	return r
}

func (s *Store) entry(h Handle) *entry { return s.entries.At(h) }

func (s *Store) rareOf(e *entry) *rareParts { return s.rare.At(e.rareIndex()) }

func (s *Store) measuresOf(e *entry) record.Measures {
	return readMeasures(s.measures.Current(), e.measuresIndex(s.rareOf(e)))
}

// editRare returns the rareParts of a span, to be changed. It adds them if need be.
func (s *Store) editRare(h Handle) *rareParts {
	if index := s.entry(h).rareIndex(); index != 0 {
		return s.rare.Edit(index)
	}
	e := s.entries.Edit(h)
	index, rare := s.rare.Add()
	rare.measures = e.measuresIndex(rare)
	e.extra = extraIndex(index)
	return rare
}
