package model

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

var marksOfRole = [...]marks{
	count.Step:      markFinishes,
	count.Call:      markCall | markFinishes,
	count.OuterCall: markCall,
	count.Wrapper:   markWrapper,
	count.Repeat:    markRepeat,
	count.InnerCall: markRepeat | markFinishes,
}

// countedSpan describes a span, whose entry is e, for the rules on roles.
func (l *linker) countedSpan(t *tree, position int32, e *entry) count.Span {
	return count.Span{Labels: l.view.labels.At(e.labels), Usage: &e.usage, CountedElsewhere: t.nodes[position].marks.has(markRepeat)}
}

// settleRoles finds the spans of a tree that only repeat calls, and gives those calls what
// only such a span knows.
func (l *linker) settleRoles(t *tree) {
	l.roleNodes = zeroed(l.roleNodes, len(t.nodes))
	for position := range int32(len(t.nodes)) {
		l.roleNodes[position] = l.roleNode(t, position)
	}
	settlement := count.SettleTree(l.roleNodes, l.view.symbols)
	for position := range t.nodes {
		n := &t.nodes[position]
		n.marks = n.marks&^(markCall|markFinishes) | marksOfRole[l.roleNodes[position].Role]
	}
	for _, raised := range settlement.Doubts {
		t.raise(raised.Position, raised.Doubt)
	}
	l.applyTransfers(t, settlement.Transfers)
}

func (l *linker) roleNode(t *tree, position int32) count.Node {
	n := &t.nodes[position]
	e := l.view.entryAt(t, position)
	span := l.countedSpan(t, position, e)
	// The tokens of a call that is counted elsewhere may be known only there.
	if span.CountedElsewhere && e.usage.Tokens() == 0 {
		span.Usage = &l.view.entries.At(l.view.rareAt(t, position, e).countedAt).usage
	}
	return count.Node{
		Span: span, ID: e.id, Time: e.interval(span.Flags), End: n.end, Agent: l.view.scopes.At(n.scope).Agent, Role: span.OwnRole(),
	}
}

// applyTransfers fills in the calls that gain something by a transfer.
func (l *linker) applyTransfers(t *tree, transfers []count.Transfer) {
	slices.SortStableFunc(transfers, func(a, b count.Transfer) int { return cmp.Compare(a.To, b.To) })
	for len(transfers) > 0 {
		position := transfers[0].To
		own := l.recordAt(t, position)
		filled := own
		for ; len(transfers) > 0 && transfers[0].To == position; transfers = transfers[1:] {
			transfers[0].Apply(&filled, new(l.recordAt(t, transfers[0].From)))
		}
		if filled == own {
			continue
		}
		next := l.newFill(position, l.view.entryAt(t, position), &filled)
		if t.nodes[position].marks.has(markFilled) {
			next.from = t.fillAt(position).from
		}
		t.setFill(&next)
	}
}

// recordAt returns a span as a record, without its Origin.
func (l *linker) recordAt(t *tree, position int32) record.Record {
	e := l.view.entryAt(t, position)
	r := l.view.unpack(e, l.view.rareAt(t, position, e), l.store.trace(e.trace).id)
	r.Measures = l.view.measuresAt(t, position, e)
	return r
}
