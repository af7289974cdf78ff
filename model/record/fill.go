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

// fillFrom takes what l lacks from other. Flags stay as they are.
func (l *Labels) fillFrom(other *Labels) {
	supply(&l.Name, other.Name)
	supply(&l.Title, other.Title)
	supply(&l.Model, other.Model)
	supply(&l.RequestModel, other.RequestModel)
	supply(&l.Provider, other.Provider)
	supply(&l.Address, other.Address)
	supply(&l.Tool, other.Tool)
	supply(&l.Service, other.Service)
	supply(&l.ErrorType, other.ErrorType)
	supply(&l.Kind, other.Kind)
	if l.Finish == FinishNone {
		l.Finish = other.Finish
		l.FinishWord = other.FinishWord
	}
}

// FillFrom takes what s lacks from other.
func (s *Scope) FillFrom(other *Scope) {
	supply(&s.Agent, other.Agent)
	supply(&s.Run, other.Run)
	supply(&s.Session, other.Session)
	supply(&s.Project, other.Project)
	supply(&s.User, other.User)
}
