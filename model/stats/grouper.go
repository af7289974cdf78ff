package stats

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/internal/memlimit"
	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/query"
)

// grouper adds each span to its group. It is for one goroutine.
//
// It finds the group in a tree that has a level for each key: a span goes from the root
// to the child for its first value, on to the child for its second, and so on.
type grouper struct {
	selection *query.Selection
	columns   []*query.Column
	hosted    model.Tariff
	room      *groupRoom
	additions map[model.Handle]contexts.Addition // nil unless tools are grouped

	root     *prefix
	children map[childByText]*prefix
	// cached has, for each column, the children by their codes, which spares making the text.
	cached []recent.Cache[childByCode, *prefix]

	groups   []*groupAccumulator // in order of first appearance
	unpriced query.ModelSet
}

// prefix is a node of the tree: values for the first few keys.
type prefix struct {
	id     uint64
	values []query.Value
	group  *groupAccumulator // set once there is a value for every key
}

type childByText struct {
	parent *prefix
	text   string
}

type childByCode struct{ parentID, code uint64 }

func (c childByCode) hash() uint64 { return c.parentID<<20 + c.code }

// groupRoom bounds the nodes of the trees of some groupers, so that they fit in memory. Once it
// is used up, further values are taken for missing ones, and only the total is right.
type groupRoom struct {
	limit int64
	used  atomic.Int64
}

func newGroupRoom() *groupRoom {
	const memoryShare, bytesPerGroup = 4, 800
	return &groupRoom{limit: memlimit.Usable() / memoryShare / bytesPerGroup}
}

func (r *groupRoom) take() bool { return r.used.Add(1) <= r.limit }

// err says whether there were too many groups.
func (r *groupRoom) err() error {
	if r.used.Load() <= r.limit {
		return nil
	}
	const message = "there are more groups than fit in the %d MiB of memory that tracewalk may use; group by fewer keys, or add a filter"
	return fmt.Errorf(message, memlimit.Usable()>>20)
}

func newGrouper(selection *query.Selection, columns []*query.Column, hosted model.Tariff, room *groupRoom) *grouper {
	return &grouper{
		selection: selection,
		columns:   columns,
		hosted:    hosted,
		room:      room,
		root:      new(prefix),
		children:  map[childByText]*prefix{},
		cached:    make([]recent.Cache[childByCode, *prefix], len(columns)),
		unpriced:  query.ModelSet{},
	}
}

// add is a query.Visitor.
func (g *grouper) add(number int, span model.Span) {
	group := g.groupOf(number, span)
	group.add(span, g.hosted)
	if g.additions != nil {
		group.addAddition(g.additions[span.Handle()])
	}
	switch {
	case span.IsCall():
		g.unpriced.AddUnpriced(span)
	case group.timesSteps() && span.IsRecorded():
		if seconds, ok := query.SpanSeconds(span); ok && !g.hasParentIn(group, number, span) {
			group.stepSeconds.Add(seconds)
		}
	}
}

// hasParentIn reports whether the span's parent is in group, whose time then already
// includes the span's.
func (g *grouper) hasParentIn(group *groupAccumulator, number int, span model.Span) bool {
	parent, ok := span.Parent()
	if !ok || !parent.IsRecorded() {
		return false
	}
	parentNumber := number - span.Position() + parent.Position()
	return g.selection.HasNumber(parentNumber) && g.groupOf(parentNumber, parent) == group
}

func (g *grouper) groupOf(number int, span model.Span) *groupAccumulator {
	node := g.root
	for i, column := range g.columns {
		key := childByCode{parentID: node.id, code: column.Code(number, span)}
		child, cached := g.cached[i].Slot(key, key.hash())
		if !cached {
			*child = g.childWithinRoom(node, column.Value(number, span))
		}
		node = *child
	}
	if node.group == nil {
		node.group = newGroupAccumulator(node.values)
		g.groups = append(g.groups, node.group)
	}
	return node.group
}

// childWithinRoom is childOf, but takes a new value for a missing one if there is no room for it.
func (g *grouper) childWithinRoom(parent *prefix, value query.Value) *prefix {
	if child := g.children[childByText{parent: parent, text: value.Text}]; child != nil {
		return child
	}
	if !g.room.take() {
		value = query.Value{}
	}
	return g.childOf(parent, value)
}

// childOf returns the child for a value, and makes it if there is none.
func (g *grouper) childOf(parent *prefix, value query.Value) *prefix {
	key := childByText{parent: parent, text: value.Text}
	child := g.children[key]
	if child == nil {
		child = &prefix{id: uint64(len(g.children) + 1), values: append(slices.Clip(parent.values), value)}
		g.children[key] = child
	}
	return child
}

// merge takes over the groups of the grouper that had the next part of the spans.
func (g *grouper) merge(next *grouper) {
	maps.Copy(g.unpriced, next.unpriced)
	for _, group := range next.groups {
		node := g.root
		for _, value := range group.Values {
			node = g.childOf(node, value)
		}
		if node.group != nil {
			node.group.merge(group)
			continue
		}
		node.group = group
		g.groups = append(g.groups, group)
	}
}
