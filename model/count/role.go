package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a span claims to be a model call if it has tokens or says that it is one.
//
// Plain logs give counts with no kind, and a call that failed, or was streamed without its
// usage, has a kind with no counts. Most trees need no other rule. Where claims may repeat
// each other, SettleTree (order.go) decides among them.

// Role says how a span is counted.
type Role uint8

// The roles.
const (
	Step      Role = iota // no model call
	Call                  // a model call
	OuterCall             // a model call, counted in place of one below it whose finish reason stands
	Wrapper               // repeats the calls below it or beside it
	Repeat                // its call is counted at another span
	InnerCall             // a Repeat whose finish reason stands
)

// Span is what a span says about itself.
type Span struct {
	*record.Labels
	Usage            *record.Usage
	CountedElsewhere bool // by a join
}

// OwnRole is the role of a span if no other span of its tree bears on it.
func (s Span) OwnRole() Role {
	switch {
	case s.CountedElsewhere:
		return Repeat
	case s.claimsCall():
		return Call
	}
	return Step
}

// MayRepeatOthers reports whether SettleTree could change the role of a span, given whether
// it has children and whether it is the last of its tree.
func (s Span) MayRepeatOthers(hasChildren, isLast bool) bool {
	if hasChildren && s.hasSomethingToRepeat() {
		return true
	}
	return s.hasTokens() && (!s.saysItIsACall() || isLast && s.isPlainStep())
}

func (s Span) hasTokens() bool            { return s.Usage.Input != 0 || s.Usage.Output != 0 }
func (s Span) claimsCall() bool           { return s.hasTokens() || s.Kind.IsCall() }
func (s Span) hasSomethingToRepeat() bool { return s.claimsCall() || s.Finish != record.FinishNone }

// saysItIsACall goes by the span's kind, or by its model if it has no kind.
func (s Span) saysItIsACall() bool {
	return s.Kind.IsCall() || s.Kind == record.KindNone && s.Model != 0
}

// isPlainStep reports whether the span came with neither an id nor a kind.
func (s Span) isPlainStep() bool {
	return s.Kind == record.KindNone && s.Flags.Has(record.Anonymous)
}
