package live

import (
	"cmp"
	"context"
	"math/bits"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// alertingLosses is how many calls in a row must lose the cache for an alert.
const alertingLosses = 3

// lossDetector alerts once on each run of calls that lose the cache. Replaying a context takes
// time, so it does that only for a caller whose latest calls all paid for much of their input.
type lossDetector map[lossKey]possibleLosses

// lossKey is an agent of a session, or else of a trace.
type lossKey struct{ within, agent record.Symbol }

// possibleLosses is the latest calls of one caller that may all have lost the cache.
type possibleLosses struct {
	calls      uint
	hasAlerted bool
}

func lossKeyOf(call model.Span) lossKey {
	scope := call.Scope()
	return lossKey{within: cmp.Or(scope.Session, call.Trace().IDSymbol()), agent: scope.Agent}
}

// observe takes in the calls whose tokens are new, and returns the alerts that they raise.
func (d lossDetector) observe(ctx context.Context, changes []Change) (alerts []Alert) {
	due := map[model.Handle]bool{}
	var traces []model.Trace
	seen := map[model.TraceKey]bool{}
	for _, change := range changes {
		if !change.firstTokens || !d.isWorthReplaying(change.Span) {
			continue
		}
		due[change.Span.Handle()] = true
		if trace := change.Span.Trace(); !seen[trace.Key()] {
			seen[trace.Key()] = true
			traces = append(traces, trace)
		}
	}
	if len(traces) == 0 {
		return nil
	}
	bill, _ := contexts.Read(ctx, conversation.WithSessions(traces)) // messages that can no longer be read only hide the cause
	for _, c := range bill.Contexts {
		inARow := 0
		for _, call := range c.Series {
			inARow++
			if call.Loss == nil {
				inARow = 0
			}
			key := lossKeyOf(call.Span)
			if inARow >= alertingLosses && due[call.Span.Handle()] && !d[key].hasAlerted {
				d[key] = possibleLosses{calls: d[key].calls, hasAlerted: true}
				alerts = append(alerts, Alert{Kind: CacheLosses, Span: call.Span, Count: int64(inARow), Loss: call.Loss})
			}
		}
	}
	return alerts
}

// isWorthReplaying counts a call, and reports whether to replay its context now. A long run of
// possible losses that were none is tried again only each time it doubles.
func (d lossDetector) isWorthReplaying(call model.Span) bool {
	const alwaysTried = 8
	if !contexts.MayHaveLostCache(call) {
		if len(d) > 0 && call.Usage().CacheRead > 0 {
			delete(d, lossKeyOf(call))
		}
		return false
	}
	if len(d) > mostCallers {
		clear(d)
	}
	key := lossKeyOf(call)
	s := d[key]
	s.calls++
	d[key] = s
	isDue := s.calls <= alwaysTried || bits.OnesCount(s.calls) == 1
	return !s.hasAlerted && s.calls >= alertingLosses && isDue
}
