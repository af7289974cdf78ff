package producer

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// entityClues are Monocle's numbered entities, whose meaning depends on the kind of the
// span. OpenLLMetry's "entity.name" is read as Monocle's first entity is.
type entityClues struct {
	subject  record.Symbol // the tool or the agent
	model    record.Symbol
	provider record.Symbol
}

func (e *entityClues) add(r Reader, key, value string) {
	switch {
	case strings.HasSuffix(key, "1.type"):
		if provider, ok := strings.CutPrefix(value, "inference."); ok {
			e.provider = r.Symbol(provider)
		}
	case strings.HasSuffix(key, "2.name"):
		e.model = r.Symbol(value)
	case strings.HasSuffix(key, "1.name"), strings.HasSuffix(key, "entity.name"):
		e.subject = r.Symbol(value)
	}
}

// useEntities fills in the labels that the span lacks from its entities.
func (s *Span) useEntities() {
	entity := &s.Clues.entity
	switch {
	case s.Kind == record.KindTool:
		s.Tool = cmp.Or(s.Tool, entity.subject)
	case s.Kind == record.KindAgent:
		s.Agent = cmp.Or(s.Agent, entity.subject)
	case s.Kind.IsCall():
		s.Model = cmp.Or(s.Model, entity.model)
		s.Provider = cmp.Or(s.Provider, entity.provider)
	}
}

// adjustMonocle adds the tool or the agent to a name that is only that of a method.
func (s *Span) adjustMonocle() {
	if isMonocle := s.Clues.hasSpanType && s.Clues.entity.subject != 0; !isMonocle {
		return
	}
	switch s.Kind {
	case record.KindTool:
		s.addToName(s.Tool)
	case record.KindAgent:
		s.addToName(s.Agent)
	}
}
