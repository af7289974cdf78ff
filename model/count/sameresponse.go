package count

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: records with the same response id are one call, if their counts agree and their times overlap.
//
// A gateway such as LiteLLM and the application behind it each report the call, in one trace
// or two. A callback handler that is registered twice makes two spans of it. Claude Code
// copies earlier replies into the log of a resumed session, and reports each again in its
// telemetry. But the id alone proves nothing: Ollama has only 999 of them, and a stub server
// sends the same one every time.

// MaxClaims is the most records that can share a response id. With more, it is taken for a
// constant, and each of them is a call.
const MaxClaims = 256

// longestCall is how far apart the start and the end of one call may be.
const longestCall = int64(10 * time.Minute)

// Claim is a record that gives a response id.
type Claim struct {
	record.Labels
	Handle    Handle
	Trace     TraceKey
	ModelName string
	Usage     record.Usage
	Time      Interval
	// CountedAt is the answer: the claim at which this call is counted, or zero for this one.
	CountedAt Handle
}

// SettleClaims sets CountedAt in the claims to one response id. It reorders them. areNested
// reports whether one of two spans of a trace is below the other.
func SettleClaims(claims []Claim, areNested func(a, b Handle) bool) {
	if len(claims) > MaxClaims {
		return
	}
	slices.SortFunc(claims, compareClaims)
	for i := range claims {
		claim := &claims[i]
		for j := range claims[:i] {
			better := &claims[j]
			if better.CountedAt == 0 && repeatsCall(claim, better, areNested) {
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
		cmp.Compare(a.Time.End, b.Time.End),
		cmp.Compare(b.ModelName, a.ModelName), // so that the order of arrival changes no price
		cmp.Compare(a.Handle, b.Handle),       // the first to arrive
	)
}

func repeatsCall(claim, counted *Claim, areNested func(a, b Handle) bool) bool {
	isOneTrace := claim.Trace == counted.Trace
	isLog := claim.Flags.Has(record.SecondReport)
	switch {
	case (claim.Flags & counted.Flags).Has(record.Proxied):
		return false // the proxy saw two requests
	case !equalOrUnknown(claim.Usage.Input, counted.Usage.Input):
		return false
	case claim.Flags.Has(record.KeyedByCounts):
		isLogOfSpan := isLog && !counted.Flags.Has(record.SecondReport)
		return isLogOfSpan && (isOneTrace || mayOverlap(Interval{claim.Time.End, claim.Time.End}, counted.Time, clockTolerance))
	case isLog:
		return true // a log may be written at any later time
	case (claim.Flags | counted.Flags).Has(record.Archived) && !isOneTrace:
		return true // as History would say, had the log that the archive stands for been there to read
	case outputsDiffer(claim, counted):
		return false
	case isOneTrace:
		// Nesting tells a wrapper from its call. Calls to a stub follow each other closely.
		return mayOverlap(claim.Time, counted.Time, 0) && !areNested(claim.Handle, counted.Handle)
	}
	return mayOverlap(claim.Time, counted.Time, clockTolerance)
}

// outputsDiffer allows for a report that was made before the reply had finished.
func outputsDiffer(claim, fuller *Claim) bool {
	isPartial := claim.Finish == record.FinishNone && (fuller.Finish != record.FinishNone || !claim.Time.isComplete())
	return !isPartial && !sumOf(&claim.Usage).outputAgreesWith(sumOf(&fuller.Usage))
}

// mayOverlap reports whether two calls can have been under way at once, by clocks that may
// differ by some slack. A lone time may be that of either end of its call.
func mayOverlap(a, b Interval, slack int64) bool {
	switch {
	case a.Time() == 0 || b.Time() == 0:
		return true
	case !a.isComplete() || !b.isComplete():
		slack = longestCall
	case a == b:
		return true
	}
	a = a.Bounds()
	b = b.Bounds()
	return a.Start < b.End+slack && b.Start < a.End+slack
}
