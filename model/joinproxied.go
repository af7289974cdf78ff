package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// joinProxiedCalls counts the spans of an instrumented program at the calls that the proxy saw.
func (s *Store) joinProxiedCalls() {
	if len(s.proxiedTraces) == 0 {
		return
	}
	spans := s.spansNearProxiedCalls()
	if len(spans) == 0 {
		return
	}
	var seen []count.CallReport
	for key := range s.proxiedTraces {
		seen = s.appendCallReports(seen, key)
	}
	calls := count.NewProxiedCalls(seen)
	s.responses.catchUp()
	for i := range spans {
		h := Handle(spans[i].Handle)
		if at := calls.CountedAt(&spans[i]); at != 0 && !s.countsProxiedCall(h) {
			s.setJoin(h, Handle(at), 0)
		}
	}
}

// countsProxiedCall reports whether a proxied call is counted at a span already, by its response id.
func (s *Store) countsProxiedCall(h Handle) bool {
	return slices.ContainsFunc(s.responses.several[s.rareOf(s.entry(h)).call], func(other Handle) bool {
		e := s.entry(other)
		return s.rareOf(e).countedAt == h && s.flags(e).Has(record.Proxied)
	})
}

// spansNearProxiedCalls returns the calls of the other traces that have changed, or that
// may overlap a proxied trace that has. Either report of a call can come first.
func (s *Store) spansNearProxiedCalls() (spans []count.CallReport) {
	var since int64
	for _, key := range s.changed {
		if members := s.trace(key).members; s.proxiedTraces[key] && len(members) > 0 {
			first := s.entry(slices.Min(members))
			since = count.Earliest(since, first.interval(s.flags(first)).Start)
		}
	}
	for key := TraceKey(1); key < s.traces.Len(); key++ {
		isLinked := int(key) < len(s.trees) && s.trees[key] != nil
		mayOverlap := since != 0 && isLinked && s.trees[key].bounds.End >= since
		if (mayOverlap || s.trace(key).changed) && !s.proxiedTraces[key] {
			spans = s.appendCallReports(spans, key)
		}
	}
	return spans
}

// appendCallReports appends the finished spans of a trace that claim a call, and are not counted elsewhere.
func (s *Store) appendCallReports(reports []count.CallReport, key TraceKey) []count.CallReport {
	for _, h := range s.trace(key).members {
		e := s.entry(h)
		labels := s.labels.At(e.labels)
		times := e.interval(labels.Flags)
		claimsCall := labels.Kind.IsCall() || e.usage.Tokens() > 0
		isJoined := s.rareOf(e).countedAt != 0 || labels.Flags.Has(record.CountedElsewhere|record.LedgerRow)
		if claimsCall && !isJoined && times.Start != 0 && times.End != 0 {
			reports = append(reports, count.CallReport{
				Handle: count.Handle(h), Model: s.symbols.Text(labels.Model),
				Usage: e.usage, Time: times, Failed: labels.Flags.Has(record.Failed),
			})
		}
	}
	return reports
}
