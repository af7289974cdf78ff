package model

import (
	"sort"

	"github.com/tracewalk/tracewalk/model/record"
)

// tree is one trace as derived from its records. It never changes once built.
type tree struct {
	id         record.Symbol
	home       uint32 // its trace in the store
	start, end int64
	running    bool
	totals     Totals
	nodes      []node // depth first
	stretches  []stretch
	*treeExtras
}

// treeExtras holds what most trees lack, each list in order of position.
type treeExtras struct {
	rollups []rollup
	fills   []fill
	logs    []Handle // attachments of the trace, or of spans that it lacks
}

var noExtras = new(treeExtras)

func (t *tree) extras() *treeExtras {
	if t.treeExtras == noExtras {
		t.treeExtras = new(treeExtras)
	}
	return t.treeExtras
}

// node is a span's place in a tree, and what follows from that place.
type node struct {
	cost   float64
	handle Handle
	parent int32 // -1 for a root
	end    int32 // the position after its last descendant
	depth  int32
	scope  uint32 // with what it inherits
	role   role
	price  PriceSource
}

type role uint16

const (
	roleCall        role = 1 << iota // counted as a model call
	roleFinishes                     // its finish reason is counted
	roleWrapper                      // repeats the calls below it
	roleRepeat                       // its call is counted at another span
	roleUnpriced                     // spent tokens at an unknown price
	roleCycleCut                     // made a root to break a cycle
	rolePlaceholder                  // stands in for a parent that has not come
	roleGroup                        // stands in for a run or an agent
	roleFilled                       // has a fill
	roleStretched                    // has a stretch
)

func (r role) has(roles role) bool { return r&roles != 0 }

// stretch is the time of a span that covers its children.
type stretch struct {
	position   int32
	start, end int64
}

// fill is a span after other reports of its call have filled it in.
type fill struct {
	position int32
	entry    entry
	rare     rareParts
	measures record.Measures
	from     []Handle
}

// rollup is the total of a subtree too large to add up on demand.
type rollup struct {
	position int32
	totals   Totals
}

const rollupSize = 64

// Each of these returns the item of a position that is known to have one.

func (t *tree) stretchAt(position int32) *stretch {
	return &t.stretches[sort.Search(len(t.stretches), func(i int) bool { return t.stretches[i].position >= position })]
}

func (t *tree) fillAt(position int32) *fill {
	return &t.fills[sort.Search(len(t.fills), func(i int) bool { return t.fills[i].position >= position })]
}

func (t *tree) rollupAt(position int32) *rollup {
	return &t.rollups[sort.Search(len(t.rollups), func(i int) bool { return t.rollups[i].position >= position })]
}

// view reads the spans of trees, from a snapshot or from the store that is
// building one.
type view struct {
	tables
	entries frozen[entry]
	rare    frozen[rareParts]
}

func (v *view) entryOf(t *tree, position int32) *entry {
	switch n := &t.nodes[position]; {
	case n.role.has(roleFilled):
		return &t.fillAt(position).entry
	case n.handle.stored():
		return v.entries.at(uint32(n.handle))
	}
	return v.entries.at(0)
}

func (v *view) rareOf(t *tree, position int32, e *entry) *rareParts {
	if t.nodes[position].role.has(roleFilled) {
		return &t.fillAt(position).rare
	}
	return v.rare.at(e.rare)
}
