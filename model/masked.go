package model

import (
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Output that is passed on is made from a masked snapshot. Every name, id and model that
// such a snapshot gives has been through its mask, so no command has to remember that.
// Symbols, positions, totals and details are the same as without it.

// Masked returns the snapshot as it may be passed on. A nil mask hides nothing.
func (s *Snapshot) Masked(mask *record.Mask) *Snapshot {
	if s == nil || s.mask == mask {
		return s
	}
	if mask == nil {
		return s.unmasked
	}
	masked := *s
	masked.mask = mask
	masked.unmasked = s.Masked(nil)
	return &masked
}

// Masked returns the trace in the masked form of its snapshot.
func (t Trace) Masked(mask *record.Mask) Trace { return Trace{t.snapshot.Masked(mask), t.tree} }

// Unmasked returns the span with its names as they were recorded, to test them against
// what the user typed.
func (s Span) Unmasked() Span { return Span{s.snapshot.Masked(nil), s.tree, s.position} }

// Label returns the text of a symbol that has a meaning. It differs from Text where the
// user let that meaning through the mask.
func (s *Snapshot) Label(meaning field.Meaning, symbol record.Symbol) string {
	return s.mask.Symbol(s.symbols, meaning, symbol)
}
