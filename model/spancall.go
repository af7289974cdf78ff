package model

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// This file has what a span adds to the totals: whether it is a call, its tokens and its cost.

// IsCall reports whether the span is counted as a model call.
func (s Span) IsCall() bool { return s.node().marks.has(markCall) }

// IsWrapper reports whether the span only repeats the calls below it.
func (s Span) IsWrapper() bool { return s.node().marks.has(markWrapper) }

// IsRepeat reports whether the span's call is counted at another span.
func (s Span) IsRepeat() bool { return s.node().marks.has(markRepeat) }

// FilledBy lists the rows and other reports that were merged into the span's call.
func (s Span) FilledBy() []Handle {
	if !s.node().marks.has(markFilled) {
		return nil
	}
	return s.tree.fillAt(s.position).from
}

// Inferred reports whether a row of a token CSV was matched to the span.
func (s Span) Inferred() bool {
	return slices.ContainsFunc(s.FilledBy(), func(h Handle) bool {
		return s.snapshot.flags(s.snapshot.entries.At(h)).Has(record.LedgerRow)
	})
}

// Usage is the tokens counted at this span: none unless it is a call.
func (s Span) Usage() record.Usage {
	if !s.IsCall() {
		return record.Usage{}
	}
	return s.entry().usage
}

// HasCacheCount reports whether the span's call says how many tokens it read from a cache or
// wrote to one, even if that is none. Without it, a CacheRead of zero only means "unknown".
func (s Span) HasCacheCount() bool {
	usage := s.Usage()
	return usage.CacheRead != 0 || usage.CacheWrite != 0 || s.IsCall() && s.Labels().Flags.Has(record.NoCacheRead)
}

// Finish is why the model stopped. A wrapper or a repeat has none.
func (s Span) Finish() record.Finish {
	if !s.node().marks.has(markFinishes) {
		return record.FinishNone
	}
	return s.Labels().Finish
}

// FinishWord is the provider's own word for Finish.
func (s Span) FinishWord() string {
	if s.Finish() == record.FinishNone {
		return ""
	}
	return cmp.Or(s.snapshot.Text(s.Labels().FinishWord), s.Finish().String())
}

// Measures are the counts, lengths of time and billing facts that only some spans have.
func (s Span) Measures() record.Measures { return s.snapshot.measuresAt(s.tree, s.position, s.entry()) }

// Cost is what this span alone cost, in dollars. It is 0 when Unpriced.
func (s Span) Cost() float64 { return s.node().cost }

// Unpriced reports whether the span spent tokens at an unknown price.
func (s Span) Unpriced() bool { return s.node().marks.has(markUnpriced) }

// PriceSource says where a call's Cost came from.
func (s Span) PriceSource() PriceSource { return s.node().price }

// Route is where the call went, as its price was looked up.
func (s Span) Route() Route {
	return routeOf(s.Labels(), s.StoredMeasures().Known, s.snapshot.symbols)
}

// Charge is what the call's cost depends on, to price it by another Tariff.
func (s Span) Charge() (charge Charge) {
	s.snapshot.readCharge(&charge, s.tree, s.position, s.entry(), s.Labels(), s.StoredMeasures().Known)
	return charge
}

// Working shows how a call's Cost was reached.
func (s Span) Working() Working {
	return s.snapshot.tariffs.get(s.Route()).Explain(s.Charge())
}

// Rates are what the call pays for each kind of token, with its model's context window.
func (s Span) Rates() Rates { return s.snapshot.tariffs.get(s.Route()).Rates(s.Charge()) }

// ContextWindow is the most tokens that the call's context could hold, or 0 if that is unknown.
// What the program recorded comes before the model's own limit, since it may use less.
func (s Span) ContextWindow() uint32 {
	if recorded := s.Measures()[field.ContextWindow]; recorded != 0 {
		return recorded.Count()
	}
	return s.Rates().ContextWindow
}

// Totals sums the span and all below it, in constant time. Traces is 0.
func (s Span) Totals() (sum Totals) {
	if s.tree.hasSubtotal(s.position) {
		return s.tree.subtotalAt(s.position).totals
	}
	for position := s.position; position < s.node().end; position++ {
		s.snapshot.addSpan(&sum, s.tree, position)
	}
	return sum
}

// Own is the totals of the span alone, without those below it.
func (s Span) Own() (own Totals) {
	own.AddSpan(s)
	return own
}
