package reader

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Done finishes the draft, deriving the fields that were not given from those that were.
// If a token count cannot be right, it drops the draft and returns false; the fault has
// then been reported.
func (s *Builder) Done() bool {
	if s.hasBadCount {
		s.Drop()
		return false
	}
	s.takePendingScores()
	if s.seal != "" {
		s.Unseal(s.seal, s.batch.symbols, s.batch.IDs)
		return true
	}
	if s.Title == s.Name {
		s.Title = 0
	}
	s.deriveCost()
	span := &producer.Span{Record: &s.Record, Clues: &s.clues, Reader: producerReader{s.batch}, ToolCall: s.ToolCall}
	span.Adjust()
	s.deriveModel()
	s.deriveKind()
	s.deriveFromReply()
	if !s.reconcileUsage(span) {
		s.refuseCount("the sum of its tokens", "", scalar.ErrTooLarge)
		s.Drop()
		return false
	}
	s.deriveTimes()
	s.deriveOutcome()
	if s.Measures[field.ResponseCache] != 0 {
		s.deriveCacheHit()
	}
	if s.Measures[field.Requests].Count() > 1 {
		s.Doubt(record.SumOfRequests)
	}
	if s.billing.upstreamCost != 0 {
		s.deriveOwnKey()
	}
	if s.HasIterations() {
		s.addAdvisorCalls()
	}
	s.doubtUnread(s.Doubt)
	if s.lacksOneCount() {
		s.Doubt(record.OneCount)
	}
	return true
}

// DoneSpan is Done for a format in which every span has ids and, sooner or later, an end.
// It reports and drops a span without ids.
func (s *Builder) DoneSpan() bool {
	if s.Trace == 0 || s.ID == 0 {
		s.batch.Skip("a span in %s has no trace id or no span id", s.Format.Name)
		s.Drop()
		return false
	}
	s.AwaitEnd()
	return s.Done()
}

// Drop abandons the draft. Its faults remain, but no guess that it led to.
func (s *Builder) Drop() {
	b := s.batch
	b.Rewind(len(b.Drafts)-1, len(b.Faults))
	b.guesses = b.guesses[:s.earlierGuesses]
}

// deriveModel keeps the requested model apart only if another one answered.
func (s *Builder) deriveModel() {
	s.Model = cmp.Or(s.Model, s.RequestModel)
	if s.RequestModel == s.Model {
		s.RequestModel = 0
	}
}
