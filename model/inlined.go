package model

// hideInlined leaves out a copy's spans of a sub-agent whose own trace is here too.
// The items of home come first.
func (l *linker) hideInlined(home uint32) {
	s := l.store
	var grafted map[ID]bool
	own := len(s.traces.at(home).members)
	for i := range own {
		e := s.entry(l.items[i].handle)
		if !s.flags(e).Has(Inlined) {
			continue
		}
		if grafted == nil {
			grafted = map[ID]bool{}
			for _, it := range l.items[own:] {
				grafted[s.entry(it.handle).id] = true
			}
		}
		if grafted[e.id] {
			l.items[i].parent = isHidden
		}
	}
}
