package live

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.board == nil {
		return false
	}
	defer v.Refresh()
	rows := v.layout().rows
	switch {
	case key.Matches(msg, keys.Pane), v.picking && key.Matches(msg, keys.Open, keys.Back):
		v.picking = !v.picking
	case key.Matches(msg, keys.Follow):
		v.following = !v.following || v.pick.Run != 0
		if v.pick.Run != 0 {
			v.pick = live.Pick{}
		}
	case key.Matches(msg, keys.Open):
		v.open()
	case key.Matches(msg, keys.Back) && v.pick != live.Pick{}:
		v.pick = live.Pick{}
	case v.picking:
		picks := v.picks()
		if !v.runCursor.Key(msg, len(picks), rows) {
			return false
		}
		v.pick = picks[v.runCursor.Row]
	case v.cursor.Key(msg, len(v.calls), rows):
		v.following = v.following && v.cursor.Row >= len(v.calls)-1 || key.Matches(msg, keys.Bottom)
	default:
		return false
	}
	return true
}

func (v *View) open() {
	if len(v.calls) > 0 {
		v.env.Ask(view.OpenSpan{Span: v.calls[v.cursor.Row].Handle()})
	}
}

// Mouse implements view.View.
func (v *View) Mouse(m view.Mouse) {
	if v.board == nil {
		return
	}
	defer v.Refresh()
	l := v.layout()
	top := v.env.Height - l.rows
	if m.Y < top && m.Wheel == 0 {
		return
	}
	if v.picking = l.runsWidth > 0 && m.X >= l.callsWidth; v.picking {
		picks := v.picks()
		v.runCursor.Mouse(m, top, len(picks), l.rows)
		v.pick = picks[v.runCursor.Row]
		return
	}
	if v.cursor.Mouse(m, top, len(v.calls), l.rows) {
		v.open()
	}
	v.following = v.following && v.cursor.Row >= len(v.calls)-1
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
	return []key.Binding{keys.Hint(keys.Open, "go to its span"), keys.Hint(keys.Pane, "pick a run"), follow, keys.Filter}
}
