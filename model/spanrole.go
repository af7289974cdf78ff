package model

import (
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// IsTool reports whether the span runs a tool, by its kind or because it names one.
func (s Span) IsTool() bool {
	labels := s.Labels()
	return labels.Kind == record.KindTool || labels.Kind == record.KindNone && labels.Tool != 0 && !s.IsCall()
}

// IsRetrieval reports whether the span fetches documents. Plain traces say so only in
// its name, such as "retrieve_docs" or "vector_search".
func (s Span) IsRetrieval() bool {
	labels := s.Labels()
	if labels.Kind != record.KindNone {
		return labels.Kind == record.KindRetrieval
	}
	if labels.Name == 0 || labels.Tool != 0 || s.HasChildren() {
		return false
	}
	return field.NamesRetrieval(s.Unmasked().Name())
}
