package model

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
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

// level is what the spans at one depth have shown since the last span above them.
type level struct {
	start, end int64
	spending   spending
}

// count works out everything that follows from a tree's shape: what each span
// inherits, which spans are model calls, what they cost and what they add up to.
func (l *linker) count(t *tree) {
	v, depth := l.store.view(), int32(0)
	for position := range int32(len(t.nodes)) {
		if l.fillers != nil {
			l.fillIn(t, position)
		}
		l.inherit(&v, t, position)
		depth = max(depth, t.nodes[position].depth)
	}
	l.levels, l.stretches = zeroed(l.levels, int(depth)+2), l.stretches[:0]
	for position := int32(len(t.nodes)) - 1; position >= 0; position-- {
		n, e := &t.nodes[position], v.entryOf(t, position)
		labels := v.labels.At(e.labels)
		below, beside := &l.levels[n.depth+1], &l.levels[n.depth]
		if beside.spending |= v.assignRole(t, position, e, labels, below.spending); n.role.has(roleCall) {
			l.price(&v, t, position, e, labels)
		}
		start, end := e.times(labels.Flags)
		t.start, t.end = earliest(t.start, either(start, end)), max(t.end, start, end)
		t.running = t.running || labels.Flags.Has(record.Running)
		// Stand-ins and elastic spans take the time that their children cover.
		if n.end > position+1 && (!n.handle.stored() || labels.Flags.Has(record.Elastic|record.Synthetic)) {
			start, end = earliest(start, below.start), max(end, below.end)
			n.role, l.stretches = n.role|roleStretched, append(l.stretches, stretch{position, start, end})
		}
		beside.start, beside.end, *below = earliest(beside.start, either(start, end)), max(beside.end, start, end), level{}
	}
	slices.Reverse(l.stretches)
	t.stretches = append(t.stretches, l.stretches...)
	v.rollUp(t)
}

func (l *linker) fillIn(t *tree, position int32) {
	n, s := &t.nodes[position], l.store
	from := l.fillers[n.handle]
	if from == nil {
		return
	}
	r := s.record(n.handle)
	for _, h := range from {
		other := s.record(h)
		r.Fill(&other)
	}
	f := fill{position: position, entry: *s.entry(n.handle), from: from}
	r.Name, r.Parent = s.labels.At(f.entry.labels).Name, f.entry.parent
	f.entry.setMeasures(&r)
	f.entry.labels, f.entry.scope = s.labels.InternShared(&r.Labels, r.Labels.Hash()), l.scopeOf(r.Scope)
	f.rare = rareParts{cost: r.Cost, call: r.Call}
	f.measures = r.Measures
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
		first := v.scopes.At(v.entryOf(t, child).scope)
		scope := record.Scope{Run: first.Run, Session: first.Session, Project: first.Project}
		if n.parent != isRoot {
			scope.Agent = first.Agent
		}
		n.scope = l.scopeOf(scope)
	case e.trace != t.home && v.scopes.At(n.scope).Run == runIsTrace:
		n.scope = l.scopeOf(v.scope(n.scope, l.store.traces.at(e.trace).id))
	}
	if n.parent == isRoot {
		return
	}
	switch above := t.nodes[n.parent].scope; {
	case n.scope == 0:
		n.scope = above
	case n.scope != above:
		own, outer := v.scopes.At(n.scope), v.scopes.At(above)
		whole := *own
		if whole.FillFrom(outer); e.trace != t.home {
			// A sub-agent works for the session that started it, whatever it calls its own.
			whole.Session, whole.Project = cmp.Or(outer.Session, own.Session), cmp.Or(outer.Project, own.Project)
		}
		if whole != *own {
			n.scope = l.scopeOf(whole)
		}
	}
}

func (l *linker) scopeOf(scope record.Scope) uint32 {
	hash := scope.Hash()
	recent := &l.scopes[hash%uint64(len(l.scopes))]
	if *l.store.scopes.At(*recent) != scope {
		*recent = l.store.scopes.InternShared(&scope, hash)
	}
	return *recent
}

// assignRole decides whether a span is a call or only repeats the calls below it.
// Its descendants have been decided. It returns what lies below its parent on its account.
func (v *view) assignRole(t *tree, position int32, e *entry, labels *record.Labels, below spending) spending {
	n := &t.nodes[position]
	hasTokens := e.usage.Tokens() > 0
	claimsCall := hasTokens || labels.Kind.IsCall()

	// Some frameworks hang a tool under the call that asked for it. A call made
	// inside that tool is a separate one.
	tokens, calls := below&tokensBelow != 0, below&callBelow != 0
	if claimsCall && (labels.Kind.IsCall() || labels.Kind == record.KindNone) {
		tokens, calls = below&tokensOutsideTools != 0, below&callOutsideTools != 0
	}
	switch {
	case tokens, calls && !hasTokens:
		if claimsCall || labels.Finish != record.FinishNone {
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
	if labels.Kind == record.KindTool {
		below &= tokensBelow | callBelow
	}
	return below
}

// coverInnerCall handles a call whose tokens are on an outer span only: the outer
// span is counted in place of the last inner one, which keeps its finish reason.
func (v *view) coverInnerCall(t *tree, outer int32) {
	for position := t.nodes[outer].end - 1; position > outer; position-- {
		if inner := &t.nodes[position]; inner.role.has(roleCall) && v.entryOf(t, position).usage.Tokens() == 0 {
			inner.role = inner.role&^roleCall | roleRepeat
			inner.cost = 0
			if v.labels.At(v.entryOf(t, position).labels).Finish != record.FinishNone {
				t.nodes[outer].role &^= roleFinishes
			}
			return
		}
	}
}
