package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// Overview is what is wrong across many traces of one snapshot.
type Overview struct {
	Totals   model.Totals
	Troubled int       // traces with a finding
	Patterns []Pattern // most important first, then most common
	Worst    []int     // the index of every trace: the gravest finding first, then the costliest
}

// Pattern is one finding as it recurs: of one kind, at one step, for one reason.
type Pattern struct {
	Example          Finding // from the worst trace that has it
	Findings, Traces int
	lastTrace        model.TraceKey // the last that was counted in Traces
}

// Survey ranks traces and groups their findings.
func Survey(set Set) Overview {
	findings := make([][]Finding, len(set.Traces))
	parallel.Each(len(findings), func(i int) { findings[i] = set.findings(i) })
	o := Overview{Worst: worstFirst(set.Traces, findings)}
	type patternKey struct {
		severity     int
		name, score  string
		tool, reason record.Symbol
	}
	known := map[patternKey]int{}
	for _, index := range o.Worst {
		trace := set.Traces[index]
		o.Totals.Add(new(trace.Totals()))
		o.Troubled += min(len(findings[index]), 1)
		for _, f := range findings[index] {
			key := patternKey{severity: f.Severity(), name: f.Span.Name(), tool: f.Span.Labels().Tool}
			if f.Kind == Error {
				key.reason = f.Span.Labels().ErrorType
			}
			if f.Kind == FailedScore {
				key.score = f.Score().Key() + " " + f.Score().Record().Label
			}
			if f.Kind == FailedScore && f.Score().OfTrace() {
				key.name = ""
			}
			i, ok := known[key]
			if !ok {
				i = len(o.Patterns)
				known[key] = i
				o.Patterns = append(o.Patterns, Pattern{Example: f})
			}
			p := &o.Patterns[i]
			p.Findings++
			if p.lastTrace != trace.Key() {
				p.Traces++
				p.lastTrace = trace.Key()
			}
		}
	}
	slices.SortStableFunc(o.Patterns, func(x, y Pattern) int {
		return cmp.Or(cmp.Compare(x.Example.Severity(), y.Example.Severity()), cmp.Compare(y.Findings, x.Findings))
	})
	return o
}

func worstFirst(traces []model.Trace, findings [][]Finding) []int {
	type rank struct {
		severity, index int
		cost            float64
		tokens          int64
	}
	ranks := make([]rank, len(traces))
	for i, trace := range traces {
		ranks[i] = rank{math.MaxInt, i, trace.Totals().Cost, trace.Totals().Tokens()}
		if len(findings[i]) > 0 {
			ranks[i].severity = findings[i][0].Severity()
		}
	}
	slices.SortFunc(ranks, func(x, y rank) int {
		return cmp.Or(cmp.Compare(x.severity, y.severity), cmp.Compare(y.cost, x.cost), cmp.Compare(y.tokens, x.tokens), x.index-y.index)
	})
	order := make([]int, len(ranks))
	for i, r := range ranks {
		order[i] = r.index
	}
	return order
}

// CostliestSession returns the turns of the costliest session that has several, or nil.
func CostliestSession(traces []model.Trace) []model.Trace {
	sessions := slices.DeleteFunc(conversation.Group(traces), func(turns []model.Trace) bool { return len(turns) == 1 })
	if len(sessions) == 0 {
		return nil
	}
	return slices.MaxFunc(sessions, func(x, y []model.Trace) int {
		return cmp.Compare(Weight(model.TotalsOf(x)), Weight(model.TotalsOf(y)))
	})
}
