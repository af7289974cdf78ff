package model

import "github.com/tracewalk/tracewalk/model/record"

// Ref names a span that was upserted.
type Ref struct {
	Trace record.Symbol
	ID    record.ID
}

// Withdraw takes back records of a file that have turned out to be no spans, such as stray JSON
// lines in a file that later shows another format. A span stays if another file has it too, or
// if another record gives the same response id, since that record may be counted at it.
func (s *Store) Withdraw(file uint32, refs []Ref) {
	s.responses.catchUp()
	withdrawn := map[Handle]bool{}
	traces := map[TraceKey]struct{}{}
	for _, ref := range refs {
		key := s.keyByID.get(ref.Trace)
		h := s.find(key, ref.ID)
		if h == 0 || !s.wasReadOnlyFrom(h, file) {
			continue
		}
		responseID := s.rareOf(s.entry(h)).call
		if len(s.responses.several[responseID]) > 0 {
			continue
		}
		s.responses.forget(responseID)
		withdrawn[h] = true
		traces[key] = struct{}{}
	}
	for key := range traces {
		s.removeMembers(key, func(h Handle) bool { return withdrawn[h] })
	}
}
