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
	// kind is that of a call if one was dropped. If all such were inside tools, it is that of
	// a tool, since a call above them then does not wrap them.
	kind record.Kind
}

// stubParent says where a stub goes. With no id, it is a step of its trace.
type stubParent struct {
	trace TraceKey
	id    record.ID
}

// stubMaker gathers the stubs of one tree after another.
type stubMaker struct {
	kept     *keptRecords
	stubs    map[stubParent]*stub
	parents  []stubParent // of the stubs, in order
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
	maker := stubMaker{kept: k, stubs: map[stubParent]*stub{}, awaited: k.allowance}
	for _, t := range k.trees {
		maker.addTree(t)
	}
	records := make([]record.Record, len(maker.parents))
	for i, parent := range maker.parents {
		records[i] = maker.stubs[parent].record(k.store, parent)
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
	s := m.stubs[target.stubParent]
	if s == nil {
		s = new(stub)
		m.stubs[target.stubParent] = s
		m.parents = append(m.parents, target.stubParent)
	}
	s.times = s.times.Cover(view.timesAt(t, position).Bounds())

	marks := t.nodes[position].marks
	isCallElsewhere := marks.has(markRepeat) && !marks.has(markWrapper)
	claimsCall := e.usage.Tokens() > 0 || store.labels.At(e.labels).Kind.IsCall()
	if marks.has(markCall) || isCallElsewhere && claimsCall {
		s.addCall(&e.usage, target.isInTool)
	}
}

func (s *stub) addCall(usage *record.Usage, isInTool bool) {
	add := func(sum *uint32, count uint32) { *sum += min(count, math.MaxUint32-*sum) }
	add(&s.usage.Input, usage.Input)
	add(&s.usage.Output, usage.Output)
	add(&s.usage.CacheRead, usage.CacheRead)
	add(&s.usage.CacheWrite, usage.CacheWrite)
	add(&s.usage.Reasoning, usage.Reasoning)
	if !isInTool {
		s.kind = record.KindChat
	} else if s.kind == record.KindNone {
		s.kind = record.KindTool
	}
}

func (s *stub) record(store *Store, parent stubParent) record.Record {
	flags := record.StandsForDropped | record.Synthetic | record.CountedElsewhere
	if parent.id == 0 {
		flags |= record.Anonymous
	}
	return record.Record{
		Trace:  store.trace(parent.trace).id,
		ID:     record.KeyOf(stubName).With(uint64(parent.id)).ID(),
		Parent: parent.id,
		Start:  s.times.Start,
		End:    s.times.End,
		Labels: record.Labels{Name: store.symbols.Intern(stubName), Kind: s.kind, Flags: flags},
		Usage:  s.usage,
	}
}
