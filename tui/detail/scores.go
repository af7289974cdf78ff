package detail

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/wording"
)

// scores adds those of a span, the failing first, each with its comment if that may be seen.
func (w *writer) scores(span model.Span, showsComments bool) {
	label := "scores"
	for score := range analysis.ScoresFailingFirst(span) {
		if w.full() {
			return
		}
		note := wording.ScoreNote(score, showsComments)
		if !showsComments && score.Record().Comment != "" {
			note.Text += wording.Dot + "comment hidden (c shows it)"
		}
		style := w.theme.Text
		if score.Fails() {
			style = w.theme.Tone(note.Tone)
		}
		w.fact(label, style, note.Text)
		label = ""
	}
}
