package model

import (
	"iter"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// A doubt is about the input as a whole, and then bears on every selection, or about one span.
// A span has those that were read with it, in its Labels, and those that the linker raises.

// spanDoubt is a doubt about the span at a position.
type spanDoubt struct {
	position int32
	doubt    record.Doubt
}

// AddDoubt raises a doubt about the input as a whole.
func (s *Store) AddDoubt(raised record.RaisedDoubt) {
	s.inputDoubts.Add(raised)
	s.lastSnapshot = nil
}

// InputDoubts returns the doubts that no span in the snapshot carries. They must not be changed.
func (s *Snapshot) InputDoubts() record.Doubts { return s.mask.Doubts(s.inputDoubts) }

// Doubts returns the doubts about the input, and those about all its spans.
func (s *Snapshot) Doubts() record.Doubts {
	doubts := slices.Clone(s.inputDoubts)
	for _, t := range s.trees {
		t.countDoubts(&doubts)
	}
	return s.mask.Doubts(doubts)
}

// DoubtsOf returns the doubts about the input, and those about the spans of some of its traces.
func (s *Snapshot) DoubtsOf(traces ...Trace) record.Doubts {
	doubts := slices.Clone(s.inputDoubts)
	for _, trace := range traces {
		trace.tree.countDoubts(&doubts)
	}
	return s.mask.Doubts(doubts)
}

// SpanDoubts yields each doubt about a span of the trace, with that span's position.
func (t Trace) SpanDoubts() iter.Seq2[int, record.Doubt] {
	return func(yield func(int, record.Doubt) bool) {
		for _, d := range t.tree.doubts {
			d.doubt.Text = t.snapshot.mask.Text(d.doubt.Text)
			if !yield(int(d.position), d.doubt) {
				return
			}
		}
	}
}

// InDoubt reports whether any doubt bears on the trace.
func (t Trace) InDoubt() bool { return len(t.tree.doubts) > 0 || len(t.snapshot.inputDoubts) > 0 }

// HasDoubt reports whether a doubt is about this very span.
func (s Span) HasDoubt() bool { return s.node().marks.has(markDoubted) }

func (t *tree) countDoubts(doubts *record.Doubts) {
	for _, d := range t.doubts {
		doubts.Add(record.RaisedDoubt{Doubt: d.doubt, Count: 1})
	}
}

// raise puts a doubt on the span at a position, while its tree is being linked.
func (t *tree) raise(position int32, doubt record.Doubt) {
	t.nodes[position].marks |= markDoubted
	extras := t.editExtras()
	extras.doubts = append(extras.doubts, spanDoubt{position, doubt})
}

var noUsage = record.Doubt{
	Kind:    record.MissingUsage,
	Figures: record.OnUsage,
	Text:    "{call has|calls have} no usage, so totals are too low",
}

// raiseDoubts raises the doubts that the spans of a tree were read with, and those about a
// call that lacks usage or a rate. It needs the roles and the totals of the tree.
func (l *linker) raiseDoubts(t *tree) {
	snapshot := Snapshot{view: l.view}
	for position := range int32(len(t.nodes)) {
		span := Span{&snapshot, t, position}
		for doubt := range record.ParseDoubts(snapshot.Text(span.Labels().Doubts)) {
			if !span.settles(doubt) {
				t.raise(position, doubt)
			}
		}
		if span.LacksUsage() {
			t.raise(position, noUsage)
		}
		if span.IsCall() && span.PriceSource() == PriceListInDoubt {
			for _, doubt := range l.store.tariffs.get(span.Route()).Explain(span.Charge()).Doubts {
				t.raise(position, doubt)
			}
		}
	}
}

// settles reports whether the rest of the input has answered a doubt that the span was read with.
func (s Span) settles(doubt record.Doubt) bool {
	switch doubt.Text {
	case record.AbsentSubAgent.Text:
		return s.HasChildren() || s.Running() || s.Failed()
	case record.InputAtExit.Text:
		return s.Usage().Input > 0
	case record.EarlyOutput.Text:
		return !s.IsCall() || s.Usage().Output > record.MaxEarlyOutput || s.Labels().FinishWord != 0
	case record.UnloggedCall.Text:
		return s.Trace().Root().hasSummedChild()
	case record.SumOfRequests.Text:
		return !s.IsCall()
	case record.OnlyTotal.Text, record.OneCount.Text:
		if usage := s.Usage(); usage.Input > usage.CacheRead+usage.CacheWrite && usage.Output > 0 {
			return true
		}
	}
	// What a span lacks of its usage does not matter if its calls are counted elsewhere.
	isAboutUsage := doubt.Figures&^record.OnUsage == 0
	isCountedElsewhere := s.IsWrapper() || s.IsRepeat() || !s.IsCall() && s.Totals().Calls > 0
	return isAboutUsage && isCountedElsewhere
}

func (s Span) hasSummedChild() bool {
	for child := range s.Children() {
		if child.Labels().Flags.Has(record.Summed) {
			return true
		}
	}
	return false
}

// LacksUsage reports whether the span is a model call that ended well but records no tokens or
// cost, so that totals are too low.
func (s Span) LacksUsage() bool {
	if !s.IsCall() || s.Usage().Tokens() != 0 || s.Cost() != 0 {
		return false
	}
	if source := s.PriceSource(); source == UnpricedUnit || source == PriceResponseCache {
		return false // it needs no tokens
	}
	return !s.Running() && !s.Failed() && s.Finish() != record.FinishFiltered
}
