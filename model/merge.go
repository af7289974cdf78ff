package model

import "cmp"

// merged joins two copies of a span. The more complete one leads, so the
// result does not depend on which came first; between equals, the newer does.
func merged(old, next Record) Record {
	lead, rest := next, old
	if outranks(&old, &next) {
		lead, rest = old, next
	}
	out := filled(lead, rest)
	out.Flags |= rest.Flags & (Tripped | Elastic)
	if rest.Flags.Has(Attachment) {
		return out
	}
	out.Flags |= rest.Flags & (Failed | Running | Ended)
	if lead.Start == 0 && rest.End == 0 && rest.Start != 0 {
		out.Name = cmp.Or(rest.Name, lead.Name) // the other is only the event of its end
	}
	if !rest.Flags.Has(Synthetic) {
		out.Flags &^= Synthetic
	}
	if !out.Flags.Has(DurationOnly) && !rest.Flags.Has(DurationOnly) {
		out.Start, out.End = earliest(lead.Start, rest.Start), max(lead.End, rest.End)
	}
	if out.End != 0 || out.Flags.Has(Ended) {
		out.Flags &^= Running
	}
	return out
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

// filled returns r with what it lacks taken from other.
func filled(r, other Record) Record {
	if r.Start == 0 && r.End == 0 && !other.Flags.Has(Attachment) {
		r.Start, r.End = other.Start, other.End
		r.Flags |= other.Flags & DurationOnly
	}
	// A step logged with only its end took as long as the row that it spent.
	if r.Start == 0 && other.Start != 0 && other.End != 0 && other.Flags.Has(Row) && !r.Flags.Has(DurationOnly|Row) {
		r.Start = r.End - (other.End - other.Start)
	}
	r.Parent = cmp.Or(r.Parent, other.Parent)
	r.Labels = r.filledFrom(other.Labels)
	r.Scope = r.FilledFrom(other.Scope)
	r.Usage = r.Usage.filledFrom(other.Usage)
	r.Timing = r.Timing.filledFrom(other.Timing)
	r.Cost = cmp.Or(r.Cost, other.Cost)
	r.Call = cmp.Or(r.Call, other.Call)
	return r
}

// earliest returns the earlier of two times, where 0 is unknown.
func earliest(a, b int64) int64 {
	return int64(min(uint64(a)-1, uint64(b)-1) + 1) // 0 wraps around to come last
}

// either returns the start, or the end where that is unknown.
func either(start, end int64) int64 {
	if start == 0 {
		return end
	}
	return start
}
