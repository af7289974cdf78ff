package traces

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/diff"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.finding.Busy() && key.Matches(msg, keys.Back) {
		v.finding.Cancel()
		return true
	}
	if len(v.rows) == 0 {
		return false
	}
	defer v.sync()
	v.anchored = true
	moved := v.cursor.Key(msg, len(v.rows), v.heights().list) || v.foldKey(msg) || v.jumpKey(msg)
	if moved {
		v.following = false
		return true
	}
	switch {
	case key.Matches(msg, keys.Open):
		v.openCurrent()
	case key.Matches(msg, keys.Copy):
		v.copyResumeCommand()
	case key.Matches(msg, keys.Sort):
		v.orderSettled = true
		v.order = v.order.Next()
		v.sorting = true
		v.following = false
		v.rebuild(v.building.Start)
	case key.Matches(msg, keys.Follow):
		v.following = !v.following
		if v.following {
			v.goTo(v.listing.Newest)
		}
	case key.Matches(msg, keys.Content):
		v.toggleContent()
	case key.Matches(msg, keys.Diff) && v.current().IsHeading():
		v.env.Say("d compares two traces: move to one of this session's turns.")
	case key.Matches(msg, keys.Diff):
		diff.Mark(v.env, v.current().Trace.Key())
	default:
		return false
	}
	return true
}

// openCurrent opens the trace under the cursor: in Read if its row has an excerpt, and else in
// Tree. A coding agent's session opens in Read, and any other session folds or unfolds.
func (v *View) openCurrent() {
	entry := v.current()
	if v.isOnAgentSession() {
		v.env.Ask(view.OpenRead{Trace: entry.Latest.Key()})
		return
	}
	if entry.IsHeading() {
		v.setFolded(entry.Session, !v.isFolded(entry.Session))
		return
	}
	if _, isHit := v.excerptOf(entry.Trace); isHit {
		v.env.Ask(view.OpenRead{Trace: entry.Trace.Key()})
		return
	}
	v.env.Ask(view.OpenTrace{Trace: entry.Trace.Key()})
}

func (v *View) foldKey(msg tea.KeyPressMsg) bool {
	entry := v.current()
	switch {
	case key.Matches(msg, keys.FoldAll, keys.UnfoldAll):
		v.setAllFolded(key.Matches(msg, keys.FoldAll))
	case key.Matches(msg, keys.Right) && !entry.IsHeading():
		v.openCurrent()
	case entry.Session == 0:
		return false
	case key.Matches(msg, keys.Fold):
		v.setFolded(entry.Session, !v.isFolded(entry.Session))
	case key.Matches(msg, keys.Left, keys.Right):
		v.setFolded(entry.Session, key.Matches(msg, keys.Left))
	default:
		return false
	}
	return true
}

// Mouse implements view.View. A click on the row under the cursor opens it.
func (v *View) Mouse(m view.Mouse) {
	if len(v.rows) == 0 {
		return
	}
	v.following = false
	v.anchored = true
	heights := v.heights()
	clickedAgain := v.cursor.Mouse(m, heights.head, len(v.rows), heights.list)
	if clickedAgain {
		v.openCurrent()
	}
	v.sync()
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
	if v.isOnAgentSession() {
		return append(hints, keys.Hint(keys.Open, "read"), keys.Hint(keys.Fold, "turns"), keys.Hint(keys.Copy, "resume command"),
			keys.Filter, keys.Hint(keys.NextProblem, "problem"), keys.Hint(keys.Costliest, "costliest"), keys.Sort)
	}
	hints = append(hints, keys.Open, keys.Hint(keys.NextProblem, "problem"), keys.Hint(keys.Costliest, "costliest"),
		keys.Filter, keys.Hint(keys.Content, "questions"), keys.Sort, keys.Hint(keys.Diff, "diff"))
	if len(v.listing.OfSession) > 0 {
		hints = append(hints, keys.Hint(keys.Fold, "fold"), keys.FoldAll)
	}
	return append(hints, keys.Hint(keys.Follow, "follow"))
}
