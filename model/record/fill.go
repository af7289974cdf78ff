package record

// supply sets a value that is unknown. It is several times faster than cmp.Or, which loops.
func supply[T Symbol | Amount](value *T, other T) {
	if *value == 0 {
		*value = other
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
