package tree

import (
	"context"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/diff"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.opening && key.Matches(msg, keys.Back) {
		v.loading.Cancel()
		v.opening = false
		return v.page != nil && v.env.Trace == v.page.key()
	}
	if v.page == nil || v.opening {
		return false
	}
	defer v.settle()
	again := v.atEnd == msg.String()
	v.atEnd = ""
	v.touch()
	if v.focus != onTree && v.pane.Key(msg) {
		return true
	}
	if v.page.cursor.Key(msg, len(v.page.rows), v.page.height) || v.foldKey(msg) || v.jumpKey(msg, again) {
		v.stopFollowing()
		return true
	}
	return v.modeKey(msg)
}

func (v *View) stopFollowing() {
	if v.following && !v.opening && v.search == nil {
		v.loading.Cancel()
	}
	v.following = false
}

func (v *View) foldKey(msg tea.KeyPressMsg) bool {
	p := v.page
	index := p.current()
	open := p.hasChildren(index) && !p.isFolded(index)
	switch parent := p.parent(index); {
	case key.Matches(msg, keys.Fold):
		p.setFolded(open)
	case key.Matches(msg, keys.Left) && open:
		p.setFolded(true)
	case key.Matches(msg, keys.Left):
		if parent != none && index != p.zoom {
			p.goTo(parent)
		}
	case key.Matches(msg, keys.Right) && open:
		p.goTo(index + 1)
	case key.Matches(msg, keys.Right):
		p.setFolded(false)
	case key.Matches(msg, keys.FoldAll, keys.UnfoldAll):
		p.setAllFolded(key.Matches(msg, keys.FoldAll))
	case key.Matches(msg, keys.Zoom):
		v.zoom()
	default:
		return false
	}
	return true
}

// zoom makes the cursor's span the root, or for a leaf its parent. On that root it zooms out.
func (v *View) zoom() {
	p := v.page
	target := p.current()
	if !p.hasChildren(target) {
		target = p.parent(target)
	}
	if target == p.zoom {
		target = none
	}
	p.zoomTo(target)
}

func (v *View) modeKey(msg tea.KeyPressMsg) bool {
	p := v.page
	switch {
	case key.Matches(msg, keys.Pane):
		v.focus = [...]focus{onTree: onDetail, onDetail: onTree, onDetailAlone: onTree}[v.focus]
	case key.Matches(msg, keys.Open):
		v.focus = [...]focus{onTree: onDetailAlone, onDetail: onDetailAlone, onDetailAlone: onTree}[v.focus]
	case key.Matches(msg, keys.Back):
		return v.back()
	case key.Matches(msg, keys.Sort):
		v.order = (p.order + 1) % orders
		v.open(request{find: byKey(p.key()), keep: p.currentSpan().Handle()}, "")
	case key.Matches(msg, keys.Follow):
		if v.following = !v.following; v.following {
			v.open(request{find: newestTrace, aim: newestSpan}, "")
		}
	case key.Matches(msg, keys.Content):
		v.toggleContent()
	case key.Matches(msg, keys.Copy):
		v.noting.Start(v.env, v.note(), func(note string) {
			v.env.Ask(view.Copy{Text: note})
			v.env.Say("Copied a note on this span. If your terminal ignored that, Y shows it.")
		})
	case key.Matches(msg, keys.Note):
		v.showNote()
	case key.Matches(msg, keys.Diff):
		diff.Mark(v.env, p.key())
	default:
		return false
	}
	return true
}

// back leaves the detail pane, the zoom or the lit path, in that order.
func (v *View) back() bool {
	switch p := v.page; {
	case v.focus != onTree:
		v.focus = onTree
	case p.zoom != none:
		p.zoomTo(none)
	case p.lit != none:
		p.lit = none
	default:
		return false
	}
	return true
}

func (v *View) toggleContent() {
	if v.env.Privacy.Content {
		v.env.Say("Content shows everywhere, because of --content.")
		return
	}
	trace := v.page.key()
	v.revealed[trace] = !v.revealed[trace]
}

// note returns the work of writing a note. It is made to be passed on, so c plays no part.
func (v *View) note() func(context.Context) string {
	found, span, privacy := v.page.analysis, v.page.currentSpan(), v.env.Privacy
	return func(context.Context) string { return report.Ticket(found, span, privacy) }
}

func (v *View) showNote() {
	note := v.note()
	page := view.NewSlowPage(v.env, "Markdown note: select it with the mouse", func(ctx context.Context, width int) []string {
		return report.Wrap(report.Lines(note(ctx)), width)
	})
	page.Selectable = true
	v.env.Ask(view.Push{View: page})
}

// Mouse implements view.View.
func (v *View) Mouse(m view.Mouse) {
	if v.page == nil || v.opening {
		return
	}
	defer v.settle()
	v.touch()
	p, l := v.page, v.layout()
	if m.X >= l.treeWidth || m.Y > l.verdict+l.rows || l.rows == 0 {
		if v.pane.Scroll(m.Wheel); m.Wheel == 0 && v.focus == onTree {
			v.focus = onDetail
		}
		return
	}
	v.stopFollowing()
	if p.cursor.Mouse(m, l.verdict+l.rules, len(p.rows), l.rows) {
		p.setFolded(!p.isFolded(p.current()))
	}
	if m.Wheel == 0 {
		v.focus = onTree
	}
}

// Hints implements view.View.
func (v *View) Hints() []key.Binding {
	if v.page == nil {
		return nil
	}
	content := keys.Hint(keys.Content, "content")
	if v.focus != onTree {
		return []key.Binding{keys.Hint(keys.Down, "scroll"), keys.Hint(keys.Back, "tree"), content, keys.NextProblem, keys.Hint(keys.Copy, "copy note")}
	}
	var hints []key.Binding
	if v.env.Filter != nil {
		hints = append(hints, keys.NextMatch, keys.Hint(keys.Back, "back"))
	}
	if v.page.analysis.Problems() > 0 {
		hints = append(hints, keys.NextProblem, keys.Hint(keys.StepBefore, "before"))
	}
	hints = append(hints, keys.Hint(keys.Root, "root"), keys.Hint(keys.Costliest, "costliest"))
	if len(v.jumps) > 0 {
		hints = append(hints, keys.Hint(keys.JumpBack, "back"))
	}
	return append(hints, keys.Hint(keys.Open, "details"), keys.Filter, keys.Hint(keys.Fold, "fold"), content,
		keys.Hint(keys.Zoom, "zoom"), keys.Sort, keys.Hint(keys.Copy, "copy note"), keys.Hint(keys.Follow, "follow"))
}
