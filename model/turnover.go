package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// A store only grows. A reading that goes on for ever stays within its memory by a turnover:
// it copies its recent records to a new store, and lets go of the old one whole. No table needs
// pruning, and a new one needs nothing here unless its records cannot rebuild it.
// turnoverkeep.go chooses the records, and turnoverstubs.go stands in for the others.

// Turnover is the step from a store to the one that takes its place. Handles and trace keys
// change at it. Symbols do not, if the new store has a use for them.
type Turnover struct {
	// Before is the last snapshot of the old store, and After is the first of the new one.
	// They have the same Totals.
	Before, After *Snapshot

	handles []Handle   // by old handle; 0 if dropped
	keys    []TraceKey // by old key; 0 if dropped
}

// Handle returns the new handle of a span, or 0 if it was dropped or is a stand-in.
func (t *Turnover) Handle(old Handle) Handle {
	if !old.isStored() {
		return 0
	}
	return t.handles[old]
}

// Key returns the new key of a trace, or 0 if all of it was dropped.
func (t *Turnover) Key(old TraceKey) TraceKey {
	if int(old) >= len(t.keys) {
		return 0
	}
	return t.keys[old]
}

// TraceOf returns the key of the trace in After that shows the span with a new handle, or 0.
func (t *Turnover) TraceOf(h Handle) TraceKey {
	_, key := t.After.resolve(h)
	if shown := t.After.treeOf(key); shown != nil {
		return shown.key
	}
	return 0
}

// KeepsSymbol reports whether a symbol stands for the same text after the turnover as before.
func (t *Turnover) KeepsSymbol(s record.Symbol) bool {
	return t.After.symbols.Has(s, t.Before.symbols.Text(s))
}

// Masked returns the turnover with both of its snapshots masked.
func (t *Turnover) Masked(mask *record.Mask) *Turnover {
	return &Turnover{Before: t.Before.Masked(mask), After: t.After.Masked(mask), handles: t.handles, keys: t.keys}
}

// HasTrace reports whether the store has any record of a trace.
func (s *Store) HasTrace(id record.Symbol) bool { return s.keyByID.get(id) != 0 }

// DropOldest returns a store with about the newer half of the records, and the totals of all.
// The old store must not be written again. Held has the symbols and blocks that the caller
// still needs; those of the new store are added to it. Content is that of the new store.
func (s *Store) DropOldest(held *record.Held, content record.Content) (*Store, *Turnover) {
	options := s.options
	options.Content = content
	m := mover{
		old:  s,
		next: NewStore(options),
		held: held,
		Turnover: &Turnover{
			Before:  s.Snapshot(),
			handles: make([]Handle, s.entries.Len()),
			keys:    make([]TraceKey, s.traces.Len()),
		},
		kept: s.chooseKept(),
	}
	m.next.symbols = s.symbols // until it is known which of them are in use
	m.moveRecords()
	m.moveSubAgentKeys()
	m.moveNamesakes()
	m.moveDoubts()
	m.moveSessionTitles()
	m.moveScores()
	m.next.repeats = s.repeats.Only(m.newTraceOf)
	m.holdLabels()
	m.next.symbols = held.Symbols()
	for block, file := range held.Blocks {
		m.next.fileOfBlock[block] = file
	}
	m.carryTotals()
	return m.next, m.Turnover
}

// mover fills the new store of a turnover.
type mover struct {
	*Turnover
	old, next *Store
	held      *record.Held
	kept      *keptRecords
}

// moveRecords stores the stubs and the kept records. Traces and spans stay in their order.
func (m *mover) moveRecords() {
	stubs := m.kept.stubs()
	hasStub := map[record.Symbol]bool{}
	for i := range stubs {
		hasStub[stubs[i].Trace] = true
	}
	for key := TraceKey(1); key < m.old.traces.Len(); key++ {
		if t := m.old.trace(key); hasStub[t.id] || slices.ContainsFunc(t.members, m.kept.has) {
			m.keys[key] = m.next.addTrace(t.id)
			m.held.AddSymbol(t.id)
		}
	}
	for i := range stubs {
		m.store(&stubs[i])
	}
	for h := Handle(1); h < m.old.entries.Len(); h++ {
		if m.kept.has(h) {
			m.moveRecord(h)
		}
	}
}

