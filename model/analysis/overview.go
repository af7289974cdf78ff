package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Overview is what is wrong across many traces of one snapshot.
type Overview struct {
	Totals   model.Totals
	Troubled int         // traces with a finding
	Patterns []Pattern   // most important first, then most common
	Worst    []*Analysis // every trace: the gravest finding first, then the costliest
}

// Pattern is one finding as it recurs: of one kind, at one step, for one reason.
type Pattern struct {
	Example          Finding // from the worst trace that has it
	Findings, Traces int
	latest           *Analysis
}

// Survey ranks traces and groups their findings.
func Survey(all []*Analysis) Overview {
	o := Overview{Worst: slices.Clone(all)}
	slices.SortStableFunc(o.Worst, func(x, y *Analysis) int {
		a, b := x.trace.Totals(), y.trace.Totals()
		return cmp.Or(cmp.Compare(x.severity(), y.severity()), cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tokens(), a.Tokens()))
	})
	type likeness struct {
		severity     int
		name         string
		tool, reason model.Symbol
	}
	known := map[likeness]int{}
	for _, a := range o.Worst {
		o.Totals.Add(new(a.trace.Totals()))
		o.Troubled += min(len(a.findings), 1)
		for _, f := range a.findings {
			key := likeness{severity: f.Severity(), name: f.Span.Name(), tool: f.Span.Labels().Tool}
			if f.Kind == Error {
				key.reason = f.Span.Labels().ErrorType
			}
			i, ok := known[key]
			if !ok {
				i, known[key] = len(o.Patterns), len(o.Patterns)
				o.Patterns = append(o.Patterns, Pattern{Example: f})
			}
			p := &o.Patterns[i]
			if p.Findings++; p.latest != a {
				p.Traces, p.latest = p.Traces+1, a
			}
		}
	}
	slices.SortStableFunc(o.Patterns, func(x, y Pattern) int {
		return cmp.Or(cmp.Compare(x.Example.Severity(), y.Example.Severity()), cmp.Compare(y.Findings, x.Findings))
	})
	return o
}

func (a *Analysis) severity() int {
	if len(a.findings) == 0 {
		return math.MaxInt
	}
	return a.findings[0].Severity()
}
