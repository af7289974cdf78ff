package analysis

import "github.com/tracewalk/tracewalk/model"

// Shown is some spans of a trace, by position. The nil Shown has them all.
type Shown []bool

// Has reports whether span is among those shown.
func (s Shown) Has(span model.Span) bool { return s == nil || s[span.Position()] }

// WithAncestors returns the spans that selects picks and all above them. A nil
// selects picks every span.
func WithAncestors(trace model.Trace, selects func(model.Span) bool) Shown {
	if selects == nil {
		return nil
	}
	shown := make(Shown, trace.Len())
	for span := range trace.Spans() {
		for step, ok := span, selects(span); ok && !shown.Has(step); step, ok = step.Parent() {
			shown[step.Position()] = true
		}
	}
	return shown
}
