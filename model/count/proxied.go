package count

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: a span of a program is counted at the proxied call that it timed, if the two agree.
//
// Under tracewalk run, an instrumented program reports the calls that the proxy sees too.
// Often they share no response id: OpenInference records none, and Ollama's replies, embeddings
// and errors have none. But they do share a clock. The call is counted at the proxy, which
// read the server's own counts.

// CallReport is a finished span that claims a call.
type CallReport struct {
	Handle Handle
	Model  string
	Usage  record.Usage
	Time   Interval
	Failed bool
}

// ProxiedCalls are the calls that a proxy saw.
type ProxiedCalls struct{ byMiddle []CallReport }

// NewProxiedCalls reorders and keeps calls.
func NewProxiedCalls(calls []CallReport) ProxiedCalls {
	slices.SortFunc(calls, func(a, b CallReport) int { return cmp.Compare(a.middle(), b.middle()) })
	return ProxiedCalls{calls}
}

func (r *CallReport) middle() int64 { return r.Time.Start + (r.Time.End-r.Time.Start)/2 }

// sameMachineTolerance allows for SDKs that read the clock once, to the millisecond, and count on from there.
const sameMachineTolerance = int64(20 * time.Millisecond)

// CountedAt returns the proxied call that a program's span reports, or zero.
func (p ProxiedCalls) CountedAt(span *CallReport) Handle {
	during := p.during(span.Time)
	var best *CallReport
	for i := range during {
		call := &during[i]
		agrees := countsAgree(span, call) || lacksCounts(span, call, len(during) == 1)
		if agrees && (best == nil || distance(span, call) < distance(span, best)) {
			best = call
		}
	}
	if best == nil {
		return 0
	}
	return best.Handle
}

// during returns the calls whose middle lies in an interval.
func (p ProxiedCalls) during(i Interval) []CallReport {
	search := func(at int64) int {
		index, _ := slices.BinarySearchFunc(p.byMiddle, at, func(call CallReport, at int64) int { return cmp.Compare(call.middle(), at) })
		return index
	}
	first := search(i.Start - sameMachineTolerance)
	return p.byMiddle[first:max(first, search(i.End+sameMachineTolerance))]
}

// countsAgree allows for a span whose input leaves out the cache, or whose output the reasoning.
func countsAgree(span, call *CallReport) bool {
	sameInput := span.Usage.Input == call.Usage.Input || span.Usage.Input == call.Usage.NewInput()
	sameOutput := span.Usage.Output == call.Usage.Output || span.Usage.Output == call.Usage.Output-call.Usage.Reasoning
	return span.Usage.Tokens() > 0 && sameInput && sameOutput
}

// lacksCounts reports whether the two agree as far as they can, where one has no counts. A
// span that has counts may be the sum of several calls, so the call must be the only one during it.
func lacksCounts(span, call *CallReport, isOnlyCall bool) bool {
	// A server adds a date to a model's name, and a framework a provider.
	sameModel := strings.Contains(span.Model, call.Model) || strings.Contains(call.Model, span.Model)
	if !sameModel {
		return false
	}
	if span.Usage.Tokens() == 0 {
		return true
	}
	return call.Usage.Tokens() == 0 && !call.Failed && isOnlyCall
}

func distance(a, b *CallReport) time.Duration {
	return time.Duration(a.Time.Start-b.Time.Start).Abs() + time.Duration(a.Time.End-b.Time.End).Abs()
}
