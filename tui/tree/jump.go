package tree

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/tui/keys"
)

// place is where a jump began.
type place struct {
	trace model.TraceKey
	span  model.Handle
}

// jumpKey handles the keys that backspace undoes. Repeated says that the same key has
// just found nothing more in this trace.
func (v *View) jumpKey(msg tea.KeyPressMsg, repeated bool) bool {
	switch {
	case key.Matches(msg, keys.NextProblem, keys.PreviousProblem):
		v.jumpToProblem(msg, repeated)
	case key.Matches(msg, keys.NextMatch, keys.PreviousMatch):
		v.jumpToMatch(key.Matches(msg, keys.NextMatch))
	case key.Matches(msg, keys.NextTrace, keys.PreviousTrace):
		v.jumpToTrace(key.Matches(msg, keys.NextTrace), "trace", anyTrace, nil)
	case key.Matches(msg, keys.StepBefore):
		if before, ok := v.stepBefore(); ok {
			v.jump(before)
		} else {
			v.env.Say("Nothing came before this step.")
		}
	case key.Matches(msg, keys.Parent):
		if parent := v.shown.parent(v.shown.current()); parent != none {
			v.jump(v.shown.span(parent))
		} else {
			v.env.Say("This is the root.")
		}
	case key.Matches(msg, keys.Root):
		v.jumpToRoot()
	case key.Matches(msg, keys.Costliest):
		v.jumpToCostliest()
	case key.Matches(msg, keys.JumpBack):
		v.jumpBack()
	default:
		return false
	}
	return true
}

func (v *View) stepBefore() (model.Span, bool) {
	shown := v.shown
	if shown.stepsOnly {
		return shown.analysis.KeptBefore(shown.currentSpan(), shown.steps)
	}
	return shown.analysis.StepBefore(shown.currentSpan())
}

func (v *View) here() place { return place{v.shown.key(), v.shown.currentSpan().Handle()} }

// jump moves the cursor to a span of this trace, even one that is not drawn, or
// is of an earlier version of the trace.
func (v *View) jump(span model.Span) {
	v.jumps.Remember(v.here())
	v.shown.pathStart = none
	if span.Trace().Same(v.shown.trace) && v.shown.nodeAt[span.Position()] != none {
		v.shown.goTo(v.shown.nodeAt[span.Position()])
		return
	}
	v.open(request{findTrace: traceByKey(v.shown.key()), findSpan: spanByHandle(span.Handle())})
}

func (v *View) jumpBack() {
	last, ok := v.jumps.Back(v.env)
	if !ok {
		return
	}
	v.shown.pathStart = none
	v.open(request{findTrace: traceByKey(last.trace), findSpan: spanByHandle(last.span)})
}

// jumpToRoot also highlights the path that leads there.
func (v *View) jumpToRoot() {
	from := v.shown.current()
	root := analysis.RootOf(v.shown.currentSpan())
	if v.shown.nodeAt[root.Position()] == from {
		v.env.Say("This is the root.")
		return
	}
	v.jump(root)
	v.shown.pathStart = from
}

// jumpToProblem stops at the trace's last problem, and goes on to another trace if the key is repeated.
func (v *View) jumpToProblem(msg tea.KeyPressMsg, repeated bool) {
	analysed := v.shown.analysis
	forward := key.Matches(msg, keys.NextProblem)
	adjacentProblem := analysed.NextProblem
	if !forward {
		adjacentProblem = analysed.PreviousProblem
	}
	span, ok := adjacentProblem(v.shown.currentSpan())
	switch {
	case ok:
		v.jump(span)
	case !repeated:
		v.sayNoMoreProblems(msg.String(), forward)
	case forward:
		v.jumpToTrace(forward, "trace with a problem", analysis.FirstTroubled, firstProblem)
	default:
		v.jumpToTrace(forward, "trace with a problem", analysis.FirstTroubled, lastProblem)
	}
}

func (v *View) sayNoMoreProblems(pressed string, forward bool) {
	message := "That was the last problem in this trace."
	onward := " again goes to the next trace."
	if !forward {
		message = "That was the first problem in this trace."
		onward = " again goes to the previous trace."
	}
	if v.shown.analysis.Problems() == 0 {
		message = "There is no finding in this trace."
	}
	if v.env.Snapshot.Len() > 1 {
		v.exhaustedKey = pressed
		message += " " + pressed + onward
	}
	v.env.Say(message)
}

// jumpToMatch goes to the next or the previous match, in this trace or else in another.
func (v *View) jumpToMatch(forward bool) {
	filter := v.env.Filter
	match, ok := v.shown.adjacentMatch(v.shown.current(), forward)
	switch {
	case filter == nil:
		v.env.Say("There is no filter. / starts one.")
	case v.search != nil:
		v.env.Say("Still searching. esc cancels.")
	case ok:
		v.jump(v.shown.span(match))
	case forward:
		v.jumpToTrace(forward, "match", filter.FirstMatching, firstMatch)
	default:
		v.jumpToTrace(forward, "match", filter.FirstMatching, lastMatch)
	}
}

// jumpToTrace goes to the nearest later or earlier trace that search wants. If there is
// none, it says so, calling it what.
func (v *View) jumpToTrace(later bool, what string, search traceSearch, findSpan spanFinder) {
	from := v.here()
	direction := "later"
	if !later {
		direction = "earlier"
	}
	v.open(request{
		findTrace: nearestTrace(from.trace, later, search),
		findSpan:  findSpan,
		whenShown: func() { v.jumps.Remember(from) },
		notFound:  "There is no " + direction + " " + what + ".",
	})
}
