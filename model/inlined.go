package model

import "github.com/tracewalk/tracewalk/model/record"

// hideInlined leaves out a copy's spans of a sub-agent whose own trace is here too.
// The items of home come first.
func (l *linker) hideInlined(home uint32) {
	s := l.store
	var grafted map[record.ID]bool
	own := len(s.traces.at(home).members)
	for i := range own {
		e := s.entry(l.items[i].handle)
		if !s.flags(e).Has(record.Inlined) {
			continue
		}
		if grafted == nil {
			grafted = map[record.ID]bool{}
			for _, it := range l.items[own:] {
				grafted[s.entry(it.handle).id] = true
			}
		}
		if grafted[e.id] {
			l.items[i].parent = isHidden
		}
	}
}
