package tree

import (
	"github.com/tracewalk/tracewalk/model/analysis"
)

// spanChoice says whether the spans that only pass work on are drawn.
type spanChoice int

const (
	automatic spanChoice = iota // they are, unless a trace is mostly such spans
	asBefore                    // as automatic, but a trace that has been shown stays as it was
	onlySteps                   // they are not
	allSpans                    // they are
)

// hides reports whether to draw only a trace's steps. Earlier is the trace as it was last shown, or nil.
func (c spanChoice) hides(steps *analysis.Steps, earlier *prepared) bool {
	switch {
	case c == onlySteps || c == allSpans:
		return c == onlySteps
	case c == asBefore && earlier != nil:
		return earlier.stepsOnly
	}
	return steps.MostlyHidden()
}

// toggleSteps hides or shows the spans that only pass work on, in this trace and those that are opened after it.
func (v *View) toggleSteps() {
	if !v.shown.stepsOnly && v.shown.steps.Hidden() == 0 {
		v.env.Say("No span of this trace only passes work on.")
		return
	}
	v.choice = onlySteps
	if v.shown.stepsOnly {
		v.choice = allSpans
	}
	v.open(request{findTrace: traceByKey(v.shown.key()), findSpan: nearestDrawn(v.shown.currentSpan().Handle())})
}
