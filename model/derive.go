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
	for position := range int32(len(t.nodes)) {
		if l.filledBy != nil {
			l.fillIn(t, position)
		}
		if l.view.flags(l.view.entryAt(t, position)).Has(record.MCP) {
			l.foldIntoTool(t, position)
		}
		t.nodes[position].scope = l.inheritedScope(t, position)
		depth = max(depth, t.nodes[position].depth)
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

	e := *s.entry(n.handle)
	e.setNumbers(&filled)
	e.labels = s.labels.InternShared(&filled.Labels, filled.Labels.Hash())
	e.scope = l.internScope(filled.Scope)
	extras := t.editExtras()
	extras.fills = append(extras.fills, fill{
		position: position, entry: e, measures: filled.Measures, from: others,
		rare: rareParts{cost: filled.Cost, call: filled.Call},
	})
	n.marks |= markFilled
}

// inheritedScope returns a span's scope, with what it lacks taken from its parent's.
func (l *linker) inheritedScope(t *tree, position int32) uint32 {
	n := &t.nodes[position]
	e := l.view.entryAt(t, position)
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
	return l.view.scopes.InternShared(&scope, scope.Hash())
}

// level sums up the spans at one depth, with their descendants, since the last span above them.
type level struct {
	bounds count.Interval
	claims count.Below
}

// deriveUpwards gives each span its role, price and times. It goes through the tree
// backwards, so that when it comes to a span, the next level holds just that span's children.
func (l *linker) deriveUpwards(t *tree, depth int32) {
	l.levels = zeroed(l.levels, int(depth)+2)
	l.covers = l.covers[:0]
	for position := int32(len(t.nodes)) - 1; position >= 0; position-- {
		n := &t.nodes[position]
		e := l.view.entryAt(t, position)
		labels := l.view.labels.At(e.labels)
		children := l.levels[n.depth+1]
		l.levels[n.depth+1] = level{}

		span := countedSpan(n, e, labels)
		l.setRole(t, position, count.RoleOf(span, children.claims))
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
			times = times.Cover(children.bounds)
			n.marks |= markCovers
			l.covers = append(l.covers, cover{position, times})
		}

		siblings := &l.levels[n.depth]
		siblings.bounds = siblings.bounds.Cover(times.Bounds())
		siblings.claims = siblings.claims.Plus(children.claims.With(span))
	}
	slices.Reverse(l.covers)
	t.covers = append(t.covers, l.covers...)
}

// countedSpan describes a span for the rules on roles.
func countedSpan(n *node, e *entry, labels *record.Labels) count.Span {
	return count.Span{Labels: labels, Usage: &e.usage, CountedElsewhere: n.marks.has(markRepeat)}
}

func (l *linker) setRole(t *tree, position int32, role count.Role) {
	n := &t.nodes[position]
	switch role {
	case count.Step:
		n.marks |= markFinishes
	case count.Call:
		n.marks |= markCall | markFinishes
	case count.OuterCall:
		n.marks |= markCall | markFinishes
		l.replaceInnerCall(t, position)
	case count.Wrapper:
		n.marks |= markWrapper
	case count.Repeat:
		n.marks |= markRepeat
	}
}

// replaceInnerCall stops counting the call that the span at outer is counted in place of.
func (l *linker) replaceInnerCall(t *tree, outer int32) {
	for position := t.nodes[outer].end - 1; position > outer; position-- {
		n := &t.nodes[position]
		if !n.marks.has(markCall) {
			continue
		}
		e := l.view.entryAt(t, position)
		inner := countedSpan(n, e, l.view.labels.At(e.labels))
		if !count.IsInnerCall(inner) {
			continue
		}
		n.marks = n.marks&^markCall | markRepeat
		n.cost = 0
		if count.InnerCallKeepsFinish(inner) {
			t.nodes[outer].marks &^= markFinishes
		}
		return
	}
}
