package read

import (
	"context"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/diff"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.awaited && key.Matches(msg, keys.Back) {
		v.drafting.Cancel()
		v.awaited = false
		// If that leaves nothing to show, esc also goes on to the app, which leaves the view.
		return v.page != nil && v.env.Trace == v.published
	}
	if v.awaited && v.CanBrowse() && v.moveKey(msg) {
		v.noteUserActed()
		v.noteMoved()
		return true
	}
	if v.page == nil || v.awaited {
		return false
	}
	defer v.Refresh()
	v.noteUserActed()
	switch {
	case v.prompt != nil:
		v.promptKey(msg)
	case key.Matches(msg, keys.NextTrace, keys.PreviousTrace):
		v.jumpToTurn(key.Matches(msg, keys.NextTrace))
	case !v.hasMessages():
		return v.noMessagesKey(msg)
	case v.moveKey(msg):
		v.noteMoved()
	default:
		return v.foldKey(msg) || v.jumpKey(msg) || v.commandKey(msg)
	}
	return true
}

// noteUserActed stops the cursor from returning to the target as the input loads.
func (v *View) noteUserActed() {
	if v.target != nil && !v.awaited {
		v.drafting.Cancel()
	}
	v.target = nil
}

// noMessagesKey handles a key where the conversation has no messages.
func (v *View) noMessagesKey(msg tea.KeyPressMsg) bool {
	if key.Matches(msg, keys.Open) {
		v.env.Ask(view.OpenTrace{Trace: v.published})
	}
	return key.Matches(msg, keys.Open)
}

func (v *View) moveKey(msg tea.KeyPressMsg) bool {
	lines, isMove := view.RowsMoved(msg, v.textHeight())
	switch {
	case key.Matches(msg, keys.Down):
		v.stepDown()
	case key.Matches(msg, keys.Up):
		v.stepUp()
	case isMove:
		v.scrollBy(lines)
	}
	return isMove
}

func (v *View) foldKey(msg tea.KeyPressMsg) bool {
	b := v.block()
	isUnfolded := b.canFold && b.isOpen
	parent := v.entry().Parent
	switch {
	case key.Matches(msg, keys.Fold):
		v.setOpen(!b.isOpen)
	case key.Matches(msg, keys.Left) && !isUnfolded && parent != none:
		v.goTo(parent)
		v.noteMoved()
	case key.Matches(msg, keys.Left, keys.Right):
		v.setOpen(key.Matches(msg, keys.Right))
	case key.Matches(msg, keys.FoldAll, keys.UnfoldAll):
		all := folds{allOpen: key.Matches(msg, keys.UnfoldAll)}
		v.await(func(_ context.Context, d *draft) { d.folds = all })
	default:
		return false
	}
	return true
}

// setOpen folds or unfolds the cursor's message, and brings as much of it into view as fits.
func (v *View) setOpen(open bool) {
	b := v.block()
	if !b.canFold || b.isOpen == open {
		return
	}
	entry := b.entry
	v.await(func(_ context.Context, d *draft) {
		d.folds = d.folds.with(open, &d.Entries[entry])
		d.entry = entry
	})
}

// commandKey handles the keys that do not move the cursor themselves.
func (v *View) commandKey(msg tea.KeyPressMsg) bool {
	hasOwnSearch := v.page.search.isOn() && !v.page.search.isFilter
	switch {
	case key.Matches(msg, keys.Open):
		v.env.Ask(view.OpenSpan{Span: v.ChosenSpan()})
	case key.Matches(msg, keys.Filter):
		v.openPrompt()
	case key.Matches(msg, keys.Origin):
		v.askForClaim()
	case key.Matches(msg, keys.Back) && hasOwnSearch:
		v.await(func(_ context.Context, d *draft) { d.search = search{} })
	case key.Matches(msg, keys.Follow) && v.following:
		v.following = false
	case key.Matches(msg, keys.Follow):
		v.goToEnd()
		v.following = true
	case key.Matches(msg, keys.Copy):
		v.copyMessage()
	case key.Matches(msg, keys.Note):
		v.showMessage()
	case key.Matches(msg, keys.Diff):
		diff.Mark(v.env, v.published)
	case key.Matches(msg, keys.Content):
		v.env.Say("Read always shows content.")
	default:
		return false
	}
	return true
}

