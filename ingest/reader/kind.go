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

// nameParts is what a name such as "execute_tool lookup_order" says.
type nameParts struct {
	kind    record.Kind
	subject record.Symbol
}

// readName splits a name, with a cache.
func (b *Batch) readName(name record.Symbol) nameParts {
	parts, cached := b.labels.names.Slot(name, uint64(name))
	if !cached {
		operation, subject := producer.ReadName(b.Text(name))
		*parts = nameParts{kind: b.kindOf(operation), subject: b.Symbol(subject)}
	}
	return *parts
}

// deriveKind gives the span a kind if it has none, and then the model, tool or agent that
// such a span should have. A name such as "execute_tool lookup_order" can supply both.
func (s *Builder) deriveKind() {
	b := s.batch
	named := b.readName(s.Name)
	namedKind := named.kind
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
		*label = named.subject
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
