package model

import (
	"iter"
	"strings"
)

// Find returns the traces that an id names, oldest first. The id may be that of a
// trace, run, session or span. If nothing has exactly that id, it is tried as a prefix;
// matches lists the distinct ids that fit, so more than one means it is ambiguous.
func (s *Snapshot) Find(id string) (traces []Trace, matches []string) {
	id = strings.TrimSpace(id)
	isExact := func(text string) bool { return matchesID(text, id) }
	isLonger := func(text string) bool { return len(text) > len(id) && strings.EqualFold(text[:len(id)], id) }
	for _, fits := range []func(string) bool{isExact, isLonger} {
		for _, idsOf := range []func(Trace) iter.Seq[string]{Trace.names, Trace.spanIDs} {
			traces, matches = s.findBy(idsOf, fits)
			if len(traces) > 0 {
				return traces, matches
			}
		}
	}
	return nil, nil
}

// findBy returns the traces that have an id which fits, and those ids.
func (s *Snapshot) findBy(idsOf func(Trace) iter.Seq[string], fits func(string) bool) (traces []Trace, matches []string) {
	found := map[string]struct{}{}
	for _, t := range s.ByTime() {
		for text := range idsOf(t) {
			if text == "" || !fits(text) {
				continue
			}
			found[text] = struct{}{}
			if len(traces) == 0 || traces[len(traces)-1] != t {
				traces = append(traces, t)
			}
		}
	}
	return traces, sortedKeys(found)
}

// GoesBy reports whether id is exactly that of the trace, or of a run, session or span in it.
func (t Trace) GoesBy(id string) bool {
	for _, ids := range []iter.Seq[string]{t.names(), t.spanIDs()} {
		for text := range ids {
			if matchesID(text, id) {
				return true
			}
		}
	}
	return false
}

// matchesID reports whether a user who typed id means the recorded id text. Letter case
// and a leading "0x" make no difference.
func matchesID(text, id string) bool {
	return strings.EqualFold(text, id) || strings.EqualFold("0x"+text, id)
}

// names yields the ids that the trace as a whole goes by.
func (t Trace) names() iter.Seq[string] {
	t = t.Masked(nil)
	return func(yield func(string) bool) {
		if !yield(t.ID()) {
			return
		}
		var previous uint32
		for span := range t.Spans() {
			scope := span.node().scope
			if scope == previous {
				continue
			}
			previous = scope
			if !yield(span.Run()) || !yield(span.Session()) {
				return
			}
		}
	}
}

func (t Trace) spanIDs() iter.Seq[string] {
	t = t.Masked(nil)
	return func(yield func(string) bool) {
		for span := range t.Spans() {
			if !yield(span.ID()) {
				return
			}
		}
	}
}
