package record

// Fill takes what r lacks from other.
func (r *Record) Fill(other *Record) {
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
	r.Measures.Fill(&other.Measures)
	supply(&r.Cost, other.Cost)
	supply(&r.Call, other.Call)
}

// supply is cmp.Or in place. It has no loop, which makes it several times faster.
func supply[T ID | Key | Symbol | Kind | Amount | float64](value *T, other T) {
	if *value == 0 {
		*value = other
	}
}
