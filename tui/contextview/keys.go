package contextview

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.Waiting() && key.Matches(msg, keys.Back) {
		v.reading.Cancel()
		v.locating.Cancel()
		v.opening = false
		// If that leaves nothing to show, esc also goes on to the app, which leaves the view.
		return v.outline != nil && v.env.Trace == v.trace
	}
	if v.outline == nil || v.opening {
		return false
	}
	defer v.sync()
	if v.sessionKey(msg) {
		return true
	}
	if !v.hasRows() {
		return false
	}
	if v.onAdvice && v.adviceKey(msg) {
		return true
	}
	moved := v.cursor.Key(msg, len(v.rows), v.heights().rows) || v.foldKey(msg) || v.jumpKey(msg)
	switch {
	case moved:
		v.anchored = true
		v.onAdvice = false
	case key.Matches(msg, keys.Open):
		v.openCurrent()
	case key.Matches(msg, keys.Pane):
		v.onAdvice = true
	case key.Matches(msg, keys.Content):
		v.env.ToggleContent(v.trace)
		view.SayIfNoContent(v.env, &v.seekingContent, v.outline.turns...)
		v.Refresh()
	default:
		return false
	}
	return true
}

// sessionKey handles the keys that choose the session.
func (v *View) sessionKey(msg tea.KeyPressMsg) bool {
	switch {
	case key.Matches(msg, keys.NextTrace):
		v.following = false
		v.open(adjacentSession(v.trace, true), "There is no later session or trace.")
	case key.Matches(msg, keys.PreviousTrace):
		v.following = false
		v.open(adjacentSession(v.trace, false), "There is no earlier session or trace.")
	case key.Matches(msg, keys.Follow):
		v.following = !v.following
		if v.following {
			v.open(newestTrace, "")
		} else {
			v.reading.Cancel() // it might go to a newer session
		}
	default:
		return false
	}
	return true
}

func (v *View) adviceKey(msg tea.KeyPressMsg) bool {
	moved, isMovement := view.RowsMoved(msg, 1)
	switch {
	case isMovement:
		v.advice += moved
	case key.Matches(msg, keys.Pane, keys.Back):
		v.onAdvice = false
	case key.Matches(msg, keys.Open):
		v.openAdvice()
	default:
		return false
	}
	return true
}

func (v *View) foldKey(msg tea.KeyPressMsg) bool {
	index := v.currentIndex()
	e := v.current()
	childrenShow := e.end > index+1 && !v.isFolded(index)
	switch {
	case key.Matches(msg, keys.Fold):
		v.setFolded(childrenShow)
	case key.Matches(msg, keys.Left) && childrenShow:
		v.setFolded(true)
	case key.Matches(msg, keys.Left):
		if e.parent != none {
			v.goTo(e.parent)
		}
	case key.Matches(msg, keys.Right) && childrenShow:
		v.goTo(index + 1)
	case key.Matches(msg, keys.Right):
		v.setFolded(false)
	case key.Matches(msg, keys.FoldAll):
		v.folds = folds{}
		v.folds.set(v.outline.entries[0].key, true)
		v.listRows(index)
	case key.Matches(msg, keys.UnfoldAll):
		v.folds = folds{allUnfolded: true}
		v.listRows(index)
	default:
		return false
	}
	return true
}

func (v *View) setFolded(folded bool) {
	if e := v.current(); e.end > v.currentIndex()+1 {
		v.folds.set(e.key, folded)
		v.listRows(v.currentIndex())
	}
}

func (v *View) jumpKey(msg tea.KeyPressMsg) bool {
	if !key.Matches(msg, keys.NextProblem, keys.PreviousProblem) {
		return false
	}
	losses := v.outline.losses
	i, isLoss := slices.BinarySearch(losses, v.currentIndex())
	switch {
	case key.Matches(msg, keys.PreviousProblem):
		i--
	case isLoss:
		i++
	}
	switch {
	case len(losses) == 0:
		v.env.Say("No call lost the cache.")
	case i < 0 || i >= len(losses):
		v.env.Say("There is no further cache loss.")
	default:
		v.goTo(losses[i])
	}
	return true
}

