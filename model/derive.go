package model

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// derive works out everything that follows from a tree's shape: what each span inherits,
// which spans are model calls, what they cost and what they add up to.
func (l *linker) derive(t *tree) {
	var depth int32
	mayHaveWrappers := false
	for position := range int32(len(t.nodes)) {
		if l.filledBy != nil {
			l.fillIn(t, position)
		}
		e := l.view.entryAt(t, position)
		span := l.countedSpan(t, position, e)
		if span.Flags.Has(record.MCP) {
			l.foldIntoTool(t, position)
		}
		n := &t.nodes[position]
		n.marks |= marksOfRole[span.OwnRole()]
		mayHaveWrappers = mayHaveWrappers || span.MayRepeatOthers(t.hasChildren(position), int(position) == len(t.nodes)-1)
		n.scope = l.inheritedScope(t, position, e)
		depth = max(depth, n.depth)
	}
	if mayHaveWrappers && len(t.nodes) > 1 {
		l.settleRoles(t)
	}
	l.deriveUpwards(t, depth)
	l.view.sumTotals(t)
	if l.mayHaveDoubts {
		l.raiseDoubts(t)
	}
}

// fillIn gives a span what the other reports of its call know and it does not.
func (l *linker) fillIn(t *tree, position int32) {
	s := l.store
	n := &t.nodes[position]
	others := l.filledBy[n.handle]
	if others == nil {
		return
	}
	own := s.record(n.handle)
	filled := own
	for _, h := range others {
		other := s.record(h)
		count.Fill(&filled, &other)
	}
	// The name and the parent of another report are those of its own place.
	filled.Name = own.Name
	filled.Parent = own.Parent

	next := l.newFill(position, s.entry(n.handle), &filled)
	next.entry.scope = l.internScope(filled.Scope)
	next.from = others
	t.setFill(&next)
}

// newFill returns the span whose entry is e, with the numbers and labels of a filled record.
func (l *linker) newFill(position int32, e *entry, filled *record.Record) fill {
	next := fill{position: position, entry: *e, measures: filled.Measures, rare: rareParts{cost: filled.Cost, call: filled.Call}}
	next.entry.setNumbers(filled)
	next.entry.labels = l.store.labels.InternShared(&filled.Labels, filled.Labels.Hash())
	return next
}

// inheritedScope returns a span's scope, with what it lacks taken from its parent's.
func (l *linker) inheritedScope(t *tree, position int32, e *entry) uint32 {
	n := &t.nodes[position]
	isOfOtherTrace := e.trace != t.key
	own := e.scope
	switch {
	case n.marks.has(markGroup):
		own = l.groupScope(t, position)
	case isOfOtherTrace && l.view.scopes.At(own).Run == runIsTrace:
		own = l.internScope(l.view.scope(own, l.store.trace(e.trace).id))
	}
	if n.parent == isRoot {
		return own
	}
	above := t.nodes[n.parent].scope
	if own == 0 || own == above {
		return above
	}
	inner := l.view.scopes.At(own)
	outer := l.view.scopes.At(above)
	whole := *inner
	whole.FillFrom(outer)
	if isOfOtherTrace {
		// A sub-agent works for the session that started it, whatever it calls its own.
		whole.Session = cmp.Or(outer.Session, inner.Session)
		whole.Project = cmp.Or(outer.Project, inner.Project)
	}
	if whole == *inner {
		return own
	}
	return l.internScope(whole)
}

// groupScope returns the scope of a stand-in for a run or an agent, which it takes from the
// first stored span below it.
func (l *linker) groupScope(t *tree, position int32) uint32 {
	child := position + 1
	for !t.nodes[child].handle.isStored() {
		child++
	}
	first := l.view.scopes.At(l.view.entryAt(t, child).scope)
	scope := record.Scope{Run: first.Run, Session: first.Session, Project: first.Project}
	if t.nodes[position].parent != isRoot {
		scope.Agent = first.Agent
	}
	return l.internScope(scope)
}

func (l *linker) internScope(scope record.Scope) uint32 {
	hash := scope.Hash()
	index, cached := l.scopes.Slot(scope, hash)
	if !cached {
		*index = l.view.scopes.InternShared(&scope, hash)
	}
	return *index
}

// deriveUpwards gives each span its price and times. It goes through the tree backwards, so
// that when it comes to a span, the next of l.levels covers just that span's children.
func (l *linker) deriveUpwards(t *tree, depth int32) {
	l.levels = zeroed(l.levels, int(depth)+2)
	l.covers = l.covers[:0]
	for position := int32(len(t.nodes)) - 1; position >= 0; position-- {
		n := &t.nodes[position]
		e := l.view.entryAt(t, position)
		labels := l.view.labels.At(e.labels)
		children := l.levels[n.depth+1]
		l.levels[n.depth+1] = count.Interval{}

		if n.marks.has(markCall) {
			l.price(t, position, e, labels)
		}
		if labels.Doubts != 0 || n.marks.has(markCall) && e.usage.Tokens() == 0 {
			l.mayHaveDoubts = true
		}

		times := e.interval(labels.Flags)
		t.bounds = t.bounds.Cover(times.Bounds())
		t.running = t.running || labels.Flags.Has(record.Running)
		coversChildren := !n.handle.isStored() || labels.Flags.Has(record.CoversChildren|record.Synthetic)
		if coversChildren && t.hasChildren(position) {
			times = times.Cover(children)
			n.marks |= markCovers
			l.covers = append(l.covers, cover{position, times})
		}

		l.levels[n.depth] = l.levels[n.depth].Cover(times.Bounds())
	}
	slices.Reverse(l.covers)
	t.covers = append(t.covers, l.covers...)
}
