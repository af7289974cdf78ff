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
func rankCopies(stored, next *record.Record) (lead, other *record.Record) {
	if outranks(stored, next) {
		return stored, next
	}
	return next, stored
}

// outranks prefers a span to a log about it, then a finished copy to a running one, then
// the higher count.
func outranks(a, b *record.Record) bool {
	for _, weakness := range [...]record.Flags{record.Attachment, record.Running} {
		if a.Flags.Has(weakness) != b.Flags.Has(weakness) {
			return b.Flags.Has(weakness)
		}
	}
	return a.Usage.Tokens() > b.Usage.Tokens()
}

// takeMarks takes the flags that hold for a span even if only a log about it has them.
func takeMarks(lead, other *record.Record) {
	lead.Flags |= other.Flags & (record.Tripped | record.CoversChildren)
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
