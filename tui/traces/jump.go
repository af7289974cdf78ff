package traces

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/tui/keys"
)

func (v *View) jumpKey(msg tea.KeyPressMsg) bool {
	switch {
	case key.Matches(msg, keys.NextProblem, keys.PreviousProblem):
		v.jumpToProblem(key.Matches(msg, keys.NextProblem))
	case key.Matches(msg, keys.Costliest):
		v.jumpToCostliest()
	case key.Matches(msg, keys.NextMatch, keys.NextTrace):
		v.cursor.MoveTo(v.cursor.Row+1, len(v.rows), v.heights().list)
	case key.Matches(msg, keys.PreviousMatch, keys.PreviousTrace):
		v.cursor.MoveTo(v.cursor.Row-1, len(v.rows), v.heights().list)
	case key.Matches(msg, keys.JumpBack) && v.jumps.Any():
		v.jumpBack()
	default:
		return false
	}
	return true
}

// jump moves the cursor to an entry in a way that jumpBack undoes.
func (v *View) jump(index int) {
	from := *v.current() // a copy, so that the jump does not keep its listing in memory
	v.jumps.Remember(&from)
	v.goTo(index)
}

func (v *View) jumpBack() {
	from, _ := v.jumps.Back(v.env)
	if index, ok := v.listing.Find(from); ok {
		v.goTo(index)
	}
}

// jumpToCostliest goes to the costliest trace or, from the one that it last went to, to the next.
func (v *View) jumpToCostliest() {
	byCost := v.listing.Costly
	if len(byCost) == 0 {
		v.env.Say("No trace spent any tokens.")
		return
	}
	if v.costRank < len(byCost) && byCost[v.costRank] == v.currentIndex() {
		v.costRank = (v.costRank + 1) % len(byCost)
	} else {
		v.costRank = 0
	}
	v.jump(byCost[v.costRank])
}

// jumpToProblem goes to the nearest trace with a finding, down the list or up.
func (v *View) jumpToProblem(down bool) {
	searched := v.listing
	from := v.currentIndex()
	find := func(ctx context.Context) int { return nearestProblem(ctx, searched, from, down) }
	v.finding.Start(v.env, find, func(found int) {
		switch {
		case found >= 0:
			// New data may have replaced the listing during the search.
			if index, ok := v.listing.Find(searched.Entries[found]); ok {
				v.jump(index)
				v.sync()
			}
		case down:
			v.env.Say("No trace below has a problem.")
		default:
			v.env.Say("No trace above has a problem.")
		}
	})
}

// nearestProblem returns the nearest entry below or above from whose trace has a finding, or -1.
func nearestProblem(ctx context.Context, list *listing.Listing, from int, down bool) int {
	candidates := slices.Backward(list.Entries[:from])
	if down {
		candidates = slices.All(list.Entries[from+1:])
	}
	var traces []model.Trace
	for _, entry := range candidates {
		if !entry.IsHeading() {
			traces = append(traces, entry.Trace)
		}
	}
	if i := analysis.FirstTroubled(ctx, traces); i >= 0 {
		return list.OfTrace[traces[i].Key()]
	}
	return -1
}
