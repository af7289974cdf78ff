package traces

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/tui/diff"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

const jumpsKept = 100

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.finding.Busy() && key.Matches(msg, keys.Back) {
		v.finding.Cancel()
		return true
	}
	if len(v.rows) == 0 {
		return false
	}
	defer v.settle()
	v.held = true
	if v.cursor.Key(msg, len(v.rows), v.layout().rows) || v.foldKey(msg) || v.jumpKey(msg) {
		v.following = false
		return true
	}
	switch e := v.current(); {
	case key.Matches(msg, keys.Open):
		v.open()
	case key.Matches(msg, keys.Sort):
		v.order, v.sorting, v.following = v.order.Next(), true, false
		v.rebuild(v.building.Start)
	case key.Matches(msg, keys.Follow):
		if v.following = !v.following; v.following {
			v.goTo(v.list.Newest)
		}
	case key.Matches(msg, keys.Diff) && e.IsHeading():
		v.env.Say("d compares two traces: move to one of this session's turns.")
	case key.Matches(msg, keys.Diff):
		diff.Mark(v.env, e.Trace.Key())
	default:
		return false
	}
	return true
}

func (v *View) open() {
	if e := v.current(); e.IsHeading() {
		v.setFolded(e.Session, !v.isFolded(e.Session))
	} else {
		v.env.Ask(view.OpenTrace{Trace: e.Trace.Key()})
	}
}

func (v *View) foldKey(msg tea.KeyPressMsg) bool {
	switch e := v.current(); {
	case key.Matches(msg, keys.FoldAll, keys.UnfoldAll):
		v.allFolded = key.Matches(msg, keys.FoldAll)
		clear(v.toggled)
		v.relist(v.rows[v.cursor.Row])
	case key.Matches(msg, keys.Right) && !e.IsHeading():
		v.open()
	case e.Session == 0:
		return false
	case key.Matches(msg, keys.Fold):
		v.setFolded(e.Session, !v.isFolded(e.Session))
	case key.Matches(msg, keys.Left, keys.Right):
		v.setFolded(e.Session, key.Matches(msg, keys.Left))
	default:
		return false
	}
	return true
}

func (v *View) jumpKey(msg tea.KeyPressMsg) bool {
	switch {
	case key.Matches(msg, keys.NextProblem, keys.PreviousProblem):
		v.toProblem(key.Matches(msg, keys.NextProblem))
	case key.Matches(msg, keys.Costliest):
		v.toCostliest()
	case key.Matches(msg, keys.NextMatch, keys.NextTrace):
		v.cursor.Row++
	case key.Matches(msg, keys.PreviousMatch, keys.PreviousTrace):
		v.cursor.Row--
	case key.Matches(msg, keys.JumpBack) && len(v.jumps) > 0:
		if index, ok := v.list.Find(v.jumps[len(v.jumps)-1]); ok {
			v.goTo(index)
		}
		v.jumps = v.jumps[:len(v.jumps)-1]
	default:
		return false
	}
	return true
}

func (v *View) jump(index int) {
	v.jumps = view.Remember(v.jumps, new(*v.current()), jumpsKept)
	v.goTo(index)
}

func (v *View) toCostliest() {
	costly := v.list.Costly
	if len(costly) == 0 {
		v.env.Say("No trace spent any tokens.")
		return
	}
	if v.costRank < len(costly) && costly[v.costRank] == v.rows[v.cursor.Row] {
		v.costRank = (v.costRank + 1) % len(costly)
	} else {
		v.costRank = 0
	}
	v.jump(costly[v.costRank])
}

// toProblem goes to the nearest trace with a finding, down the list or up.
func (v *View) toProblem(forward bool) {
	list, from := v.list, v.rows[v.cursor.Row]
	v.finding.Start(v.env, func(ctx context.Context) int {
		candidates := list.Entries[from+1:]
		if !forward {
			candidates = slices.Clone(list.Entries[:from])
			slices.Reverse(candidates)
		}
		var traces []model.Trace
		for _, e := range candidates {
			if !e.IsHeading() {
				traces = append(traces, e.Trace)
			}
		}
		if i := analysis.FirstTroubled(ctx, traces); i >= 0 {
			return list.OfTrace[traces[i].Key()]
		}
		return -1
	}, func(found int) {
		if found < 0 && forward {
			v.env.Say("No trace below has a problem.")
		} else if found < 0 {
			v.env.Say("No trace above has a problem.")
		} else if index, ok := v.list.Find(list.Entries[found]); ok {
			v.jump(index)
			v.settle()
		}
	})
}

// Mouse implements view.View.
func (v *View) Mouse(m view.Mouse) {
	if len(v.rows) == 0 {
		return
	}
	l := v.layout()
	if v.following, v.held = false, true; v.cursor.Mouse(m, l.above, len(v.rows), l.rows) {
		v.open()
	}
	v.settle()
}

// Hints implements view.View.
func (v *View) Hints() []key.Binding {
	var hints []key.Binding
	if v.env.Filter != nil {
		hints = append(hints, keys.Hint(keys.Back, "back"))
	}
	if len(v.rows) == 0 {
		return hints
	}
	hints = append(hints, keys.Open, keys.Hint(keys.NextProblem, "problem"), keys.Hint(keys.Costliest, "costliest"),
		keys.Filter, keys.Sort, keys.Hint(keys.Diff, "diff"))
	if len(v.list.OfSession) > 0 {
		hints = append(hints, keys.Hint(keys.Fold, "fold"), keys.FoldAll)
	}
	return append(hints, keys.Hint(keys.Follow, "follow"))
}
