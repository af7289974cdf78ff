package model

import "github.com/tracewalk/tracewalk/model/record"

// StoredCalls returns the records of a trace that have a response id, in the order that they came.
func (s *Store) StoredCalls(trace record.Symbol) (calls []*record.Record) {
	for _, h := range s.trace(s.keyByID.get(trace)).members {
		if r := s.record(h); r.Call != 0 {
			calls = append(calls, &r)
		}
	}
	return calls
}
