package model

import "github.com/tracewalk/tracewalk/model/record"

// Totals are the sums over some spans, with each model call counted once.
type Totals struct {
	Input, Output         int64
	CacheRead, CacheWrite int64
	Reasoning             int64
	Cost                  float64 // dollars; a floor when Unpriced is not zero

	Traces, Spans, Calls        int32
	Unpriced, Local             int32 // calls
	Errors, Truncated, Filtered int32
}

// Tokens is input plus output.
func (t Totals) Tokens() int64 { return t.Input + t.Output }

// NewInput is the input that was neither read from nor written to a cache.
func (t Totals) NewInput() int64 { return max(t.Input-t.CacheRead-t.CacheWrite, 0) }

// Problems counts the errors, and the answers that were cut off or filtered.
func (t Totals) Problems() int32 { return t.Errors + t.Truncated + t.Filtered }

// Add adds other to t.
func (t *Totals) Add(other *Totals) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
	t.Reasoning += other.Reasoning
	t.Cost += other.Cost
	t.Traces += other.Traces
	t.Spans += other.Spans
	t.Calls += other.Calls
	t.Unpriced += other.Unpriced
	t.Local += other.Local
	t.Errors += other.Errors
	t.Truncated += other.Truncated
	t.Filtered += other.Filtered
}

// AddSpan adds one span, without its descendants, to t. It leaves Traces alone.
func (t *Totals) AddSpan(s Span) { s.snapshot.addSpan(t, s.tree, s.position) }

// addSpan adds the span at a position to sum. A stand-in adds nothing.
func (v *view) addSpan(sum *Totals, t *tree, position int32) {
	n := &t.nodes[position]
	if !n.handle.isStored() {
		return
	}
	e := v.entryAt(t, position)
	labels := v.labels.At(e.labels)
	sum.Spans += oneIf(!labels.Flags.Has(record.Synthetic))
	sum.Errors += oneIf(n.failed(labels))
	if n.marks.has(markFinishes) {
		sum.Truncated += oneIf(labels.Finish == record.FinishLength)
		sum.Filtered += oneIf(labels.Finish == record.FinishFiltered)
	}
	if !n.marks.has(markCall) {
		return
	}
	sum.Calls++
	sum.Input += int64(e.usage.Input)
	sum.Output += int64(e.usage.Output)
	sum.CacheRead += int64(e.usage.CacheRead)
	sum.CacheWrite += int64(e.usage.CacheWrite)
	sum.Reasoning += int64(e.usage.Reasoning)
	sum.Cost += n.cost
	sum.Unpriced += oneIf(n.marks.has(markUnpriced))
	sum.Local += oneIf(n.price == PriceLocal)
}

func oneIf(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}

// TotalsOf adds up the totals of some traces.
func TotalsOf(traces []Trace) (totals Totals) {
	for _, trace := range traces {
		totals.Add(new(trace.Totals()))
	}
	return totals
}

// without returns t less a part of it.
func (t Totals) without(part Totals) Totals {
	return Totals{
		Input: t.Input - part.Input, Output: t.Output - part.Output,
		CacheRead: t.CacheRead - part.CacheRead, CacheWrite: t.CacheWrite - part.CacheWrite,
		Reasoning: t.Reasoning - part.Reasoning, Cost: t.Cost - part.Cost,
		Traces: t.Traces - part.Traces, Spans: t.Spans - part.Spans, Calls: t.Calls - part.Calls,
		Unpriced: t.Unpriced - part.Unpriced, Local: t.Local - part.Local,
		Errors: t.Errors - part.Errors, Truncated: t.Truncated - part.Truncated, Filtered: t.Filtered - part.Filtered,
	}
}
