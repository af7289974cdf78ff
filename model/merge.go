package model

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/record"
)

// merged joins two copies of a span. The more complete one leads, so the
// result does not depend on which came first; between equals, the newer does.
// It changes one of the two, and returns that.
func merged(old, next *record.Record) *record.Record {
	lead, rest := next, old
	if outranks(old, next) {
		lead, rest = old, next
	}
	start, end, name := lead.Start, lead.End, lead.Name
	lead.Fill(rest)
	lead.Flags |= rest.Flags & (record.Tripped | record.Elastic)
	if rest.Flags.Has(record.Attachment) {
		return lead
	}
	lead.Flags |= rest.Flags & (record.Failed | record.Running | record.Ended)
	if start == 0 && rest.End == 0 && rest.Start != 0 {
		lead.Name = cmp.Or(rest.Name, name) // the other is only the event of its end
	}
	if !rest.Flags.Has(record.Synthetic) {
		lead.Flags &^= record.Synthetic
	}
	if !lead.Flags.Has(record.DurationOnly) && !rest.Flags.Has(record.DurationOnly) {
		lead.Start, lead.End = earliest(start, rest.Start), max(end, rest.End)
	}
	if lead.End != 0 || lead.Flags.Has(record.Ended) {
		lead.Flags &^= record.Running
	}
	return lead
}

func outranks(a, b *record.Record) bool {
	if x, y := a.Flags.Has(record.Attachment), b.Flags.Has(record.Attachment); x != y {
		return y
	}
	if x, y := a.Flags.Has(record.Running), b.Flags.Has(record.Running); x != y {
		return y
	}
	return a.Usage.Tokens() > b.Usage.Tokens()
}

// earliest returns the earlier of two times, where 0 is unknown.
func earliest(a, b int64) int64 {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
}

// either returns the start, or the end where that is unknown.
func either(start, end int64) int64 {
	if start == 0 {
		return end
	}
	return start
}
