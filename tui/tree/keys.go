package tree

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/diff"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.awaitsCosts && key.Matches(msg, keys.Back) {
		v.awaitsCosts = false
		return true
	}
	if v.opening && key.Matches(msg, keys.Back) {
		v.loading.Cancel()
		v.opening = false
		// If that leaves nothing to show, esc also goes on to the app, which leaves the view.
		return v.shown != nil && v.env.Trace == v.shown.key()
	}
	if v.shown == nil || v.opening {
		return false
	}
	defer v.sync()
	repeated := v.exhaustedKey == msg.String()
	v.exhaustedKey = ""
	v.noteUserActed()
	if v.focus != onTree && v.pane.Key(msg) {
		return true
	}
	moved := v.shown.cursor.Key(msg, len(v.shown.rows), v.shown.height) || v.foldKey(msg) || v.jumpKey(msg, repeated)
	if moved {
		v.stopFollowing()
		return true
	}
	return v.commandKey(msg)
}

// noteUserActed stops the cursor from returning to the root as the input loads. A
// request that is under way would still do that, so it is made again.
func (v *View) noteUserActed() {
	v.awaitsCosts = false
	mayStartOver := !v.userActed && v.shown.partial && v.search == nil
	v.userActed = true
	if mayStartOver {
		v.loading.Cancel()
		v.Refresh()
	}
}

// stopFollowing also cancels a request that would move the cursor to the newest span.
func (v *View) stopFollowing() {
	if v.following && !v.opening && v.search == nil {
		v.loading.Cancel()
	}
	v.following = false
}

func (v *View) foldKey(msg tea.KeyPressMsg) bool {
	outline := v.shown.outline
	node := outline.current()
	childrenShow := outline.hasChildren(node) && !outline.isFolded(node)
	switch {
	case key.Matches(msg, keys.Fold):
		outline.setFolded(childrenShow)
	case key.Matches(msg, keys.Left) && childrenShow:
		outline.setFolded(true)
	case key.Matches(msg, keys.Left):
		if parent := outline.parent(node); parent != none && node != outline.zoom {
			outline.goTo(parent)
		}
	case key.Matches(msg, keys.Right) && childrenShow:
		outline.goTo(node + 1)
	case key.Matches(msg, keys.Right):
		outline.setFolded(false)
	case key.Matches(msg, keys.FoldAll, keys.UnfoldAll):
		outline.setAllFolded(key.Matches(msg, keys.FoldAll))
	case key.Matches(msg, keys.Zoom):
		outline.toggleZoom()
	default:
		return false
	}
	return true
}

// commandKey handles the keys that do not move the cursor themselves.
func (v *View) commandKey(msg tea.KeyPressMsg) bool {
	switch {
	case key.Matches(msg, keys.Pane) && v.focus == onTree:
		v.focus = onDetail
	case key.Matches(msg, keys.Open) && v.isOnExcerpt():
		v.env.Ask(view.OpenRead{Span: v.shown.currentSpan().Handle()})
	case key.Matches(msg, keys.Open) && v.focus != onDetailAlone:
		v.focus = onDetailAlone
	case key.Matches(msg, keys.Pane, keys.Open):
		v.focus = onTree
	case key.Matches(msg, keys.Back):
		return v.back()
	case key.Matches(msg, keys.Sort):
		v.order = v.shown.order.next()
		v.open(request{findTrace: traceByKey(v.shown.key()), keepVisible: v.shown.currentSpan().Handle()})
	case key.Matches(msg, keys.Steps):
		v.toggleSteps()
	case key.Matches(msg, keys.Follow):
		v.following = !v.following
		if v.following {
			v.open(request{findTrace: newestTrace, findSpan: newestSpan})
		}
	case key.Matches(msg, keys.Content):
		v.env.ToggleContent(v.shown.key())
		view.SayIfNoContent(v.env, &v.seekingContent, v.shown.trace)
	case key.Matches(msg, keys.Copy):
		v.copyNote()
	case key.Matches(msg, keys.Note):
		v.showNote()
	case key.Matches(msg, keys.Diff):
		diff.Mark(v.env, v.shown.key())
	default:
		return false
	}
	return true
}

