package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a span claims to be a model call if it has tokens or says that it is one.
//
// Plain logs give counts with no kind, and a call that failed, or was streamed without its
// usage, has a kind with no counts. The rules in wrapper.go and innercall.go then decide
// among nested claims.

// Role says how a span is counted.
type Role uint8

// The roles.
const (
	Step      Role = iota // no model call
	Call                  // a model call
	OuterCall             // a model call, counted in place of one below it
	Wrapper               // repeats the calls below it
	Repeat                // its call is counted at another span
)

// Span is what the role of a span depends on, apart from what lies below it.
type Span struct {
	*record.Labels
	Usage            *record.Usage
	CountedElsewhere bool
}

func (s Span) hasTokens() bool  { return s.Usage.Input != 0 || s.Usage.Output != 0 }
func (s Span) claimsCall() bool { return s.hasTokens() || s.Kind.IsCall() }

// Below says what claims some spans and their descendants make. The zero value is none.
type Below struct{ anywhere, outsideTools evidence }

// evidence is the strongest claim among some spans.
type evidence uint8

const (
	noCall evidence = iota
	callWithoutTokens
	callWithTokens
)

// With returns what a span's parent has below it on account of that span, given what lies
// below the span itself.
func (b Below) With(span Span) Below {
	switch {
	case span.hasTokens():
		b = Below{callWithTokens, callWithTokens}
	case span.claimsCall():
		b = b.Plus(Below{callWithoutTokens, callWithoutTokens})
	}
	if span.Kind == record.KindTool {
		b.outsideTools = noCall
	}
	return b
}

// Plus returns the claims of two siblings together.
func (b Below) Plus(other Below) Below {
	return Below{max(b.anywhere, other.anywhere), max(b.outsideTools, other.outsideTools)}
}