// moveRecord stores a record with its first origin and its recent ones.
func (m *mover) moveRecord(h Handle) {
	e := m.old.entry(h)
	rare := m.old.rareOf(e)
	r := m.old.record(h)
	r.Origin = m.holdOrigin(originLink{block: e.block, index: e.index})
	if rare.countedAt != 0 && !m.kept.has(rare.countedAt) {
		r.Flags |= record.CountedElsewhere
		r.Call = 0
	}
	if m.kept.bareSums.Has(int(h)) {
		r.Usage = record.Usage{}
		r.Cost = 0
	}
	m.handles[h] = m.store(&r)

	var recent []originLink // newest first
	for link := m.old.origins.At(rare.origins); m.kept.isRecent(*link); link = m.old.origins.At(link.older) {
		recent = append(recent, *link)
	}
	for _, link := range slices.Backward(recent) {
		m.next.addOrigin(m.handles[h], m.holdOrigin(link))
	}
}

// store adds a record that the new store does not have, and returns its handle.
func (m *mover) store(r *record.Record) Handle {
	m.held.AddID(r.ID)
	m.held.AddID(r.Parent)
	for measure, amount := range r.Measures.All() {
		m.held.AddMeasure(measure, amount)
	}
	m.next.Upsert(r)
	return m.next.entries.Len() - 1
}

func (m *mover) holdOrigin(link originLink) record.Origin {
	origin := record.Origin{File: m.old.fileOfBlock[link.block], Block: link.block, Index: link.index}
	m.held.Blocks[origin.Block] = origin.File
	return origin
}

// moveSubAgentKeys moves Record.Spawns and SpawnedBy, which only the index has.
func (m *mover) moveSubAgentKeys() {
	for spawns, offers := range m.old.subAgents.offers {
		for _, old := range offers {
			if h := m.handles[old]; h != 0 {
				m.next.indexForSubAgents(m.next.entry(h).trace, h, &record.Record{Spawns: spawns})
			}
		}
	}
	for old, key := range m.keys {
		if key == 0 {
			continue
		}
		for _, spawnedBy := range m.old.trace(TraceKey(old)).readLinks().starterKeys {
			m.next.indexForSubAgents(key, 0, &record.Record{SpawnedBy: spawnedBy})
		}
	}
}

// moveNamesakes keeps which of the kept spans were recorded with the id of another.
func (m *mover) moveNamesakes() {
	for old, key := range m.keys {
		for recorded, ids := range m.old.trace(TraceKey(old)).readLinks().namesakes {
			for _, id := range ids {
				if m.next.find(key, id) != 0 {
					m.next.addNamesake(key, recorded, id)
				}
			}
		}
	}
}

// moveDoubts makes the doubts about dropped spans doubts about the input, since those spans
// stay in the totals.
func (m *mover) moveDoubts() {
	m.next.inputDoubts = slices.Clone(m.old.inputDoubts)
	for _, t := range m.Before.trees {
		for _, d := range t.doubts {
			if !m.kept.has(t.nodes[d.position].handle) {
				m.next.inputDoubts.Add(record.RaisedDoubt{Doubt: d.doubt, Count: 1})
			}
		}
	}
}

// newTraceOf returns the new key of a record's trace, or 0 if the record was dropped.
func (m *mover) newTraceOf(old count.TraceKey, id record.ID) count.TraceKey {
	if !m.kept.has(m.old.find(TraceKey(old), id)) {
		return 0
	}
	return count.TraceKey(m.keys[old])
}

func (m *mover) holdLabels() {
	for i := range m.next.labels.Len() {
		m.held.AddAll(*m.next.labels.At(i))
	}
	for i := range m.next.scopes.Len() {
		m.held.AddAll(*m.next.scopes.At(i))
	}
}

// carryTotals takes the first snapshot, and counts as dropped whatever that lacks.
func (m *mover) carryTotals() {
	m.next.dropped = m.Before.totals.without(m.next.Snapshot().totals)
	m.After = m.next.freeze()
	m.next.lastSnapshot = m.After
}
