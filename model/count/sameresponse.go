package count

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: records with the same response id are one call, unless their counts or times differ.
//
// A gateway such as LiteLLM and the application behind it each report the call, in a trace
// of their own. Claude Code copies earlier replies into the log of a resumed session, and
// reports each again in its telemetry. But the id alone proves nothing: Ollama has only 999
// of them, and a stub server sends the same one every time.

// MaxClaims is the most records that can share a response id. With more, it is taken for a
// constant, and each of them is a call.
const MaxClaims = 256

// Claim is a record that gives a response id.
type Claim struct {
	Handle Handle
	Trace  TraceKey
	Flags  record.Flags
	Usage  record.Usage
	Time   Interval
	// CountedAt is the answer: the claim at which this call is counted, or zero for this one.
	CountedAt Handle
}

// SettleClaims sets CountedAt in the claims to one response id. It reorders them.
func SettleClaims(claims []Claim) {
	if len(claims) > MaxClaims {
		return
	}
	slices.SortFunc(claims, compareClaims)
	for i := range claims {
		claim := &claims[i]
		for _, better := range claims[:i] {
			if better.CountedAt == 0 && repeatsCall(claim, &better) {
				claim.CountedAt = better.Handle
				break
			}
		}
	}
}

// compareClaims puts first the claim that is the better place to count a call.
func compareClaims(a, b Claim) int {
	return cmp.Or(
		cmp.Compare(a.Flags&record.SecondReport, b.Flags&record.SecondReport),       // a span before a log of it
		cmp.Compare(a.Flags&record.InlinedSubAgent, b.Flags&record.InlinedSubAgent), // a sub-agent's own span before a copy
		cmp.Compare(b.Usage.Tokens(), a.Usage.Tokens()),                             // the fuller count
		cmp.Compare(b.Time.Start, a.Time.Start),                                     // the inner of two nested spans
		cmp.Compare(a.Handle, b.Handle),                                             // the first to arrive
	)
}

func repeatsCall(claim, counted *Claim) bool {
	switch {
	case !equalOrUnknown(claim.Usage.Input, counted.Usage.Input):
		return false
	case claim.Flags.Has(record.SecondReport):
		return true // a log may be written at any later time
	case claim.Trace == counted.Trace:
		return false // within a trace, nesting tells a wrapper from its call
	}
	return mayOverlap(claim.Time, counted.Time)
}

func mayOverlap(a, b Interval) bool {
	if !a.isComplete() || !b.isComplete() {
		return true
	}
	return a.Start <= b.End+clockTolerance && b.Start <= a.End+clockTolerance
}
