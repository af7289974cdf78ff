package read

import (
	"context"
	"fmt"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// jumpKey handles the keys that backspace undoes.
func (v *View) jumpKey(msg tea.KeyPressMsg) bool {
	switch {
	case key.Matches(msg, keys.NextProblem, keys.PreviousProblem):
		v.jumpToProblem(key.Matches(msg, keys.NextProblem))
	case key.Matches(msg, keys.NextMatch, keys.PreviousMatch):
		v.jumpToMatch(key.Matches(msg, keys.NextMatch))
	case key.Matches(msg, keys.Costliest):
		v.jumpToCostliest()
	case key.Matches(msg, keys.JumpBack):
		v.jumpBack()
	default:
		return false
	}
	return true
}

// jump remembers where the cursor is, and then makes a change that moves it.
func (v *View) jump(change func(context.Context, *draft)) {
	if v.hasMessages() {
		v.jumps.Remember(v.bookmark())
	}
	v.await(change)
}

func (v *View) jumpTo(entry int) { v.jump(func(_ context.Context, d *draft) { d.goTo(entry) }) }

func (v *View) jumpBack() {
	last, ok := v.jumps.Back(v.env)
	if !ok {
		return
	}
	v.await(func(ctx context.Context, d *draft) { d.open(ctx, view.OpenRead{Span: last.span, Entry: last.key}) })
}

// adjacent returns the next or the previous of some entries, which are in order and not
// empty. From the last it goes round to the first, since the view opens at the end.
func adjacent(entries []int, from int, forward bool) int {
	if forward {
		if entry, ok := next(entries, from); ok {
			return entry
		}
		return entries[0]
	}
	if entry, ok := previous(entries, from); ok {
		return entry
	}
	return entries[len(entries)-1]
}

func (v *View) jumpToProblem(forward bool) {
	stops := v.page.stops
	if len(stops) == 0 {
		v.env.Say("There is no finding in this conversation.")
		return
	}
	entry := adjacent(stops, v.block().entry, forward)
	index, _ := slices.BinarySearch(stops, entry)
	v.jumpTo(entry)
	sentence := wording.Sentence(v.page.problems[entry][0].Finding)
	v.env.Say(fmt.Sprintf("Problem %s of %s. %s", wording.Count(index+1), wording.Count(len(stops)), sentence.Text))
}

func (v *View) jumpToMatch(forward bool) {
	s := v.page.search
	switch {
	case !s.isOn():
		v.env.Say("Nothing is being searched for. / starts a search.")
	case s.trail != nil && forward:
		v.jumpToStep((v.trailStep + 1) % len(s.trail.steps))
	case s.trail != nil:
		v.jumpToStep((v.trailStep + len(s.trail.steps) - 1) % len(s.trail.steps))
	case len(s.hits) == 0:
		v.env.Say("No message of this conversation has it.")
	case !v.scrollToMatch(forward):
		entry := adjacent(s.hits, v.block().entry, forward)
		v.jump(func(_ context.Context, d *draft) { d.goToMatch(entry) })
	}
}

// scrollToMatch goes to the nearest match of the cursor's message that is below or above
// the screen, and reports whether there is one.
func (v *View) scrollToMatch(forward bool) bool {
	b := v.block()
	line, ok := previous(b.matches, v.top-b.start)
	if forward {
		line, ok = next(b.matches, v.top+v.textHeight()-1-b.start)
	}
	if ok {
		v.scrollTo(b.start + line - v.textHeight()/2)
		v.noteMoved()
	}
	return ok
}

func (v *View) jumpToStep(step int) {
	v.trailStep = step
	entry := v.page.search.trail.steps[step].entry
	v.jump(func(_ context.Context, d *draft) { d.goToMatch(entry) })
}

// jumpToCostliest goes to the costliest call or, from where it last went, to the next.
func (v *View) jumpToCostliest() {
	ranked := v.page.costliest
	if len(ranked) == 0 {
		v.env.Say("No call that said something spent any tokens.")
		return
	}
	if v.costRank < len(ranked) && ranked[v.costRank] == v.block().entry {
		v.costRank = (v.costRank + 1) % len(ranked)
	} else {
		v.costRank = 0
	}
	v.jumpTo(ranked[v.costRank])
	v.env.Say(fmt.Sprintf("Costliest call %s of %s. $ again for the next.", wording.Count(v.costRank+1), wording.Count(len(ranked))))
}

// jumpToTurn goes to the answer of the next or the previous turn that says something. Past
// either end of the conversation, it goes on to another.
func (v *View) jumpToTurn(later bool) {
	from := v.published
	v.jump(func(ctx context.Context, d *draft) {
		trace, ok := d.adjacentTurn(from, later)
		if !ok {
			trace, ok = d.adjacentConversation(later)
		}
		switch {
		case ok:
			d.open(ctx, view.OpenRead{Trace: trace.Key()})
		case later:
			d.says = "There is no later trace."
		default:
			d.says = "There is no earlier trace."
		}
	})
}

func (d *draft) adjacentTurn(from model.TraceKey, later bool) (model.Trace, bool) {
	traces := slices.Clone(d.Traces)
	if !later {
		slices.Reverse(traces)
	}
	at := slices.IndexFunc(traces, func(trace model.Trace) bool { return trace.Key() == from })
	for _, trace := range traces[at+1:] {
		if len(d.places.In(trace)) > 0 {
			return trace, true
		}
	}
	return model.Trace{}, false
}

// adjacentConversation returns the first turn of the conversation that began after this one,
// or the last of the one before.
func (d *draft) adjacentConversation(later bool) (model.Trace, bool) {
	groups := conversation.Group(slices.Collect(d.newest.Traces()))
	i := slices.IndexFunc(groups, func(traces []model.Trace) bool { return d.turns[traces[0].Key()] != nil })
	switch {
	case later && i+1 < len(groups):
		return groups[i+1][0], true
	case !later && i > 0:
		return groups[i-1][len(groups[i-1])-1], true
	}
	return model.Trace{}, false
}
