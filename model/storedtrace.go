package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/hashindex"
	"github.com/tracewalk/tracewalk/model/record"
)

// storedTrace lists the records that share a trace id, which are called its members.
type storedTrace struct {
	id      record.Symbol
	rows    uint32   // how many members are rows of a ledger
	changed bool     // it is in Store.changed
	members []Handle // in order of arrival
	ids     idSieve
	links   *traceLinks
}

// idSieve has a bit set for the id of each member that a trace has had. Most records are new,
// and a bit that is not set shows that without a search.
type idSieve [4]uint64

func (s *idSieve) add(id record.ID) {
	word, bit := sievePlace(id)
	s[word] |= bit
}

func (s *idSieve) mayHave(id record.ID) bool {
	word, bit := sievePlace(id)
	return s[word]&bit != 0
}

func sievePlace(id record.ID) (word, bit uint64) {
	place := id.Hash() >> 56
	return place / 64, 1 << (place % 64)
}

// traceLinks holds what most traces lack.
type traceLinks struct {
	index        hashindex.Index // of the members by ID, once there are more than maxScanned
	hasZipkinIDs bool            // some member is the server's side of a Zipkin request
	// namesakes has the ids that were made up for further spans with a recorded id.
	namesakes map[record.ID][]record.ID

	runs   []record.Symbol     // the runs that its spans name, other than its own id
	joined map[Handle]struct{} // the records that are counted at its spans, or were moved to it

	scores []*storedScore // those whose subjects it shows

	starterKeys []record.Key // the keys of the span that started it as a sub-agent, best first
	starter     Handle       // that span
	subAgents   []TraceKey   // the traces that its own spans started
}

var noLinks traceLinks

// readLinks returns the trace's links, which must not be changed.
func (t *storedTrace) readLinks() *traceLinks {
	if t.links == nil {
		return &noLinks
	}
	return t.links
}

// editLinks returns the trace's links, to be changed.
func (t *storedTrace) editLinks() *traceLinks {
	if t.links == nil {
		t.links = new(traceLinks)
	}
	return t.links
}

// traceKeys finds a trace by the symbol of its id. Symbols are numbered densely, so a slice
// does the work of a map.
type traceKeys []TraceKey

func (keys traceKeys) get(id record.Symbol) TraceKey {
	if int(id) < len(keys) {
		return keys[id]
	}
	return 0
}

func (keys *traceKeys) set(id record.Symbol, key TraceKey) {
	for int(id) >= len(*keys) {
		*keys = append(*keys, 0)
	}
	(*keys)[id] = key
}

// maxScanned is the length up to which searching a list is quicker than indexing it.
const maxScanned = 64

// trace returns the trace with a key. Key 0 gives one with no members.
func (s *Store) trace(key TraceKey) *storedTrace { return s.traces.At(key) }

func (s *Store) findOrAddTrace(id record.Symbol) TraceKey {
	key := s.keyByID.get(id)
	if key == 0 {
		key = s.addTrace(id)
	}
	return key
}

func (s *Store) addTrace(id record.Symbol) TraceKey {
	key, t := s.traces.Add()
	t.id = id
	// Neighbouring traces tend to be alike in size.
	previous := s.trace(key - 1).members
	t.members = make([]Handle, 0, min(cap(previous), 2*len(previous), maxScanned))
	s.keyByID.set(id, key)
	return key
}

// markChanged has the next snapshot link a trace again.
func (s *Store) markChanged(key TraceKey) {
	if t := s.trace(key); !t.changed {
		t.changed = true
		s.changed = append(s.changed, key)
	}
}

// find returns the member of a trace with an id, or 0.
func (s *Store) find(key TraceKey, id record.ID) Handle {
	t := s.trace(key)
	if i, found := s.memberIndex(t, id); found {
		return t.members[i]
	}
	return 0
}

// memberIndex returns where in t.members the span with an id is.
func (s *Store) memberIndex(t *storedTrace, id record.ID) (int, bool) {
	if !t.ids.mayHave(id) {
		return 0, false
	}
	entries := s.entries.Current()
	if len(t.members) > maxScanned {
		i, found := t.links.index.Find(id.Hash(), func(i uint32) bool { return entries.At(t.members[i]).id == id })
		return int(i), found
	}
	// A span's parent or earlier part is most often among the latest.
	for i, h := range slices.Backward(t.members) {
		if entries.At(h).id == id {
			return i, true
		}
	}
	return 0, false
}

func (s *Store) addMember(key TraceKey, h Handle, flags record.Flags) {
	t := s.trace(key)
	t.members = append(t.members, h)
	t.ids.add(s.entry(h).id)
	if flags.Has(record.ZipkinServerSide) {
		t.editLinks().hasZipkinIDs = true
	}
	s.indexMembers(t)
}

// removeMembers takes the members for which remove is true out of a trace.
func (s *Store) removeMembers(key TraceKey, remove func(Handle) bool) {
	t := s.trace(key)
	t.members = slices.DeleteFunc(t.members, remove)
	t.editLinks().index = nil
	s.indexMembers(t)
	s.markChanged(key)
}

// indexMembers brings the index of a large trace up to date, after one member was added or
// the index was cleared.
func (s *Store) indexMembers(t *storedTrace) {
	if len(t.members) > maxScanned {
		hashOf := func(i uint32) uint64 { return s.entry(t.members[i]).id.Hash() }
		t.editLinks().index.Extend(uint32(len(t.members)), hashOf)
	}
}
