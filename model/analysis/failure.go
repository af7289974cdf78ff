package analysis

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

func failed(span model.Span) bool { return span.Failed() || span.Finish() == record.FinishError }

// failures returns a finding for each failed span that no failure below it explains.
func (c *clock) failures() (found []Finding) {
	var all []int32
	for span := range c.trace.Spans() {
		if failed(span) {
			all = append(all, positionOf(span))
		}
	}
	if len(all) == 0 {
		return nil
	}
	successes := c.lastSuccesses(all)
	type failure struct {
		Finding
		explained bool
	}
	list := make([]failure, 0, len(all))
	var open []int // the failures above the current one
	for _, position := range all {
		span := c.span(position)
		for len(open) > 0 && !Contains(list[open[len(open)-1]].Span, span) {
			open = open[:len(open)-1]
		}
		success := successes[retryKeyOf(span)]
		f := Finding{Kind: Error, Span: span, rose: position, Recovered: success != none && follows(span, c.span(success))}
		if len(open) > 0 {
			above := &list[open[len(open)-1]]
			if (above.Recovered || !f.Recovered) && bubbles(span, above.Span) {
				above.explained, f.rose, f.Recovered = true, above.rose, above.Recovered
			}
		}
		open, list = append(open, len(list)), append(list, failure{Finding: f})
	}
	for _, f := range list {
		if !f.explained {
			found = append(found, f.Finding)
		}
	}
	return found
}

// bubbles reports whether a failure is the cause of the nearest one above it. A
// healthy span between them handled it, unless the upper one names no other cause.
func bubbles(lower, upper model.Span) bool {
	cause := upper.Labels().ErrorType
	return lower.Depth() == upper.Depth()+1 || cause == 0 || cause == lower.Labels().ErrorType
}

// retryKey is what a second attempt has in common with the first: the tool, or for
// a model call or retrieval, its name and parent. The zero key is never retried.
type retryKey struct {
	name, model record.Symbol
	parent      int32
}

func retryKeyOf(span model.Span) retryKey {
	labels := span.Labels()
	switch {
	case isTool(span):
		return retryKey{name: toolOf(span), parent: none}
	case span.Kind().IsCall(), labels.Kind == record.KindRetrieval:
		key := retryKey{name: labels.Name, parent: none - 1}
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
		if key == (retryKey{}) || failed(span) || span.Running() {
			continue
		}
		if known, wanted := last[key]; wanted && (known == none || c.compareTimes(known, positionOf(span)) < 0) {
			last[key] = positionOf(span)
		}
	}
	return last
}
