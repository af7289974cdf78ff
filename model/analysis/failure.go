package analysis

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// failure is a failed span on its way to being a finding.
type failure struct {
	Finding
	explained bool // by a failure below it
}

// failures returns a finding for each failed span that no failure below it explains.
func (c *clock) failures() (found []Finding) {
	var positions []int32
	for span := range c.trace.Spans() {
		if span.Failed() {
			positions = append(positions, positionOf(span))
		}
	}
	if len(positions) == 0 {
		return nil
	}
	successes := c.lastSuccesses(positions)
	all := make([]failure, 0, len(positions))
	var enclosing []int // indexes of the failures above the current one, outermost first
	for _, position := range positions {
		span := c.span(position)
		for len(enclosing) > 0 && !Contains(all[enclosing[len(enclosing)-1]].Span, span) {
			enclosing = enclosing[:len(enclosing)-1]
		}
		success := successes[retryKeyOf(span)]
		recovered := success != none && follows(span, c.span(success))
		f := Finding{Kind: Error, Span: span, highest: position, Recovered: recovered}
		if len(enclosing) > 0 {
			above := &all[enclosing[len(enclosing)-1]]
			// A failure that was made good does not explain one that was not.
			if (above.Recovered || !recovered) && causes(span, above.Span) {
				above.explained = true
				f.highest = above.highest
				f.Recovered = above.Recovered
			}
		}
		enclosing = append(enclosing, len(all))
		all = append(all, failure{Finding: f})
	}
	for _, f := range all {
		if !f.explained {
			found = append(found, f.Finding)
		}
	}
	return found
}

// causes reports whether a failure is the cause of the nearest one above it. If a healthy
// span lies between them, that span handled it, unless the upper one names no other cause.
func causes(lower, upper model.Span) bool {
	cause := upper.Labels().ErrorType
	return lower.Depth() == upper.Depth()+1 || cause == 0 || cause == lower.Labels().ErrorType
}

// retryKey is what a second attempt has in common with the first: the tool, or for
// a model call or retrieval, its name and parent. The zero key is never retried.
type retryKey struct {
	name, model record.Symbol
	parent      int32 // its position plus one, or one of the values below
}

const (
	anyParent = -1
	noParent  = -2
)

func retryKeyOf(span model.Span) retryKey {
	labels := span.Labels()
	switch {
	case span.IsTool():
		return retryKey{name: toolOf(span), parent: anyParent}
	case span.Kind().IsCall(), labels.Kind == record.KindRetrieval:
		key := retryKey{name: labels.Name, parent: noParent}
		if key.name == 0 {
			key.model = labels.Model // a failed call knows only the model that it asked for
		}
		if parent, ok := span.Parent(); ok {
			key.parent = positionOf(parent) + 1
		}
		return key
	}
	return retryKey{}
}

// toolOf tells one tool from another.
func toolOf(span model.Span) record.Symbol {
	if labels := span.Labels(); labels.Tool != 0 {
		return labels.Tool
	}
	return span.Labels().Name
}

// lastSuccesses finds the last good attempt at whatever each failed span tried, or none.
func (c *clock) lastSuccesses(failures []int32) map[retryKey]int32 {
	last := map[retryKey]int32{}
	for _, position := range failures {
		last[retryKeyOf(c.span(position))] = none
	}
	for span := range c.trace.Spans() {
		key := retryKeyOf(span)
		if key == (retryKey{}) || span.Failed() || span.Running() {
			continue
		}
		if known, wanted := last[key]; wanted && (known == none || c.compareTimes(known, positionOf(span)) < 0) {
			last[key] = positionOf(span)
		}
	}
	return last
}
