package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/premap"
	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// linker builds the trees of traces, one after another, for one goroutine. It changes no
// record, and keeps its buffers from one trace to the next.
type linker struct {
	store *Store
	view  view // of the store, as it stood when the current trace was begun
	// spansOnly leaves out rows, joined records and sub-agents, to show what rows could match.
	spansOnly bool
	// inBulk says that it has many trees to build, whose nodes may then share their allocations.
	inBulk bool
	nodes  premap.Slab[node]

	// Of the current trace.
	traces       []TraceKey              // itself, then its sub-agents
	items        []item                  // the members of those traces, then the added items
	memberCount  int32                   // how many of the items are members
	logs         []Handle                // the logs that show with the root
	filledBy     map[Handle][]Handle     // the records that are counted at a span
	placeholders map[missingParent]int32 // items
	agentGroups  []int32                 // items, by the agent's symbol; all 0 between traces
	children     []int32                 // items, grouped by parent and in order
	childrenEnd  []int32                 // where in children the roots end, then each item's children

	mayHaveDoubts bool // some span was read with a doubt, or is a call with no tokens

	// Buffers of single passes.
	siblings  []sibling
	stack     []openSpan
	levels    []count.Interval // by depth, the time of the spans since the last one above them
	covers    []cover
	roleNodes []count.Node
	charge    Charge

	// These spare the locks that all linkers share.
	tariffs recent.Cache[uint64, Tariff]
	scopes  recent.Cache[record.Scope, uint32]
}

// item is a span on its way into a tree.
type item struct {
	time   int64 // orders it among its siblings; 0 if unknown
	handle Handle
	parent int32 // the index of an item, or one of the constants below
	marks  marks
	visit  visit
}

// The parents of items that are under no other item.
const (
	isRoot   = -1
	isHidden = -2
	isStep   = -3 // still to be hung under the root
)

func (s *Store) newLinker() *linker { return &linker{store: s} }

// linkAll links some traces, and puts each tree under the keys of all the traces that it shows.
func (l *linker) linkAll(keys []TraceKey, trees []*tree) {
	for _, key := range keys {
		if l.store.parentTrace(key) != 0 {
			continue // it is linked with the trace that started it
		}
		t := l.link(key)
		for _, shown := range l.traces {
			trees[shown] = t
		}
	}
}

// link builds the tree of a trace. It returns nil if there is nothing to show.
func (l *linker) link(key TraceKey) *tree {
	l.begin(key)
	l.findParents()
	l.hangSteps(key)
	shown := l.sortChildren()
	if shown == 0 && len(l.logs) == 0 {
		return nil
	}
	t := &tree{id: l.store.trace(key).id, key: key, treeExtras: noExtras}
	if len(l.logs) > 0 {
		t.editExtras().logs = slices.Clone(l.logs)
	}
	nodes := l.newNodes(key, shown)
	// What a walk from the roots does not reach hangs in a cycle.
	if l.layOut(nodes) < shown {
		l.cutCycles()
		l.sortChildren()
		l.layOut(nodes)
	}
	t.nodes = nodes
	l.derive(t)
	if len(l.store.scores.all) > 0 {
		l.placeScores(t)
	}
	return t
}

// newNodes returns the memory of a trace's tree. Only its first tree may come from a slab,
// since one tree that lasts keeps all of that from being freed.
func (l *linker) newNodes(key TraceKey, size int) []node {
	earlier := l.store.trees
	hasTree := int(key) < len(earlier) && earlier[key] != nil
	if l.inBulk && !hasTree {
		return l.nodes.Make(size)
	}
	return make([]node, size)
}

// begin resets the linker, and makes an item of every member of a trace and its sub-agents.
func (l *linker) begin(key TraceKey) {
	s := l.store
	l.view = view{s.tables, s.entries.Current(), s.rare.Current(), s.measures.Current()}
	l.traces = append(l.traces[:0], key)
	if !l.spansOnly {
		l.traces = s.appendSubAgents(l.traces)
	}
	members := 0
	for _, key := range l.traces {
		members += len(s.trace(key).members)
	}
	// There is room for some added items, so that the first does not copy a huge list.
	const membersPerAdded = 64
	l.items = slices.Grow(l.items[:0], members+members/membersPerAdded+maxScanned)
	l.memberCount = int32(members)
	l.logs = l.logs[:0]
	l.filledBy = nil
	l.mayHaveDoubts = false
	l.placeholders = emptied(l.placeholders)

	for _, key := range l.traces {
		for _, h := range s.trace(key).members {
			l.addMember(h)
		}
	}
	if len(l.traces) > 1 {
		l.hideInlinedCopies(len(s.trace(key).members))
	}
}

// addMember adds the item of a member. One that belongs under a parent is a root for now.
func (l *linker) addMember(h Handle) {
	e := l.view.entries.At(h)
	flags := l.view.flags(e)
	rare := l.view.rare.At(e.rareIndex())
	l.items = append(l.items, item{})
	it := &l.items[len(l.items)-1]
	it.time = e.interval(flags).Time()
	it.handle = h
	it.parent = isHidden
	if rare.countedAt != 0 || flags.Has(record.CountedElsewhere) {
		it.marks = markRepeat
	}
	place := count.PlaceOf(&count.Joined{
		Flags: flags, HasTokens: e.usage.Tokens() > 0, HasParent: e.parent != 0,
		IsMatched: rare.countedAt != 0, IsMoved: rare.movedTo != 0,
	})
	switch {
	case place == count.InLogs:
		l.logs = append(l.logs, h)
	case place == count.Hidden, l.spansOnly && flags.Has(record.LedgerRow):
	case place == count.UnderRoot:
		it.parent = isStep
	default:
		it.parent = isRoot
	}
}

// hideInlinedCopies hides those of the outermost trace's items, which are the first ownCount,
// that copy a span of one of its sub-agents.
func (l *linker) hideInlinedCopies(ownCount int) {
	s := l.store
	var ids map[record.ID]bool // made when first needed, which is seldom
	subAgentHas := func(id record.ID) bool {
		if ids == nil {
			ids = map[record.ID]bool{}
			for _, it := range l.items[ownCount:] {
				ids[s.entry(it.handle).id] = true
			}
		}
		return ids[id]
	}
	for i, it := range l.items[:ownCount] {
		if e := s.entry(it.handle); count.IsInlinedCopy(e.id, s.flags(e), subAgentHas) {
			l.items[i].parent = isHidden
		}
	}
}

// add adds an item that is no member: a stand-in, or a row from another trace. It returns its index.
func (l *linker) add(it item) int32 {
	l.items = append(l.items, it)
	return int32(len(l.items) - 1)
}

// setParent puts one item under another. A stand-in begins with its earliest child.
func (l *linker) setParent(child, parent int32) {
	l.items[child].parent = parent
	if parent >= l.memberCount && !l.items[parent].handle.isStored() {
		l.items[parent].time = count.Earliest(l.items[parent].time, l.items[child].time)
	}
}
