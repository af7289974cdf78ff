package contextview

import (
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// adviceLine is a styled line of the advice with an index.
type adviceLine struct {
	advice int
	text   string
}

// wrapAdvice returns the lines of one advice: its sentence, and any line of a prompt that changed.
func (v *View) wrapAdvice(index int) (lines []adviceLine) {
	const labelWidth = len("became ")
	t := v.env.Theme
	advice := v.outline.bill.Advice[index]
	words := v.words()
	width := v.env.Width - margins - view.CursorWidth
	sentence := words.Advice(advice)
	for _, line := range termtext.Wrap(sentence.Text, max(width, 1)) {
		lines = append(lines, adviceLine{index, t.Tone(sentence.Tone).Render(line)})
	}
	if before, after := words.ChangedLines(advice.Loss, max(width-labelWidth, 1)); before != after {
		lines = append(lines, adviceLine{index, t.Muted.Render("was    ") + before}, adviceLine{index, t.Muted.Render("became ") + after})
	}
	return lines
}

// adviceHeight is the lines that all the advice takes, up to a limit.
func (v *View) adviceHeight(limit int) (height int) {
	for i := 0; i < len(v.outline.bill.Advice) && height < limit; i++ {
		height += len(v.wrapAdvice(i))
	}
	return min(height, limit)
}

// adviceLines returns up to height lines, which start as early as leaves room for the chosen advice.
func (v *View) adviceLines(height int) []adviceLine {
	lines := v.wrapAdvice(v.advice)
	for i := v.advice - 1; i >= 0; i-- {
		earlier := v.wrapAdvice(i)
		if len(earlier)+len(lines) > height {
			break
		}
		lines = append(earlier, lines...)
	}
	for i := v.advice + 1; i < len(v.outline.bill.Advice) && len(lines) < height; i++ {
		lines = append(lines, v.wrapAdvice(i)...)
	}
	return lines[:min(len(lines), height)]
}

func (v *View) advicePane(height int) []string {
	if height == 0 {
		return nil
	}
	t := v.env.Theme
	count := len(v.outline.bill.Advice)
	var position string
	if v.adviceHeight(height) >= height {
		position = t.Muted.Render(wording.Count(v.advice+1) + " of " + wording.Count(count))
	}
	pane := []string{view.Divider(t, t.Muted.Render("what to change"), position, v.env.Width)}
	lines := v.adviceLines(height - 1)
	for i, line := range lines {
		isFirst := i == 0 || lines[i-1].advice != line.advice
		isChosen := v.onAdvice && line.advice == v.advice
		switch {
		case isFirst && isChosen:
			pane = append(pane, view.Row(t, " "+line.text, v.env.Width-1, true))
		case isChosen:
			pane = append(pane, t.Selected.Over(termtext.Pad("   "+line.text, v.env.Width-1)))
		case isFirst:
			pane = append(pane, t.Muted.Render(" • ")+line.text)
		default:
			pane = append(pane, "   "+line.text)
		}
	}
	return pane
}
