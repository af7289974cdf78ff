package model

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// This file has what a span is called, and whose work it is.

// Labels returns what the span says about itself, for grouping and filtering by
// symbol. The result must not be changed.
func (s Span) Labels() *record.Labels { return s.snapshot.labels.At(s.entry().labels) }

// Scope returns whose work the span is, with what it inherits.
func (s Span) Scope() record.Scope { return s.snapshot.scope(s.node().scope, s.tree.id) }

// Name is the span's name, or the best that can be made for it.
func (s Span) Name() string {
	labels := s.Labels()
	switch {
	case labels.Name != 0:
		return s.snapshot.Label(field.Name, labels.Name)
	case s.IsPlaceholder():
		return "(missing parent)"
	case s.node().marks.has(markGroup) && s.Kind() != record.KindTurn:
		return cmp.Or(s.Agent(), s.Trace().ID())
	case labels.Model != 0 && s.Kind().IsCall():
		return s.Kind().String() + " " + s.Model()
	case labels.Tool != 0:
		return s.Tool()
	case labels.Kind == record.KindAgent && s.Agent() != "":
		return s.Agent()
	}
	return s.Kind().String()
}

// Title is the user's own text for the span, such as a turn's prompt. A masked
// snapshot gives none.
func (s Span) Title() string { return s.snapshot.Label(field.Title, s.Labels().Title) }

// kindOfTrace is the kind that an attachment to the whole trace gives a made-up root.
func (s Span) kindOfTrace() record.Kind {
	for _, h := range s.tree.logs {
		if e := s.snapshot.entries.At(h); e.id == 0 {
			return s.snapshot.labels.At(e.labels).Kind
		}
	}
	return record.KindNone
}

// Kind is the part that the span plays.
func (s Span) Kind() record.Kind {
	if kind := s.Labels().Kind; kind != record.KindNone {
		return kind
	}
	switch n := s.node(); {
	case n.marks.has(markCall):
		return record.KindChat
	case n.marks.has(markGroup) && n.parent == isRoot:
		return cmp.Or(s.kindOfTrace(), record.KindWorkflow)
	case n.marks.has(markGroup):
		return record.KindAgent
	}
	return record.KindNone
}

// Model is the model that answered, else the one asked for.
func (s Span) Model() string { return s.snapshot.Label(field.Model, s.Labels().Model) }

// Provider is who served the call, as recorded.
func (s Span) Provider() string { return s.snapshot.Label(field.Provider, s.Labels().Provider) }

// Tool is the name of the tool that the span ran.
func (s Span) Tool() string { return s.snapshot.Label(field.Tool, s.Labels().Tool) }

// Service is the program that recorded the span.
func (s Span) Service() string { return s.snapshot.Label(field.Service, s.Labels().Service) }

// ErrorType is the short, safe name of the span's failure, if it gave one.
func (s Span) ErrorType() string { return s.snapshot.Label(field.ErrorType, s.ErrorSymbol()) }

// ErrorSymbol is ErrorType as a symbol.
func (s Span) ErrorSymbol() record.Symbol {
	labels := s.Labels()
	switch {
	case !s.Failed():
		return 0
	case labels.ErrorType == 0 && labels.Finish == record.FinishError:
		return labels.FinishWord
	}
	return labels.ErrorType
}

// Agent is the span's agent, or that of its nearest ancestor with one.
func (s Span) Agent() string { return s.snapshot.Label(field.Agent, s.Scope().Agent) }

// Run is the span's run id, or that of its nearest ancestor with one.
func (s Span) Run() string { return s.snapshot.Label(field.Run, s.Scope().Run) }

// Session is the span's conversation, or that of its nearest ancestor with one.
func (s Span) Session() string { return s.snapshot.Label(field.Session, s.Scope().Session) }

// Project is where a coding agent worked.
func (s Span) Project() string { return s.snapshot.Label(field.Project, s.Scope().Project) }

// User is the whole user id. Mask it before showing it.
func (s Span) User() string { return s.snapshot.Label(field.User, s.Scope().User) }
