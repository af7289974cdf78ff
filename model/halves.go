package model

// OtherHalf turns the id that a client and a server share into the server's, and back.
func (id ID) OtherHalf() ID { return id ^ 0x5A5A<<32 }

// parentAmongHalves returns a span's parent in a trace where some ids are Shared.
func (s *Store) parentAmongHalves(t *trace, e *entry) ID {
	if s.flags(e).Has(Shared) {
		if _, found := s.find(t, e.id.OtherHalf()); found {
			return e.id.OtherHalf()
		}
	}
	if server, found := s.find(t, e.parent.OtherHalf()); found && e.parent != 0 && s.flags(s.entry(t.members[server])).Has(Shared) {
		return e.parent.OtherHalf()
	}
	return e.parent
}
