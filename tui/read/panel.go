package read

import (
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// panel stands under the conversation: a few lines of head, and a list that scrolls.
type panel struct {
	head   []string
	list   view.List
	chosen int
	row    func(i, width int) string
}

func (p panel) height() int { return len(p.head) + p.list.Height }

// panel returns the claims to choose from, or the trail of a phrase, or else one with no lines.
func (v *View) panel() panel {
	const minViewHeight = 10
	switch {
	case v.env.Height < minViewHeight:
	case v.prompt != nil && v.prompt.offersClaims():
		return v.claimsPanel()
	case v.prompt == nil && v.page.search.trail != nil:
		return v.trailPanel()
	}
	return panel{}
}

// newPanel takes at most two fifths of the view, and scrolls its list to the chosen row.
func (v *View) newPanel(head []string, rows, chosen int, row func(i, width int) string) panel {
	most := v.env.Height * 2 / 5
	head = head[:min(len(head), most-1)]
	height := min(rows, most-len(head))
	top := view.Clamp(chosen-height/2, 0, rows-height)
	return panel{head: head, list: view.List{Top: top, Rows: rows, Width: v.env.Width, Height: height}, chosen: chosen, row: row}
}

func (v *View) drawPanel(p panel) []string {
	t := v.env.Theme
	width := v.env.Width - view.ScrollbarWidth
	return append(p.head, p.list.Render(t, func(i int) string {
		return view.Row(t, p.row(i, width-view.CursorWidth-1), width, i == p.chosen)
	})...)
}

// clickPanel goes to the step of the trail that is on a line of the panel.
func (v *View) clickPanel(line int) {
	p := v.panel()
	if row := line - len(p.head); row >= 0 && row < p.list.Height {
		v.jumpToStep(p.list.Top + row)
	}
}

func (v *View) claimsPanel() panel {
	t := v.env.Theme
	claims := v.prompt.claims
	textWidth := 0
	for _, c := range claims {
		textWidth = max(textWidth, termtext.Width(termtext.Clip(c.text, v.env.Width/3)))
	}
	head := []string{view.Divider(t, t.Strong.Render("Where did it come from?"), "", v.env.Width)}
	return v.newPanel(head, len(claims), v.prompt.chosen, func(i, _ int) string {
		text := termtext.Pad(termtext.Clip(claims[i].text, textWidth), textWidth)
		origin := claims[i].origin
		switch {
		case origin == nil:
			return text
		case origin.Basis == conversation.NotGiven:
			return text + "  " + t.Warning.Render(nameOf(origin.Mention)+", with nothing behind it")
		case origin.Basis == conversation.NotSeenGiven:
			return text + "  " + t.Warning.Render(nameOf(origin.Mention)+", with nothing recorded behind it")
		}
		return text + "  " + t.Muted.Render(view.Dotted(nameOf(origin.Mention), termtext.Clip(origin.Message.Source, v.env.Width)))
	})
}

func nameOf(m conversation.Mention) string {
	return wording.MessageName(m.Message.Role, m.Tool, m.Agent)
}

func (v *View) trailPanel() panel {
	const margins = 2
	t := v.env.Theme
	s := v.page.search
	steps := s.trail.steps
	chosen := min(v.trailStep, len(steps)-1)
	position := wording.Count(chosen+1) + " of " + wording.Count(len(steps))
	head := []string{view.Divider(t, t.Strong.Render("Origin of "+quoted(s.text)), t.Muted.Render(position), v.env.Width)}
	sentence := wording.OriginSentence(s.trail.origin, nameOf(steps[0].Mention))
	if len(steps) == 1 {
		sentence.Text += " " + wording.NotCarried
	}
	for _, line := range termtext.Wrap(sentence.Text, v.env.Width-margins) {
		head = append(head, " "+t.Tone(sentence.Tone).Render(line))
	}
	return v.newPanel(head, len(steps), chosen, func(i, width int) string { return v.trailRow(&steps[i], i == 0, width) })
}

func (v *View) trailRow(step *trailStep, isFirst bool, width int) string {
	const labelWidth = len("answer  ")
	t := v.env.Theme
	label := "then"
	switch {
	case isFirst:
		label = "first"
	case step.isAnswer:
		label = "answer"
	}
	nameWidth := min(v.page.search.trail.nameWidth, width*2/5)
	row := t.Muted.Render(termtext.Pad(label, labelWidth)) + termtext.Pad(step.name, nameWidth) + "  "
	if note := wording.CarrierNote(step.Mention); note != "" && !isFirst {
		row += t.Warning.Render(note) + "  "
	}
	return row + view.Excerpt(t, step.excerpt, width-termtext.Width(row))
}