// copyMessage copies the whole message as it was recorded, but for what a terminal would obey.
func (v *View) copyMessage() {
	const mostBytes = 1 << 20 // terminals drop more than about this, or stall on it
	e := v.entry()
	switch {
	case e.Text == "":
		v.env.Say("This step has no text to copy.")
		return
	case len(e.Text) > mostBytes:
		v.env.Say("Too long to copy. Print it: tracewalk read INPUT --max-chars all --trace " + e.Step().ID())
		return
	}
	makeSafe := func(context.Context) string {
		pieces := strings.Split(e.Text, "\t") // code needs its tabs
		for i, piece := range pieces {
			pieces[i] = termtext.Lines(piece)
		}
		return strings.Join(pieces, "\t")
	}
	v.copying.Start(v.env, makeSafe, func(text string) {
		v.env.Ask(view.Copy{Text: text})
		v.env.Say("Copied " + wording.Size(e.Chars()) + ". If your terminal ignored that, Y shows the message.")
	})
}

func (v *View) showMessage() {
	text := v.entry().Text
	page := view.NewSlowPage(v.env, "Message: select it with the mouse", func(_ context.Context, width int) []string {
		return termtext.Wrap(termtext.Lines(text), width)
	})
	page.Selectable = true
	v.env.Ask(view.Push{View: page})
}

// Mouse implements view.View. A click on the cursor's message folds or unfolds it.
func (v *View) Mouse(m view.Mouse) {
	if !v.CanBrowse() || v.awaited && m.IsClick() {
		return
	}
	defer v.Refresh()
	v.noteUserActed()
	line := m.Y - titleHeight
	clicked := v.page.blockAt(v.top + line)
	switch {
	case !m.IsClick():
		v.scrollBy(m.Wheel)
	case line >= v.textHeight():
		v.clickPanel(line - v.textHeight())
	case line < 0, v.top+line >= v.page.height:
	case clicked == v.cursor:
		v.setOpen(!v.block().isOpen)
	default:
		v.cursor = clicked
	}
	v.noteMoved()
}

// Hints implements view.View.
func (v *View) Hints() (hints []key.Binding) {
	toTree := keys.Hint(keys.Open, "tree")
	switch {
	case v.page == nil:
		return nil
	case !v.hasMessages():
		return []key.Binding{toTree, keys.NextTrace}
	case v.page.search.trail != nil:
		hints = append(hints, keys.Hint(keys.NextMatch, "next step"), keys.Hint(keys.Back, "close"))
	case len(v.page.search.hits) > 0:
		hints = append(hints, keys.NextMatch)
	}
	if b := v.block(); b.canFold && b.isOpen {
		hints = append(hints, keys.Hint(keys.Fold, "fold"))
	} else if b.canFold {
		hints = append(hints, keys.Hint(keys.Fold, "unfold"))
	}
	if len(v.page.stops) > 0 {
		hints = append(hints, keys.Hint(keys.NextProblem, "problem"))
	}
	hints = append(hints, keys.Hint(keys.Origin, "origin"), keys.Hint(keys.Filter, "find"), toTree, keys.Hint(keys.Copy, "copy"))
	if v.jumps.Any() {
		hints = append(hints, keys.Hint(keys.JumpBack, "back"))
	}
	if len(v.page.Traces) > 1 {
		hints = append(hints, keys.Hint(keys.PreviousTrace, "turn before"))
	}
	return append(hints, keys.Hint(keys.Costliest, "costliest"), keys.UnfoldAll)
}
