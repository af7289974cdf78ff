package model

import (
	"math"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// A stub stands for the dropped spans below one that is kept, or below a parent that is yet
// to come. It has their times and the sum of their calls, and counts for nothing itself. So a
// span that repeats that sum is still seen to be a wrapper, however late it comes.

// stubName is what a stub shows as.
const stubName = "(dropped to save memory)"

type stub struct {
	times count.Interval
	usage record.Usage
}

// stubKey tells stubs apart. A parent has one for each sort of call that the counting rules
// tell apart, and one with no kind for the spans that were no calls.
type stubKey struct {
	stubParent
	// kind is that of a tool for the calls inside tools, which a call above them does not wrap.
	kind  record.Kind
	model record.Symbol
}

// stubParent says where a stub goes. With no id, it is a step of its trace.
type stubParent struct {
	trace TraceKey
	id    record.ID
}

// stubMaker gathers the stubs of one tree after another.
type stubMaker struct {
	kept     *keptRecords
	stubs    map[stubKey]*stub
	keys     []stubKey    // of the stubs, in order
	models   int          // how many more stubs may have a model
	awaited  int          // how many more missing parents may get a stub with nothing else below them
	stays    []bool       // by position, from findStaying
	children []stubTarget // by position, for the dropped spans right below each
}

// stubTarget is the stub that a dropped span adds to. Its trace is 0 if there is none.
type stubTarget struct {
	stubParent
	isInTool bool
}

// stubs returns the stubs as records.
func (k *keptRecords) stubs() []record.Record {
	maker := stubMaker{kept: k, stubs: map[stubKey]*stub{}, awaited: k.allowance, models: k.allowance}
	for _, t := range k.trees {
		maker.addTree(t)
	}
	records := make([]record.Record, len(maker.keys))
	for i, key := range maker.keys {
		records[i] = maker.stubs[key].record(k.store, key)
	}
	return records
}

func (m *stubMaker) addTree(t *tree) {
	s := m.kept.store
	m.stays = m.kept.findStaying(m.stays, t)
	m.children = zeroed(m.children, len(t.nodes))
	for position := range int32(len(t.nodes)) {
		n := &t.nodes[position]
		var target stubTarget
		if n.parent != isRoot {
			target = m.children[n.parent]
		}
		switch {
		case m.kept.has(n.handle):
			e := s.entry(n.handle)
			target = stubTarget{stubParent: stubParent{e.trace, e.id}}
		case n.handle.isStored():
			target.isInTool = target.isInTool || s.labels.At(s.entry(n.handle).labels).Kind == record.KindTool
			m.addDropped(t, position, target)
		case n.marks.has(markPlaceholder) && m.awaits(position):
			child := s.entry(n.handle &^ parentOfTag)
			target = stubTarget{stubParent: stubParent{child.trace, child.parent}}
		case n.handle&rootOfTag != 0 && m.stays[position]:
			target.trace = t.key
		}
		m.children[position] = target
	}
}

// awaits reports whether the missing parent at a position is to get a stub.
func (m *stubMaker) awaits(position int32) bool {
	if m.stays[position] {
		return true
	}
	m.awaited--
	return m.awaited >= 0
}

func (m *stubMaker) addDropped(t *tree, position int32, target stubTarget) {
	store := m.kept.store
	view := &store.lastSnapshot.view
	e := view.entryAt(t, position)
	// A ledger stays nothing but rows, which is how it is grouped and matched.
	isLooseRow := target.id == 0 && store.flags(e).Has(record.LedgerRow)
	if target.trace == 0 || isLooseRow {
		return
	}
	labels := store.labels.At(e.labels)
	marks := t.nodes[position].marks
	claimsCall := e.usage.Tokens() > 0 || labels.Kind.IsCall()
	isCallElsewhere := marks.has(markRepeat) && !marks.has(markWrapper) && claimsCall
	key := stubKey{stubParent: target.stubParent}
	if marks.has(markCall) || isCallElsewhere {
		key.kind = stubKind(labels.Kind, target.isInTool)
		key.model = labels.Model
	}
	s := m.stubOf(key)
	s.times = s.times.Cover(view.timesAt(t, position).Bounds())
	if key.kind != record.KindNone {
		s.addUsage(&e.usage)
	}
}

func stubKind(ofCall record.Kind, isInTool bool) record.Kind {
	switch {
	case isInTool:
		return record.KindTool
	case ofCall == record.KindEmbedding:
		return record.KindEmbedding
	}
	return record.KindChat
}

// stubOf returns the stub with a key, which it makes if need be.
func (m *stubMaker) stubOf(key stubKey) *stub {
	if m.stubs[key] == nil && key.model != 0 {
		m.models--
		if m.models < 0 {
			key.model = 0
		}
	}
	if m.stubs[key] == nil {
		m.stubs[key] = new(stub)
		m.keys = append(m.keys, key)
	}
	return m.stubs[key]
}

func (s *stub) addUsage(usage *record.Usage) {
	add := func(sum *uint32, count uint32) { *sum += min(count, math.MaxUint32-*sum) }
	add(&s.usage.Input, usage.Input)
	add(&s.usage.Output, usage.Output)
	add(&s.usage.CacheRead, usage.CacheRead)
	add(&s.usage.CacheWrite, usage.CacheWrite)
	add(&s.usage.Reasoning, usage.Reasoning)
}

func (s *stub) record(store *Store, key stubKey) record.Record {
	flags := record.StandsForDropped | record.Synthetic | record.CountedElsewhere
	if key.id == 0 {
		flags |= record.Anonymous
	}
	return record.Record{
		Trace:  store.trace(key.trace).id,
		ID:     record.KeyOf(stubName).With(uint64(key.id), uint64(key.kind), uint64(key.model)).ID(),
		Parent: key.id,
		Start:  s.times.Start,
		End:    s.times.End,
		Labels: record.Labels{Name: store.symbols.Intern(stubName), Kind: key.kind, Model: key.model, Flags: flags},
		Usage:  s.usage,
	}
}
