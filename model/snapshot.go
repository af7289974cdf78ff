package model

import (
	"iter"
	"slices"
	"strings"
)

// Snapshot is a store at one moment. It is safe for concurrent use.
type Snapshot struct {
	view
	options Options
	tariffs *tariffs
	trees   []*tree
	byHome  []*tree          // the tree that shows each stored trace
	logOnly map[Symbol]*tree // by id
	totals  Totals
	dropped Totals
}

// Len is the number of traces.
func (s *Snapshot) Len() int { return len(s.trees) }

// Trace returns the ith trace in order of arrival.
func (s *Snapshot) Trace(i int) Trace { return Trace{s, s.trees[i]} }

// Traces yields the traces in order of arrival.
func (s *Snapshot) Traces() iter.Seq[Trace] {
	return func(yield func(Trace) bool) {
		for _, t := range s.trees {
			if !yield(Trace{s, t}) {
				return
			}
		}
	}
}

// ByTime lists the traces oldest first.
func (s *Snapshot) ByTime() []Trace {
	traces := slices.AppendSeq(make([]Trace, 0, s.Len()), s.Traces())
	slices.SortFunc(traces, Trace.Compare)
	return traces
}

// ChangedSince yields the traces that are new or different since an earlier
// snapshot of the same store, or all of them if that is nil.
func (s *Snapshot) ChangedSince(earlier *Snapshot) iter.Seq[Trace] {
	return func(yield func(Trace) bool) {
		for _, t := range s.trees {
			if (earlier == nil || earlier.treeOf(t.home) != t) && !yield(Trace{s, t}) {
				return
			}
		}
	}
}

// Totals sums everything that was read, dropped traces included.
func (s *Snapshot) Totals() Totals { return s.totals }

// Dropped sums the traces that were dropped to stay within the span limit.
func (s *Snapshot) Dropped() Totals { return s.dropped }

// Text returns the text of a symbol in a span's Labels or Scope.
func (s *Snapshot) Text(symbol Symbol) string { return s.symbols.Text(symbol) }

func (s *Snapshot) treeOf(home uint32) *tree {
	if int(home) >= len(s.byHome) || s.byHome[home] == nil || len(s.byHome[home].nodes) == 0 {
		return nil
	}
	return s.byHome[home]
}

// TraceByKey returns a trace of an earlier snapshot as it stands in this one. If it
// has since been found to be a sub-agent's, that is the trace which started it.
func (s *Snapshot) TraceByKey(key TraceKey) (Trace, bool) {
	t := s.treeOf(uint32(key))
	return Trace{s, t}, t != nil
}

// Locate returns the span of a handle from this or an earlier snapshot. For a
// row that has since been matched, that is the span which spent it; for a
// placeholder, the parent that has come. It takes time in proportion to the
// span's trace: use Trace.Locate for many handles.
func (s *Snapshot) Locate(h Handle) (Span, bool) {
	_, home := s.resolve(h)
	if t := s.treeOf(home); t != nil {
		if position := (Trace{s, t}).Locate(h)[0]; position >= 0 {
			return Span{s, t, int32(position)}, true
		}
	}
	return Span{}, false
}

// resolve returns the handle that shows for h, without parentOfTag, and its trace.
func (s *Snapshot) resolve(h Handle) (Handle, uint32) {
	if h&rootOfTag != 0 {
		return h, uint32(h &^ rootOfTag)
	}
	h &^= parentOfTag
	if int(h>>versionedBits) >= len(s.entries) {
		return h, 0
	}
	e := s.entries.at(uint32(h))
	switch rare := s.rare.at(e.rare); {
	case rare.twin != 0 && s.labels.at(e.labels).Flags.Has(Row|Echo):
		return rare.twin, s.entries.at(uint32(rare.twin)).trace
	case rare.movedTo != 0:
		return h, rare.movedTo
	}
	return h, e.trace
}

// Find returns the traces that an id names, oldest first. The id may be that of a
// trace, run, session or span. If nothing has exactly that id, it is tried as a prefix;
// matches lists the distinct ids that fit, so more than one means it is ambiguous.
func (s *Snapshot) Find(id string) (traces []Trace, matches []string) {
	id = strings.TrimSpace(id)
	for _, fits := range []func(string) bool{
		func(text string) bool { return strings.EqualFold(text, id) || strings.EqualFold("0x"+text, id) },
		func(text string) bool { return len(text) > len(id) && strings.EqualFold(text[:len(id)], id) },
	} {
		for _, idsOf := range []func(Trace) iter.Seq[string]{Trace.names, Trace.spanIDs} {
			if traces, matches = s.findBy(idsOf, fits); len(traces) > 0 {
				return traces, matches
			}
		}
	}
	return nil, nil
}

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
