package reader

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// KindOf returns the kind that a producer's word stands for, if any.
func KindOf(word string) record.Kind { return record.KindNamed(field.Kinds.Name(word)) }

// kindOf is KindOf with a cache.
func (b *Batch) kindOf(word string) record.Kind { return *b.labels.kinds.Get(clipped(word)) }

// deriveKind gives the span a kind if it has none, and then the model, tool or agent that
// such a span should have. A name such as "execute_tool lookup_order" can supply both.
func (s *Builder) deriveKind() {
	b := s.batch
	operation, subject := producer.ReadName(b.Text(s.Name))
	namedKind := b.kindOf(operation)
	s.Kind = cmp.Or(s.Kind, s.LooseKind)
	if s.Kind == record.KindNone {
		s.Kind = s.inferKind(namedKind)
	}

	var label *record.Symbol
	switch {
	case s.Kind == record.KindTool:
		label = &s.Tool
	case s.Kind == record.KindAgent:
		label = &s.Agent
	case s.Kind.IsCall() && s.Kind == namedKind:
		label = &s.Model
	default:
		return
	}
	if *label == 0 && s.Kind == namedKind {
		*label = b.Symbol(subject)
	}
	*label = cmp.Or(*label, s.Name)
}

// inferKind returns the kind of a span that states none, given the kind that its name suggests.
func (s *Builder) inferKind(namedKind record.Kind) record.Kind {
	hasTokens := s.Usage.Tokens() != 0
	// A name such as "chat room" does not make a model call without other evidence.
	nameIsCredible := !namedKind.IsCall() || s.Model != 0 || s.HasUsage()
	switch {
	case namedKind != record.KindNone && nameIsCredible:
		return namedKind
	case s.Tool != 0 && !hasTokens:
		return record.KindTool
	case s.Model != 0 && s.HasUsage() && !hasTokens:
		return record.KindChat // its counts are zero, or it has only a total
	case s.isFlat && s.Model != 0 && s.Cost != 0:
		return record.KindChat
	}
	return record.KindNone
}
