package model

import "cmp"

// merged joins two copies of a span. The more complete one leads, so the
// result does not depend on which came first; between equals, the newer does.
// It changes one of the two, and returns that.
func merged(old, next *Record) *Record {
	lead, rest := next, old
	if outranks(old, next) {
		lead, rest = old, next
	}
	start, end, name := lead.Start, lead.End, lead.Name
	lead.fillFrom(rest)
	lead.Flags |= rest.Flags & (Tripped | Elastic)
	if rest.Flags.Has(Attachment) {
		return lead
	}
	lead.Flags |= rest.Flags & (Failed | Running | Ended)
	if start == 0 && rest.End == 0 && rest.Start != 0 {
		lead.Name = cmp.Or(rest.Name, name) // the other is only the event of its end
	}
	if !rest.Flags.Has(Synthetic) {
		lead.Flags &^= Synthetic
	}
	if !lead.Flags.Has(DurationOnly) && !rest.Flags.Has(DurationOnly) {
		lead.Start, lead.End = earliest(start, rest.Start), max(end, rest.End)
	}
	if lead.End != 0 || lead.Flags.Has(Ended) {
		lead.Flags &^= Running
	}
	return lead
}

func outranks(a, b *Record) bool {
	if x, y := a.Flags.Has(Attachment), b.Flags.Has(Attachment); x != y {
		return y
	}
	if x, y := a.Flags.Has(Running), b.Flags.Has(Running); x != y {
		return y
	}
	return a.Usage.Tokens() > b.Usage.Tokens()
}

// fillFrom takes what r lacks from other.
func (r *Record) fillFrom(other *Record) {
	if r.Start == 0 && r.End == 0 && !other.Flags.Has(Attachment) {
		r.Start, r.End = other.Start, other.End
		r.Flags |= other.Flags & DurationOnly
	}
	// A step logged with only its end took as long as the row that it spent.
	if r.Start == 0 && other.Start != 0 && other.End != 0 && other.Flags.Has(Row) && !r.Flags.Has(DurationOnly|Row) {
		r.Start = r.End - (other.End - other.Start)
	}
	supply(&r.Parent, other.Parent)
	r.Labels.fillFrom(&other.Labels)
	r.FillFrom(&other.Scope)
	r.Usage = r.Usage.filledFrom(other.Usage)
	supply(&r.Timing.Load, other.Timing.Load)
	supply(&r.Timing.Prompt, other.Timing.Prompt)
	supply(&r.Timing.Generate, other.Timing.Generate)
	supply(&r.Cost, other.Cost)
	supply(&r.Call, other.Call)
}

// supply is cmp.Or in place. It has no loop, which makes it several times faster.
func supply[T ID | Key | Symbol | Kind | float32 | float64](value *T, other T) {
	if *value == 0 {
		*value = other
	}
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
