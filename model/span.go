package model

import (
	"iter"
	"time"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Span is one span of a trace in a snapshot. It is a small value: copy it freely.
type Span struct {
	snapshot *Snapshot
	tree     *tree
	position int32
}

func (s Span) node() *node   { return &s.tree.nodes[s.position] }
func (s Span) entry() *entry { return s.snapshot.entryAt(s.tree, s.position) }

// Handle names the span in later snapshots too.
func (s Span) Handle() Handle { return s.node().handle }

// Trace returns the trace that the span is part of.
func (s Span) Trace() Trace { return Trace{s.snapshot, s.tree} }

// Position is the span's place in its trace, depth first.
func (s Span) Position() int { return int(s.position) }

// SubtreeEnd is the position after the span's last descendant.
func (s Span) SubtreeEnd() int { return int(s.node().end) }

// HasChildren reports whether any span hangs under this one.
func (s Span) HasChildren() bool { return s.tree.hasChildren(s.position) }

// Depth is 0 for a root.
func (s Span) Depth() int { return int(s.node().depth) }

// Parent returns the span above, or false for a root.
func (s Span) Parent() (Span, bool) {
	parent := s.node().parent
	return Span{s.snapshot, s.tree, parent}, parent != isRoot
}

// Children yields the spans directly below, in order.
func (s Span) Children() iter.Seq[Span] { return s.Trace().siblings(s.Position()+1, s.SubtreeEnd()) }

// ID is the span's id as it was written, or one made up for it.
func (s Span) ID() string { return s.snapshot.idText(s.id()) }

func (s Span) id() record.ID {
	switch {
	case s.IsPlaceholder():
		child := s.Handle() &^ parentOfTag
		return s.snapshot.entries.At(child).parent
	case s.node().marks.has(markGroup):
		return record.KeyOf("group", s.Trace().ID(), s.Agent()).ID()
	}
	return s.entry().id
}

// ParentID is the ID of the span above, or "" for a root.
func (s Span) ParentID() string {
	if parent, ok := s.Parent(); ok {
		return parent.ID()
	}
	return ""
}

func (s Span) times() count.Interval { return s.snapshot.timesAt(s.tree, s.position) }

// Start is in Unix nanoseconds, or 0 if unknown.
func (s Span) Start() int64 { return s.times().Start }

// End is in Unix nanoseconds, or 0 if unknown or still to come.
func (s Span) End() int64 { return s.times().End }

// Time is when the span happened: its start, else its end, else 0.
func (s Span) Time() int64 { return s.times().Time() }

// Duration is how long the span took, or 0 if unknown. A span may have a duration
// but no Start or End.
func (s Span) Duration() time.Duration {
	if times := s.times(); times.Start != 0 {
		return time.Duration(max(times.End-times.Start, 0))
	}
	if s.Labels().Flags.Has(record.DurationOnly) {
		return time.Duration(s.entry().end)
	}
	return 0
}

// Running reports whether the span has begun but not ended.
func (s Span) Running() bool { return s.Labels().Flags.Has(record.Running) }

// Failed reports whether the span itself is marked as failed, or ended with a finish reason of error.
func (s Span) Failed() bool { return s.node().failed(s.Labels()) }

func (n *node) failed(labels *record.Labels) bool {
	return labels.Flags.Has(record.Failed) || labels.Finish == record.FinishError && n.marks.has(markFinishes)
}

// Tripped reports whether the span is a guardrail that fired.
func (s Span) Tripped() bool { return s.Labels().Flags.Has(record.Tripped) }

// IsPlaceholder reports whether the span stands in for a parent that has not been seen.
func (s Span) IsPlaceholder() bool { return s.node().marks.has(markPlaceholder) }

// IsRecorded reports whether the span was in the input, rather than made up to
// hold others. Only recorded spans are counted.
func (s Span) IsRecorded() bool {
	return s.Handle().isStored() && !s.Labels().Flags.Has(record.Synthetic)
}

// CycleCut reports whether the span was made a root to break a cycle of parents.
func (s Span) CycleCut() bool { return s.node().marks.has(markCycleCut) }
