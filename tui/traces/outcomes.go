package traces

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// tracesRemembered bounds the outcomes and the questions that are kept.
const tracesRemembered = 2000

// outcome is what the analysis of a trace adds to its row.
type outcome struct {
	trace       model.Trace // the version that was analysed
	verdict     termtext.Badge
	hasProblems bool
	badges      []termtext.Badge
	scores      []termtext.Badge
}

// hasOutcome reports whether this version of a trace has been analysed.
func (v *View) hasOutcome(trace model.Trace) bool { return v.outcomes[trace.Key()].trace.Same(trace) }

// analyseRowsOnScreen starts on the traces on screen that have no outcome yet.
func (v *View) analyseRowsOnScreen() {
	// Tree may have done the work for the trace under the cursor.
	if shared := v.env.Analysed; shared != nil && !shared.NeedsDetails() && shared.Trace().Same(v.current().Trace) {
		v.addOutcome(shared)
	}
	traces := slices.DeleteFunc(v.tracesOnScreen(), v.hasOutcome)
	if len(traces) == 0 || v.analysing.Busy() {
		return
	}
	v.analysing.Start(v.env, func(ctx context.Context) []*analysis.Analysis {
		analyses, _ := analysis.AnalyseAll(ctx, traces) // the detail pane reports what cannot be read
		return analyses
	}, v.receiveAnalyses)
}

func (v *View) receiveAnalyses(analyses []*analysis.Analysis) {
	if len(v.outcomes) > tracesRemembered {
		clear(v.outcomes)
	}
	for _, a := range analyses {
		v.addOutcome(a)
		if a.Trace().Key() == v.env.Trace {
			v.env.Analysed = a
		}
	}
	if v.env.Open == v {
		v.sync()
	}
}

func (v *View) addOutcome(a *analysis.Analysis) {
	trace := a.Trace()
	if v.hasOutcome(trace) {
		return
	}
	v.outcomes[trace.Key()] = outcome{
		trace:       trace,
		verdict:     wording.Verdict(a, v.env.Watch()),
		hasProblems: a.Problems() > 0,
		badges:      wording.FindingBadges(a),
		scores:      wording.TraceScoreBadges(trace),
	}
}
