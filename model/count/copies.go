package count

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: records with the same trace and id are copies or parts of one span.
//
// An OTLP exporter sends a batch again after a timeout, and exports overlap. LangSmith posts
// a run when it starts and patches it when it ends. Claude Code writes a line for each block
// of a reply, with counts that grow. So the most complete copy leads, whichever came first,
// and the other adds what it lacks.

// rankCopies returns the more complete copy first. Between equals, the newer leads.
func rankCopies(stored, next *record.Record, symbols *record.Symbols) (lead, other *record.Record) {
	order := compareCompleteness(stored, next)
	if order == 0 && !next.IDIsChecked {
		order = compareFigures(stored, next, symbols)
	}
	if order > 0 {
		return stored, next
	}
	return next, stored
}

// compareCompleteness prefers a span to a log about it, then a finished copy to a running one,
// then the higher count, then a log's own record to the archive's, whose names may be masked,
// and an original to a redacted copy that names another parent.
func compareCompleteness(a, b *record.Record) int {
	return cmp.Or(
		cmp.Compare(b.Flags&record.Attachment, a.Flags&record.Attachment),
		cmp.Compare(b.Flags&record.Running, a.Flags&record.Running),
		cmp.Compare(a.Usage.Tokens(), b.Usage.Tokens()),
		cmp.Compare(b.Flags&record.Archived, a.Flags&record.Archived),
		cmp.Compare(b.Flags&record.KeyedID, a.Flags&record.KeyedID),
	)
}

// compareFigures orders copies that both give a figure and differ in it, so that their order in
// the input changes no total. A reducer's records need none of this, as they have one order.
func compareFigures(a, b *record.Record, symbols *record.Symbols) int {
	return cmp.Or(
		compareKnown(a.End, b.End),
		compareKnown(a.Usage.Input, b.Usage.Input),
		compareKnown(a.Usage.CacheRead, b.Usage.CacheRead),
		compareKnown(a.Usage.CacheWrite, b.Usage.CacheWrite),
		compareKnown(a.Usage.Reasoning, b.Usage.Reasoning),
		compareKnown(a.Cost, b.Cost),
		compareKnown(a.Finish, b.Finish),
		compareKnown(symbols.Text(a.Model), symbols.Text(b.Model)),
	)
}

func compareKnown[T cmp.Ordered](a, b T) int {
	if !knownToDiffer(a, b) {
		return 0
	}
	return cmp.Compare(a, b)
}

// takeMarks takes the flags that hold for a span even if only a log about it has them.
func takeMarks(lead, other *record.Record) {
	lead.Flags |= other.Flags & (record.Tripped | record.CoversChildren | record.HasLoggedCalls)
}

// takeNameOfStart names a span that was logged as two events after the one of its start.
// The other has a name such as "tool_end". own is the lead's time before it was filled in.
func takeNameOfStart(lead, other *record.Record, own Interval) {
	otherIsStartEvent := other.Start != 0 && other.End == 0
	if own.Start == 0 && otherIsStartEvent {
		lead.Name = cmp.Or(other.Name, lead.Name)
	}
}

// coverBothTimes makes the span last from the first start to the last end. A bare duration
// cannot be compared with a time on the clock.
func coverBothTimes(lead, other *record.Record, own Interval) {
	if (lead.Flags | other.Flags).Has(record.DurationOnly) {
		return
	}
	both := own.Cover(Interval{other.Start, other.End})
	lead.Start = both.Start
	lead.End = both.End
}

// takeState makes the span failed if either copy failed, made up only if both are, and
// running only while neither has ended.
func takeState(lead, other *record.Record) {
	lead.Flags |= other.Flags & (record.Failed | record.Running | record.Ended)
	if !other.Flags.Has(record.Synthetic) {
		lead.Flags &^= record.Synthetic
	}
	if lead.End != 0 || lead.Flags.Has(record.Ended) {
		lead.Flags &^= record.Running
	}
}
