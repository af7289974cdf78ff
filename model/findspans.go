package model

import "slices"

// FindSpans returns the spans that Find takes an id to name, one for each trace that has it.
// There are none if the id names a trace, a run or a session, or is ambiguous.
func (s *Snapshot) FindSpans(id string) (spans []Span) {
	if id == "" {
		return nil
	}
	traces, matches := s.Find(id)
	if len(matches) != 1 {
		return nil
	}
	for _, trace := range traces {
		if slices.Contains(slices.Collect(trace.names()), matches[0]) {
			return nil
		}
		for span := range trace.Spans() {
			if span.ID() == matches[0] {
				spans = append(spans, span)
				break
			}
		}
	}
	return spans
}
