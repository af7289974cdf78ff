package live

import (
	"context"
	"iter"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
)

// A trace of more than largeTrace spans is searched again only once it has grown by one
// part in regrowthDivisor. That keeps the work in proportion to the new spans.
const (
	largeTrace      = 5000
	regrowthDivisor = 20
)

// loopDetector alerts once on each loop of tool calls that the analysis finds.
type loopDetector struct {
	endOfHistory model.Handle           // the newest span that was there before watching began
	alerted      map[model.Handle]bool  // by the first span of the loop
	searchedSize map[model.TraceKey]int // of each large trace, when it was last searched
}

func newLoopDetector() *loopDetector {
	return &loopDetector{alerted: map[model.Handle]bool{}, searchedSize: map[model.TraceKey]int{}}
}

// observe returns an alert for each new loop in the traces that changed.
func (d *loopDetector) observe(ctx context.Context, changed iter.Seq[model.Trace]) []Alert {
	traces := d.dueForSearch(changed)
	set, _ := analysis.NewSet(ctx, traces) // inputs that can no longer be read show no loop
	var alerts []Alert
	for i := range traces {
		if !set.HasLoop(i) {
			continue
		}
		analysed := set.Analyse(i)
		for _, finding := range analysed.Findings() {
			first := finding.Span
			if finding.Kind == analysis.Loop && !d.alerted[first.Handle()] && d.hasNewRepeat(analysed, first) {
				d.alerted[first.Handle()] = true
				alerts = append(alerts, Alert{Kind: Loop, Span: first, Count: int64(finding.Repeats)})
			}
		}
	}
	return alerts
}

// dueForSearch picks the traces to search now, and records the sizes of the large ones.
func (d *loopDetector) dueForSearch(changed iter.Seq[model.Trace]) []model.Trace {
	var traces []model.Trace
	for trace := range changed {
		size := d.searchedSize[trace.Key()]
		if hasOnlyCalls(trace) || trace.Len() < size+size/regrowthDivisor {
			continue
		}
		traces = append(traces, trace)
		if trace.Len() > largeTrace {
			d.searchedSize[trace.Key()] = trace.Len()
		}
	}
	return traces
}

// hasNewRepeat reports whether the loop that began at first has a call that is not history.
func (d *loopDetector) hasNewRepeat(analysed *analysis.Analysis, first model.Span) bool {
	for span := range analysed.Trace().Spans() {
		isNewRepeat := analysed.IsRepeat(span) && span.Handle() > d.endOfHistory
		if isNewRepeat && span.Name() == first.Name() && span.Agent() == first.Agent() {
			return true
		}
	}
	return false
}
