package live

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.board == nil {
		return false
	}
	defer v.Refresh()
	switch {
	case key.Matches(msg, keys.Pane):
		v.picking = !v.picking
	case key.Matches(msg, keys.Open, keys.Back) && v.picking:
		v.picking = false
	case key.Matches(msg, keys.Follow) && v.pick.Run != 0:
		v.pick = newestRun
		v.following = true
	case key.Matches(msg, keys.Follow):
		v.following = !v.following
	case key.Matches(msg, keys.Open):
		v.openCall()
	case key.Matches(msg, keys.Back) && v.pick != newestRun:
		v.pick = newestRun
	case v.picking:
		return v.moveAmongRuns(msg)
	default:
		return v.moveAmongCalls(msg)
	}
	return true
}

// moveAmongRuns picks the run that the cursor moves to, and reports whether msg is a movement key.
func (v *View) moveAmongRuns(msg tea.KeyPressMsg) bool {
	picks := v.picks()
	moved := v.runCursor.Key(msg, len(picks), v.heights().rows)
	if moved {
		v.pick = picks[v.runCursor.Row]
	}
	return moved
}

// moveAmongCalls reports whether msg is a movement key. The key for the last row also
// starts following.
func (v *View) moveAmongCalls(msg tea.KeyPressMsg) bool {
	moved := v.callCursor.Key(msg, len(v.calls), v.heights().rows)
	if moved {
		v.pauseUnlessOnNewest()
	}
	if key.Matches(msg, keys.Bottom) {
		v.following = true
	}
	return moved
}

func (v *View) pauseUnlessOnNewest() {
	if v.callCursor.Row < len(v.calls)-1 {
		v.following = false
	}
}

func (v *View) openCall() {
	if len(v.calls) > 0 {
		v.env.Ask(view.OpenSpan{Span: v.calls[v.callCursor.Row].Handle()})
	}
}

// ChosenTrace implements view.TraceChooser.
func (v *View) ChosenTrace() model.TraceKey {
	if len(v.calls) == 0 {
		return 0
	}
	return v.calls[v.callCursor.Row].Trace().Key()
}

// Mouse implements view.View. It gives the keys to the list that it is over.
func (v *View) Mouse(m view.Mouse) {
	if v.board == nil {
		return
	}
	defer v.Refresh()
	height := v.heights().rows
	firstLine := v.env.Height - height
	if m.IsClick() && m.Y < firstLine {
		return
	}
	v.picking = v.runsWidth() > 0 && m.X >= v.callsWidth()
	if v.picking {
		picks := v.picks()
		v.runCursor.Mouse(m, firstLine, len(picks), height)
		v.pick = picks[v.runCursor.Row]
		return
	}
	clickedAgain := v.callCursor.Mouse(m, firstLine, len(v.calls), height)
	if clickedAgain {
		v.openCall()
	}
	v.pauseUnlessOnNewest()
}

// Hints implements view.View.
func (v *View) Hints() []key.Binding {
	switch {
	case v.board == nil || v.env.Snapshot.Len() == 0:
		return nil
	case v.picking:
		return []key.Binding{keys.Hint(keys.Down, "pick a run"), keys.Hint(keys.Open, "its calls")}
	}
	follow := keys.Follow
	if v.following && v.pick.Run == 0 {
		follow = keys.Hint(follow, "pause")
	}
	return []key.Binding{keys.Hint(keys.Open, "tree"), keys.Hint(keys.Pane, "pick a run"), follow, keys.Filter}
}
