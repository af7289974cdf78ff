package model

import (
	"cmp"
)

// spending says what kinds of model call lie below a span.
type spending uint8

const (
	tokensBelow spending = 1 << iota
	callBelow
	// The same two, not counting what lies inside tools.
	tokensOutsideTools
	callOutsideTools
)

// count works out everything that follows from a tree's shape: what each span
// inherits, which spans are model calls, what they cost and what they add up to.
func (l *linker) count(t *tree) {
	v := l.store.view()
	for position := range int32(len(t.nodes)) {
		l.fillIn(t, position)
		l.inherit(&v, t, position)
	}
	l.below = zeroed(l.below, len(t.nodes))
	for position := int32(len(t.nodes)) - 1; position >= 0; position-- {
		e := v.entryOf(t, position)
		labels := v.labels.at(e.labels)
		l.assignRole(&v, t, position, e, labels)
		if t.nodes[position].role.has(roleCall) {
			l.price(&v, t, position, e, labels)
		}
		start, end := e.times(labels.Flags)
		t.start, t.end = earliest(t.start, cmp.Or(start, end)), max(t.end, start, end)
		t.running = t.running || labels.Flags.Has(Running)
	}
	v.stretch(t)
	v.rollUp(t)
}

func (l *linker) fillIn(t *tree, position int32) {
	if l.fillers == nil {
		return
	}
	n, s := &t.nodes[position], l.store
	from := l.fillers[n.handle]
	if from == nil {
		return
	}
	r := s.record(n.handle)
	for _, h := range from {
		r = filled(r, s.record(h))
	}
	f := fill{position: position, entry: *s.entry(n.handle), from: from}
	r.Name, r.Parent = s.labels.at(f.entry.labels).Name, f.entry.parent
	f.entry.setMeasures(&r)
	f.entry.labels, f.entry.scope = s.labels.internShared(r.Labels), l.scopeOf(r.Scope)
	f.rare = rareParts{cost: r.Cost, call: r.Call, load: r.Timing.Load}
	t.extras().fills = append(t.extras().fills, f)
	n.role |= roleFilled
}

func (l *linker) inherit(v *view, t *tree, position int32) {
	n := &t.nodes[position]
	e := v.entryOf(t, position)
	n.scope = e.scope
	switch {
	case n.role.has(roleGroup):
		// A group is followed by its first child, or by a group and then that.
		child := position + 1
		for !t.nodes[child].handle.stored() {
			child++
		}
		first := v.scopes.at(v.entryOf(t, child).scope)
		scope := Scope{Run: first.Run, Session: first.Session, Project: first.Project}
		if n.parent != isRoot {
			scope.Agent = first.Agent
		}
		n.scope = l.scopeOf(scope)
	case e.trace != t.home && v.scopes.at(n.scope).Run == runIsTrace:
		n.scope = l.scopeOf(v.scope(n.scope, l.store.traces.at(e.trace).id))
	}
	if n.parent == isRoot {
		return
	}
	switch above := t.nodes[n.parent].scope; {
	case n.scope == 0:
		n.scope = above
	case n.scope != above:
		own, outer := *v.scopes.at(n.scope), v.scopes.at(above)
		whole := own.FilledFrom(*outer)
		if e.trace != t.home {
			// A sub-agent works for the session that started it, whatever it calls its own.
			whole.Session, whole.Project = cmp.Or(outer.Session, own.Session), cmp.Or(outer.Project, own.Project)
		}
		if whole != own {
			n.scope = l.scopeOf(whole)
		}
	}
}

func (l *linker) scopeOf(scope Scope) uint32 {
	i, ok := l.scopes[scope]
	if !ok {
		if l.scopes == nil {
			l.scopes = map[Scope]uint32{}
		}
		i = l.store.scopes.internShared(scope)
		l.scopes[scope] = i
	}
	return i
}

// assignRole decides whether a span is a call or only repeats the calls below it.
// Its descendants have been decided.
func (l *linker) assignRole(v *view, t *tree, position int32, e *entry, labels *Labels) {
	n, below := &t.nodes[position], l.below[position]
	hasTokens := e.usage.Tokens() > 0
	claimsCall := hasTokens || labels.Kind.IsCall()

	// Some frameworks hang a tool under the call that asked for it. A call made
	// inside that tool is a separate one.
	tokens, calls := below&tokensBelow != 0, below&callBelow != 0
	if claimsCall && (labels.Kind.IsCall() || labels.Kind == KindNone) {
		tokens, calls = below&tokensOutsideTools != 0, below&callOutsideTools != 0
	}
	switch {
	case tokens, calls && !hasTokens:
		if claimsCall || labels.Finish != FinishNone {
			n.role |= roleWrapper
		}
	case n.role.has(roleRepeat):
	case claimsCall:
		n.role |= roleCall | roleFinishes
		if calls {
			v.coverInnerCall(t, position)
		}
	default:
		n.role |= roleFinishes
	}

	if hasTokens {
		below |= tokensBelow | tokensOutsideTools
	}
	if claimsCall {
		below |= callBelow | callOutsideTools
	}
	if labels.Kind == KindTool {
		below &= tokensBelow | callBelow
	}
	if n.parent != isRoot {
		l.below[n.parent] |= below
	}
}

// coverInnerCall handles a call whose tokens are on an outer span only: the outer
// span is counted in place of the last inner one, which keeps its finish reason.
func (v *view) coverInnerCall(t *tree, outer int32) {
	for position := t.nodes[outer].end - 1; position > outer; position-- {
		if inner := &t.nodes[position]; inner.role.has(roleCall) && v.entryOf(t, position).usage.Tokens() == 0 {
			inner.role = inner.role&^roleCall | roleRepeat
			inner.cost = 0
			if v.labels.at(v.entryOf(t, position).labels).Finish != FinishNone {
				t.nodes[outer].role &^= roleFinishes
			}
			return
		}
	}
}
