package tree

import (
	"context"
	"fmt"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const jumpsKept = 1000

// jumpKey handles the keys that backspace undoes. Again says that the same key has
// just found nothing more in this trace.
func (v *View) jumpKey(msg tea.KeyPressMsg, again bool) bool {
	p := v.page
	switch span := p.currentSpan(); {
	case key.Matches(msg, keys.NextProblem, keys.PreviousProblem):
		v.toProblem(msg.String(), key.Matches(msg, keys.NextProblem), again)
	case key.Matches(msg, keys.NextMatch, keys.PreviousMatch):
		v.toMatch(key.Matches(msg, keys.NextMatch))
	case key.Matches(msg, keys.NextTrace, keys.PreviousTrace):
		first := func(_ context.Context, traces []model.Trace) int { return min(len(traces), 1) - 1 }
		v.cross(key.Matches(msg, keys.NextTrace), "trace", first, nil)
	case key.Matches(msg, keys.StepBefore):
		before, ok := p.analysis.StepBefore(span)
		v.jumpIf(ok, before, "Nothing came before this step.")
	case key.Matches(msg, keys.Parent):
		parent, ok := span.Parent()
		v.jumpIf(ok, parent, "This is the root.")
	case key.Matches(msg, keys.Root):
		v.toRoot()
	case key.Matches(msg, keys.Costliest):
		v.toCostliest()
	case key.Matches(msg, keys.JumpBack):
		v.jumpBack()
	default:
		return false
	}
	return true
}

func (v *View) jumpIf(ok bool, span model.Span, otherwise string) {
	if !ok {
		v.env.Say(otherwise)
		return
	}
	v.remember(v.here())
	v.page.lit = none
	v.moveTo(span)
}

func (v *View) here() place { return place{v.page.key(), v.page.currentSpan().Handle()} }

func (v *View) remember(from place) {
	v.jumps = view.Remember(v.jumps, from, jumpsKept)
}

// moveTo brings in a span that the filter leaves out.
func (v *View) moveTo(span model.Span) {
	if index := v.page.indexOf[span.Position()]; index != none {
		v.page.goTo(index)
		return
	}
	v.open(request{find: byKey(v.page.key()), aim: spanOf(span.Handle())}, "")
}

func (v *View) jumpBack() {
	if len(v.jumps) == 0 {
		v.env.Say("There is no jump to go back from.")
		return
	}
	to := v.jumps[len(v.jumps)-1]
	v.jumps, v.page.lit = v.jumps[:len(v.jumps)-1], none
	v.open(request{find: byKey(to.trace), aim: spanOf(to.span)}, "")
}

func (v *View) toRoot() {
	p := v.page
	from, root := p.current(), p.indexOf[analysis.RootOf(p.currentSpan()).Position()]
	if v.jumpIf(root != from, p.span(root), "This is the root."); root != from {
		p.lit = from
	}
}

func (v *View) toCostliest() {
	p := v.page
	ranks := p.analysis.CostRanks()
	if last, ok := p.analysis.Costliest(v.costRank); ok && last.Position() == p.currentSpan().Position() {
		v.costRank = (v.costRank + 1) % ranks
	} else {
		v.costRank = 0
	}
	span, ok := p.analysis.Costliest(v.costRank)
	if v.jumpIf(ok, span, "No call in this trace spent any tokens."); ok {
		share := analysis.Share(span.Own(), span.Trace().Totals())
		v.env.Say(fmt.Sprintf("Costliest call %s of %s: %s of the trace. $ again for the next.",
			report.Count(v.costRank+1), report.Count(ranks), report.Percent(share)))
	}
}

// toProblem stops at the trace's last problem, and crosses to the next trace if pressed again.
func (v *View) toProblem(pressed string, forward, again bool) {
	p := v.page
	step, end, onward := p.analysis.NextProblem, "last", "next"
	if !forward {
		step, end, onward = p.analysis.PreviousProblem, "first", "previous"
	}
	span, ok := step(p.currentSpan())
	if !ok && again {
		v.cross(forward, "trace with a problem", analysis.FirstTroubled, endProblem(forward))
		return
	}
	otherwise := "That was the " + end + " problem in this trace."
	if p.analysis.Problems() == 0 {
		otherwise = "Nothing is marked wrong in this trace."
	}
	if !ok && v.env.Snapshot.Len() > 1 {
		v.atEnd, otherwise = pressed, otherwise+" "+pressed+" again goes to the "+onward+" trace."
	}
	v.jumpIf(ok, span, otherwise)
}

// endProblem picks the first problem in the trace, or the last.
func endProblem(first bool) aimer {
	return func(l *loaded) (model.Span, bool) {
		if first {
			return l.analysis.Problem(0)
		}
		return l.analysis.Problem(l.analysis.Problems() - 1)
	}
}

func (v *View) toMatch(forward bool) {
	p, filter := v.page, v.env.Filter
	next, found := slices.BinarySearch(p.matches, p.current())
	if !forward {
		next--
	} else if found {
		next++
	}
	switch {
	case filter == nil:
		v.env.Say("There is no filter. / starts one.")
	case v.search != nil:
		v.env.Say("Still searching. esc cancels.")
	case next >= 0 && next < len(p.matches):
		v.jumpIf(true, p.span(p.matches[next]), "")
	default:
		v.cross(forward, "match", filter.FirstMatching, endMatch(forward))
	}
}

// cross jumps to the nearest trace that has what is wanted.
func (v *View) cross(forward bool, what string, wanted picker, aim aimer) {
	from, side := v.here(), "later"
	if !forward {
		side = "earlier"
	}
	v.load(request{find: neighbour(from.trace, forward, wanted), aim: aim}, func(found bool) {
		if found {
			v.remember(from)
		} else {
			v.env.Say("There is no " + side + " " + what + ".")
		}
	})
	v.opening = true
}