// openCurrent goes to the cursor's source or call, or else folds or unfolds.
func (v *View) openCurrent() {
	v.anchored = true
	switch e := v.current(); {
	case e.source != nil:
		v.openSource(e.source)
	case e.loss != nil:
		v.env.Ask(view.OpenSpan{Span: e.loss.Span.Handle()})
	default:
		v.setFolded(!v.isFolded(v.currentIndex()))
	}
}

func (v *View) openAdvice() {
	advice := v.chosenAdvice()
	if advice.Source != nil {
		v.openSource(advice.Source)
		return
	}
	v.env.Ask(view.OpenSpan{Span: advice.Span.Handle()})
}

// openSource goes to a source's message in Read or, if its text is not recorded, to its span in Tree.
func (v *View) openSource(source *contexts.Source) {
	turns := v.outline.turns
	locate := func(ctx context.Context) view.Request {
		said, _ := conversation.Read(ctx, turns) // what cannot be read leads to the span
		i := source.EntryIn(said)
		if i == conversation.None || said.Entries[i].Text == "" {
			return view.OpenSpan{Span: source.Span.Handle()}
		}
		return view.OpenRead{Span: said.Entries[i].Span.Handle(), Entry: said.Entries[i].Key}
	}
	v.locating.Start(v.env, locate, func(request view.Request) {
		if v.env.Open == v {
			v.env.Ask(request)
		}
	})
}

// Mouse implements view.View. A click on the chosen row or advice opens it.
func (v *View) Mouse(m view.Mouse) {
	if !v.hasRows() || v.Waiting() {
		return
	}
	defer v.sync()
	heights := v.heights()
	firstRow := heights.summary + heights.chart + heights.heading
	if heights.advice > 0 && m.Y >= firstRow+heights.rows {
		v.adviceMouse(m, m.Y-(firstRow+heights.rows), heights.advice)
		return
	}
	v.anchored = true
	clickedAgain := v.cursor.Mouse(m, firstRow, len(v.rows), heights.rows)
	if clickedAgain && !v.onAdvice {
		v.openCurrent()
	}
	v.onAdvice = false
}

// adviceMouse takes an event at a line of the advice's pane, which is so many lines high.
func (v *View) adviceMouse(m view.Mouse, line, height int) {
	wasChosen := v.onAdvice
	lines := v.adviceLines(height - 1)
	v.onAdvice = true
	switch {
	case !m.IsClick():
		v.advice += view.Clamp(m.Wheel, -1, 1)
	case line < 1 || line > len(lines):
	case wasChosen && lines[line-1].advice == v.advice:
		v.openAdvice()
	default:
		v.advice = lines[line-1].advice
	}
}

// Hints implements view.View.
func (v *View) Hints() []key.Binding {
	var hints []key.Binding
	switch {
	case !v.hasRows():
	case v.onAdvice:
		hints = append(hints, keys.Hint(keys.Open, "go there"), keys.Hint(keys.Down, "next"), keys.Hint(keys.Pane, "sources"))
	default:
		hints = v.tableHints()
	}
	if v.outline != nil && v.env.Snapshot.Len() > len(v.outline.turns) {
		hints = append(hints, keys.Hint(keys.NextTrace, "next trace"), keys.Hint(keys.Follow, "follow"))
	}
	return hints
}

func (v *View) tableHints() []key.Binding {
	var hints []key.Binding
	if e := v.current(); e.source != nil || e.loss != nil {
		hints = append(hints, keys.Hint(keys.Open, "go there"))
	}
	hints = append(hints, keys.Hint(keys.Fold, "fold"))
	if len(v.outline.losses) > 0 {
		hints = append(hints, keys.Hint(keys.NextProblem, "cache loss"))
	}
	if v.heights().advice > 0 {
		hints = append(hints, keys.Hint(keys.Pane, "advice"))
	}
	return append(hints, keys.Hint(keys.Content, "content"))
}
