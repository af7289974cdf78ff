package modeltest

import "github.com/tracewalk/tracewalk/model/record"

// Rate adds a score of a trace, or of one of its spans unless span is empty.
func (s *Store) Rate(trace, span string, score record.Score) {
	rated := s.Record(Span{Trace: trace, ID: span})
	score.Subject = record.Subject{Trace: rated.Trace, Span: rated.ID}
	s.AddScore(score)
}
