package model

import (
	"sort"

	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// tree is one trace, with its sub-agents, as derived from their records. It never changes
// once built. A span's index in nodes is called its position.
type tree struct {
	id      record.Symbol
	key     TraceKey
	bounds  count.Interval // its first and last time
	running bool
	totals  Totals
	nodes   []node  // depth first
	covers  []cover // in order of position
	*treeExtras
}

// treeExtras holds what most trees lack.
type treeExtras struct {
	subtotals []subtotal // in order of position
	fills     []fill
	fillIndex []int32 // by position, where in fills that of a span is
	doubts    []spanDoubt
	logs      []Handle // the logs of the trace itself, or of spans that it lacks

	scores      []placedScore // in order of position
	scoresTaken int           // from the store, with the copies that were left out
}

// noExtras is shared by the trees that have none.
var noExtras = new(treeExtras)

func (t *tree) editExtras() *treeExtras {
	if t.treeExtras == noExtras {
		t.treeExtras = new(treeExtras)
	}
	return t.treeExtras
}

// node is a span's place in a tree, and what follows from that place.
type node struct {
	cost   float64
	handle Handle
	parent int32 // a position, or isRoot
	end    int32 // the position after its last descendant
	depth  int32
	scope  uint32 // in tables.scopes, with what it inherits
	marks  marks
	price  PriceSource
}

func (t *tree) hasChildren(position int32) bool { return t.nodes[position].end > position+1 }

// marks are the yes-or-no facts that were derived for a span.
type marks uint16

const (
	markCall        marks = 1 << iota // counted as a model call
	markFinishes                      // its finish reason is counted
	markWrapper                       // repeats the calls below it
	markRepeat                        // its call is counted at another span
	markUnpriced                      // spent tokens at an unknown price
	markCycleCut                      // made a root to break a cycle
	markPlaceholder                   // stands in for a parent that has not come
	markGroup                         // stands in for a run or an agent
	markFilled                        // has a fill
	markDoubted                       // has a doubt in the tree's doubts
	markCovers                        // has a cover
)

// has reports whether any of some marks is set.
func (m marks) has(some marks) bool { return m&some != 0 }

// cover is the time of a span that lasts as long as its children do.
type cover struct {
	position int32
	times    count.Interval
}

// fill is a span after other reports of its call have filled it in.
type fill struct {
	position int32
	entry    entry
	rare     rareParts
	measures record.Measures
	from     []Handle // those reports
}

// setFill makes f the fill of the span at its position.
func (t *tree) setFill(f *fill) {
	n := &t.nodes[f.position]
	if n.marks.has(markFilled) {
		*t.fillAt(f.position) = *f
		return
	}
	extras := t.editExtras()
	if extras.fillIndex == nil {
		extras.fillIndex = make([]int32, len(t.nodes))
	}
	extras.fillIndex[f.position] = int32(len(extras.fills))
	extras.fills = append(extras.fills, *f)
	n.marks |= markFilled
}

// subtotal is the total of a subtree that is too large to add up on demand.
type subtotal struct {
	position int32
	totals   Totals
}

// Each of these three is for a position that is known to have what it returns.

func (t *tree) coverAt(position int32) *cover {
	return &t.covers[sort.Search(len(t.covers), func(i int) bool { return t.covers[i].position >= position })]
}

func (t *tree) fillAt(position int32) *fill { return &t.fills[t.fillIndex[position]] }

func (t *tree) subtotalAt(position int32) *subtotal {
	return &t.subtotals[sort.Search(len(t.subtotals), func(i int) bool { return t.subtotals[i].position >= position })]
}

// view reads the spans of trees, as they are after filling in. It serves both a snapshot and
// the linker that is building one.
type view struct {
	tables
	entries  chunked.Version[Handle, entry]
	rare     chunked.Version[uint32, rareParts]
	measures chunked.Version[measuresIndex, uint32]
}

// entryAt returns the entry of a span, which for a stand-in is all zero.
func (v *view) entryAt(t *tree, position int32) *entry {
	n := &t.nodes[position]
	if n.marks.has(markFilled) {
		return &t.fillAt(position).entry
	}
	return v.entries.At(n.handle.entryIndex())
}

// rareAt returns the rareParts of the span whose entry is e.
func (v *view) rareAt(t *tree, position int32, e *entry) *rareParts {
	if t.nodes[position].marks.has(markFilled) {
		return &t.fillAt(position).rare
	}
	return v.rare.At(e.rareIndex())
}

// measuresAt returns the measures of the span whose entry is e.
func (v *view) measuresAt(t *tree, position int32, e *entry) record.Measures {
	if t.nodes[position].marks.has(markFilled) {
		return t.fillAt(position).measures
	}
	return readMeasures(v.measures, e.measuresIndex(v.rare.At(e.rareIndex())))
}

// knownMeasuresAt says which measures the span whose entry is e has, without reading them.
func (v *view) knownMeasuresAt(t *tree, position int32, e *entry) record.MeasureSet {
	if t.nodes[position].marks.has(markFilled) {
		return t.fillAt(position).measures.Known()
	}
	return record.MeasureSet(*v.measures.At(e.measuresIndex(v.rare.At(e.rareIndex()))))
}

func (v *view) timesAt(t *tree, position int32) count.Interval {
	if t.nodes[position].marks.has(markCovers) {
		return t.coverAt(position).times
	}
	e := v.entryAt(t, position)
	return e.interval(v.flags(e))
}