// back leaves the detail pane, the zoom or the highlighted path, in that order. It
// reports whether there was one to leave.
func (v *View) back() bool {
	switch {
	case v.focus != onTree:
		v.focus = onTree
	case v.shown.zoom != none:
		v.shown.zoomTo(none)
	case v.shown.pathStart != none:
		v.shown.pathStart = none
	default:
		return false
	}
	return true
}

// noteWriter returns the work of writing a Markdown note on the cursor's span. A note is
// made to be passed on, so it leaves content out even in a trace that was revealed.
func (v *View) noteWriter() func(context.Context) string {
	span := v.shown.currentSpan()
	policy := v.env.Privacy
	return func(ctx context.Context) string { return report.Ticket(ctx, span, policy) }
}

func (v *View) copyNote() {
	v.writingNote.Start(v.env, v.noteWriter(), func(note string) {
		v.env.Ask(view.Copy{Text: note})
		v.env.Say("Copied a note on this span. If your terminal ignored that, Y shows it.")
	})
}

func (v *View) showNote() {
	writeNote := v.noteWriter()
	page := view.NewSlowPage(v.env, "Markdown note: select it with the mouse", func(ctx context.Context, width int) []string {
		return termtext.Wrap(termtext.Lines(writeNote(ctx)), width)
	})
	page.Selectable = true
	v.env.Ask(view.Push{View: page})
}

// Mouse implements view.View. A click focuses its pane, and on the cursor's row it folds or unfolds.
func (v *View) Mouse(m view.Mouse) {
	if v.shown == nil || v.opening {
		return
	}
	defer v.sync()
	v.noteUserActed()
	sizes := v.sizes()
	onPane := sizes.rows == 0 || m.X >= sizes.treeWidth || m.Y > sizes.verdict+sizes.rows
	if onPane {
		v.pane.Scroll(m.Wheel)
		if m.IsClick() && v.focus == onTree {
			v.focus = onDetail
		}
		return
	}
	v.stopFollowing()
	outline := v.shown.outline
	clickedAgain := outline.cursor.Mouse(m, sizes.verdict+sizes.heading, len(outline.rows), sizes.rows)
	if clickedAgain {
		outline.setFolded(!outline.isFolded(outline.current()))
	}
	if m.IsClick() {
		v.focus = onTree
	}
}

// Hints implements view.View.
func (v *View) Hints() []key.Binding {
	if v.shown == nil {
		return nil
	}
	content := keys.Hint(keys.Content, "content")
	copyNote := keys.Hint(keys.Copy, "copy note")
	if v.focus != onTree {
		return []key.Binding{keys.Hint(keys.Down, "scroll"), keys.Hint(keys.Back, "tree"), content, keys.NextProblem, copyNote}
	}
	var hints []key.Binding
	if v.env.Filter != nil {
		hints = append(hints, keys.NextMatch, keys.Hint(keys.Back, "back"))
	}
	if v.shown.analysis.Problems() > 0 {
		hints = append(hints, keys.NextProblem, keys.Hint(keys.StepBefore, "before"))
	}
	if v.shown.stepsOnly {
		hints = append(hints, keys.Hint(keys.Steps, "all spans"))
	} else if v.shown.steps.MostlyHidden() {
		hints = append(hints, keys.Hint(keys.Steps, "steps only"))
	}
	hints = append(hints, keys.Hint(keys.Root, "root"), keys.Hint(keys.Costliest, "costliest"))
	if v.jumps.Any() {
		hints = append(hints, keys.Hint(keys.JumpBack, "back"))
	}
	if v.isOnExcerpt() {
		hints = slices.Insert(hints, 0, keys.Hint(keys.Open, "read"))
	} else {
		hints = append(hints, keys.Hint(keys.Open, "details"))
	}
	return append(hints, keys.Filter, keys.Hint(keys.Fold, "fold"), content,
		keys.Hint(keys.Zoom, "zoom"), keys.Sort, copyNote, keys.Hint(keys.Follow, "follow"))
}
